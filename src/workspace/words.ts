import type { Position } from 'vscode-languageserver-protocol';
import type { Source } from './texts';

const WORD_CHARACTER = '[\\p{L}\\p{N}\\p{M}_$]';
const JOINS_BEFORE = new RegExp(`(?:[\\p{L}\\p{N}\\p{M}_]|${WORD_CHARACTER}\\$)$`, 'u');
const JOINS_AFTER = new RegExp(`^${WORD_CHARACTER}`, 'u');
const WORD_END = new RegExp(`${WORD_CHARACTER}*$`, 'u');
const WORD_START = new RegExp(`^#?${WORD_CHARACTER}*`, 'u');
const IS_WORD_BYTE = Uint8Array.from({ length: 256 }, (_, byte) => (/\w/.test(String.fromCharCode(byte)) ? 1 : 0));

/** The sorted hashes of the distinct ASCII words in some bytes: a small stand-in for a file when searching by name. */
export function wordHashes(bytes: Uint8Array): Int32Array {
  const hashes = new Set<number>();
  let hash = 0;
  for (let index = 0; index <= bytes.length; index++) {
    const byte = index < bytes.length ? (bytes[index] ?? 0) : 0;
    if (IS_WORD_BYTE[byte]) {
      hash = Math.imul((hash || 0x811c9dc5) ^ byte, 0x01000193);
    } else if (hash !== 0) {
      hashes.add(hash);
      hash = 0;
    }
  }
  return Int32Array.from(hashes).sort();
}

export function hasHash(sorted: Int32Array, hash: number): boolean {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) < hash) low = middle + 1;
    else high = middle;
  }
  return low < sorted.length && sorted[low] === hash;
}

/** The offsets at which `word` stands whole: `$x` is not in `bar$x`, while `x` is in the shell's `$x`. */
export function offsetsOf(text: string, word: string): number[] {
  const offsets: number[] = [];
  for (let at = word ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + 1)) {
    const end = at + word.length;
    const joined = JOINS_BEFORE.test(text.slice(Math.max(0, at - 2), at)) || JOINS_AFTER.test(text.slice(end, end + 2));
    if (!joined) offsets.push(at);
  }
  return offsets;
}

export function isWordCharacter(character: string | undefined): boolean {
  return character !== '$' && JOINS_AFTER.test(character ?? '');
}

export function occurrences(source: Source, word: string): Position[] {
  return offsetsOf(source.getText(), word).map((offset) => source.positionAt(offset));
}

/** The word that touches the position, or an empty string. */
export function wordAt(source: Source, position: Position): string {
  const text = source.getText();
  const offset = source.offsetAt(position);
  const before = WORD_END.exec(text.slice(Math.max(0, offset - 200), offset))?.[0] ?? '';
  return before + (WORD_START.exec(text.slice(offset, offset + 200))?.[0] ?? '');
}

/** Without its line break. */
export function lineText(source: Source, line: number): string {
  return source.getText({ start: { line, character: 0 }, end: { line, character: Number.MAX_SAFE_INTEGER } });
}

/** Enough of the text on either side of a position to tell what kind of place it is. */
export function around(source: Source, position: Position): { offset: number; before: string; after: string } {
  const text = source.getText();
  const offset = source.offsetAt(position);
  return { offset, before: text.slice(Math.max(0, offset - 100), offset), after: text.slice(offset, offset + 2000) };
}
