import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import * as fc from 'fast-check';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { PartlyApplied, writeChanges } from '../../src/edits/disk';
import { offsetAfter, spansOf, withSpans } from '../../src/edits/spans';
import { decode, sourceFrom } from '../../src/workspace/texts';
import { treeOf } from './project';

const WRITES = ['writeFileSync', 'truncateSync', 'renameSync', 'mkdirSync', 'openSync'] as const;
const FILES = { grows: '\ufeffa\r\n', shrinks: 'a long line\n', moves: 'm\n', goes: 'g\n', left: 'l\n', right: 'r\n' };

afterEach(() => void vi.restoreAllMocks());

/** An edit with every kind of change, in a new folder. */
function prepared() {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'sextant-disk-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(path.join(folder, name), text, { mode: 0o750 });
  const changes = [
    ['grows', 'grows', 'a longer line\r\n'],
    ['shrinks', 'shrinks', 'a\n'],
    ['moves', 'new/deep/moved', 'edited\n'],
    ['goes', undefined, ''],
    [undefined, 'made/file', 'new\n'],
    ['left', 'right', 'l\n'],
    ['right', 'left', 'r\n'],
  ].map(([from, to, after]) => {
    const bytes = Buffer.from(FILES[from] ?? '');
    const [source, target] = [from, to].map((name) => name && path.join(folder, name));
    return { from: source, to: target, before: decode(bytes), after, bytes, spans: [], isUnsaved: false };
  });
  return { folder, write: () => writeChanges(changes, (file) => path.relative(folder, file)) };
}

/** Fails the writes whose number is chosen. A failing `writeFileSync` leaves half of its bytes. */
function failing(isChosen: (count: number) => boolean) {
  let count = 0;
  for (const name of WRITES) {
    const real = fs[name] as (...args: unknown[]) => unknown;
    vi.spyOn(fs, name).mockImplementation((...args) => {
      if (name === 'openSync' && args[1] !== 'wx') return real(...args);
      if (!isChosen(++count)) return real(...args);
      if (name === 'writeFileSync') real(args[0], args[1].subarray(0, args[1].length / 2), args[2]);
      throw new Error('ENOSPC');
    });
  }
  return () => count;
}

test('a failure at each write leaves all files as they were', () => {
  const whole = prepared();
  const counted = failing(() => false);
  whole.write();
  const writes = counted();
  vi.restoreAllMocks();
  expect(treeOf(whole.folder)).toEqual({
    grows: '100750 \xef\xbb\xbfa longer line\r\n',
    shrinks: '100750 a\n',
    'new/': '',
    'new/deep/': '',
    'new/deep/moved': '100750 edited\n',
    'made/': '',
    'made/file': expect.stringMatching(/ new\n$/),
    left: '100750 r\n',
    right: '100750 l\n',
  });
  expect(writes).toBeGreaterThan(15);

  for (let chosen = 1; chosen <= writes; chosen++) {
    const { folder, write } = prepared();
    const before = treeOf(folder);
    failing((count) => count === chosen);
    expect(write).toThrow(/could not be written \(ENOSPC\)\.$/);
    vi.restoreAllMocks();
    expect(treeOf(folder), `write ${chosen}`).toEqual(before);
  }
});

test('if taking it back fails too, the files are named', () => {
  const { write } = prepared();
  failing((count) => count > 5);
  expect(write).toThrow(
    expect.toSatisfy((error) => error instanceof PartlyApplied && /look at .*grows/.test(error.message)),
  );
});

test('only the spans differ, in whatever order they come, and what follows them keeps its place', async () => {
  const piece = fc.array(fc.constantFrom('a', 'é', '😀', ' ', '\r\n'), { maxLength: 4 }).map((parts) => parts.join(''));
  const part = fc.record({ kept: piece.map((text) => `|${text}`), old: piece, fresh: piece, order: fc.nat() });
  await fc.assert(
    fc.property(fc.array(part), (parts) => {
      const before = `${parts.map(({ kept, old }) => kept + old).join('')}$\r\n`;
      const source = sourceFrom('/a', before);
      let offset = 0;
      const edits = parts.map(({ kept, old, fresh, order }) => {
        const range = {
          start: source.positionAt((offset += kept.length)),
          end: source.positionAt((offset += old.length)),
        };
        return { range, newText: fresh.replaceAll('\r', ''), order };
      });
      const spans = spansOf(
        source,
        edits.sort((a, b) => a.order - b.order),
        'a',
      );
      const after = withSpans(before, spans);
      expect(after).toBe(`${parts.map(({ kept, fresh }) => kept + fresh).join('')}$\r\n`);
      expect(offsetAfter(before.indexOf('$'), spans)).toBe(after.indexOf('$'));
    }),
    { seed: 7 },
  );
});
