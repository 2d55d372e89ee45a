import { expect, test } from 'vitest';
import { callText } from '../../src/navigation/brackets';

test.each([
  ['f<A>(a)\nconst b = g<B>(b)', 'f<A>(a)'],
  ['f<(a: A) => B<C>>(a)\ng<B>(b)', 'f<(a: A) => B<C>>(a)'],
])('a call with type arguments ends before the next, without semicolons: %j', (text, call) => {
  expect(callText(text, 0, 1)).toBe(call);
});

test.each([
  'f(/[{(]/u, a)',
  'f(a ? /\\)/ : /"/)',
  'f(a / b, c / (d))',
  'f(w! / 2, g(h! / 2))',
  'f((a) => /[/)]/.test(a))',
])('a bracket or a quote in a regular expression is text: %s', (call) =>
  expect(callText(`${call};\ng(")");`, 0, 1)).toBe(call),
);
