import * as fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { withoutValue, withValue } from '../../src/clients/setup/json-text';

const trivia = fc.constantFrom('', ' ', '\n', '\n  ', '\r\n\t', ' // note, }\n', '/* note, ] */', '\n  // note\n  ');
const members = fc.uniqueArray(
  fc.tuple(fc.constantFrom('a', 'b', 'c', 'd'), trivia, trivia, fc.jsonValue({ maxDepth: 1 })),
  {
    selector: ([key]) => key,
  },
);
const documents = fc.tuple(members, fc.boolean(), trivia).map(([list, trailingComma, end]) => {
  const body = list.map(([key, before, after, value]) => `${before}"${key}": ${JSON.stringify(value)}${after}`);
  return `{${body.join(',')}${trailingComma && list.length > 0 ? ',' : ''}${end}}`;
});

function read(text: string) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  expect(errors, text).toEqual([]);
  return value;
}
const notes = (text: string) => text.split('note').length;
const options = { seed: 1, numRuns: 1000 };

test('adding a member changes no other value or comment, nor does removing it again', async () => {
  await fc.assert(
    fc.property(documents, (text) => {
      const added = withValue(text, ['hooks', 'Stop', 0], { x: [1] });
      expect(read(added)).toEqual({ ...read(text), hooks: { Stop: [{ x: [1] }] } });
      expect(notes(added)).toBe(notes(text));
      const restored = withoutValue(added, ['hooks']);
      expect([read(restored), notes(restored)]).toEqual([read(text), notes(text)]);
    }),
    options,
  );
});

test('removing any member keeps the other values and every comment', async () => {
  await fc.assert(
    fc.property(documents, (text) => {
      const removed = withoutValue(text, ['b']);
      expect(read(removed)).toEqual({ ...read(text), b: undefined });
      expect(notes(removed)).toBe(notes(text));
    }),
    options,
  );
});

test('an addition follows the indentation and line ends of the file', () => {
  expect(withValue('{\r\n\t"a": [1, 2] // mine\r\n}\r\n', ['b', 'c'], 1)).toBe(
    '{\r\n\t"a": [1, 2], // mine\r\n\t"b": {\r\n\t\t"c": 1\r\n\t}\r\n}\r\n',
  );
});

test('of two equal keys, the one that counts is edited', () => {
  expect(JSON.parse(withValue('{"a": {}, "a": {"b": 1}}', ['a', 'c'], 2))).toEqual({ a: { b: 1, c: 2 } });
});
