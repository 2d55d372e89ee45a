// Most edits stay inside one top-level statement. In a large file, reading just that is much quicker than reading all.
import { childrenOf, type SyntaxNode } from '../parsers';

/** Where each top-level statement starts and ends. */
export type Spans = readonly (readonly [start: number, end: number])[];

export function spansOf(root: SyntaxNode): Spans {
  return root.isError ? [] : childrenOf(root).map(({ startIndex, endIndex }) => [startIndex, endIndex]);
}

/** The old and the new text of the one statement that holds all of a change, if it is a lesser part of its file. */
export function windowOf(before: string, after: string, spans: Spans): [string, string] | undefined {
  let first = 0;
  while (first < before.length && before[first] === after[first]) first++;
  const [start = 0, end = 0] = spans.find((span) => span[0] < first && first < span[1]) ?? [];
  const newEnd = end + after.length - before.length;
  // The statement's last character stays, so that what follows it is read as before.
  const isInside = end > 0 && newEnd > first && before.slice(end - 1) === after.slice(newEnd - 1);
  return isInside && end - start < before.length / 2
    ? [before.slice(start, end), after.slice(start, newEnd)]
    : undefined;
}
