import { expect, test } from 'vitest';
import { callText } from '../../src/navigation/brackets';

test.each([
  ['f<A>(a)\nconst b = g<B>(b)', 'f<A>(a)'],
  ['f<(a: A) => B<C>>(a)\ng<B>(b)', 'f<(a: A) => B<C>>(a)'],
])('a call with type arguments ends before the next, without semicolons: %j', (text, call) => {
  expect(callText(text, 0, 1)).toBe(call);
});
