import { diffArrays } from 'diff';

export interface Place {
  line: number;
  character: number;
}

/** Past this many differing lines or tokens, the rest counts as rewritten: the diff's cost is quadratic in it. */
const MAX_EDITS = 1500;
const TOKEN = /[\p{L}\p{N}_$]+|\S/gu;

function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

/** The share of two lists that they have in common, from 0 to 1, whatever their order. */
export function similarity(a: readonly string[], b: readonly string[]): number {
  const left = new Map<string, number>();
  for (const item of a) left.set(item, (left.get(item) ?? 0) + 1);
  let shared = 0;
  for (const item of b) {
    const count = left.get(item) ?? 0;
    if (count > 0) shared++;
    left.set(item, count - 1);
  }
  return shared / Math.max(a.length, b.length, 1);
}

/** The index in `before` and in `after` of each item that a diff keeps, in order. */
function commonItems(before: string[], after: string[]): [number, number][] {
  const limit = Math.min(before.length, after.length);
  let head = 0;
  while (head < limit && before[head] === after[head]) head++;
  const middle = diffArrays(before.slice(head), after.slice(head), { maxEditLength: MAX_EDITS });
  // Only where the diff gives up: of two identical lines, it takes the first for the old one.
  let tail = 0;
  while (!middle && tail < limit - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const pairs: [number, number][] = [];
  let [old, now] = [0, 0];
  const keep = (count: number): void => {
    for (let i = 0; i < count; i++) pairs.push([old++, now++]);
  };
  keep(head);
  for (const { added, removed, count } of middle ?? []) {
    if (added) now += count;
    else if (removed) old += count;
    else keep(count);
  }
  [old, now] = [before.length - tail, after.length - tail];
  keep(tail);
  return pairs;
}

/** One of the two texts. White space plays no part, so that a re-indented line is the same line. */
export class Side {
  private readonly lines: string[];
  readonly squeezed: string[];
  /** For a line that the diff keeps, its number among those. */
  readonly kept = new Map<number, number>();
  /** For any other line, the number of kept lines above it, which its replacement shares. */
  private readonly hunks = new Map<number, number>();
  private readonly hunkLines = new Map<number, number[]>();

  constructor(text: string) {
    this.lines = text.split(/\r\n|\r|\n/);
    this.squeezed = this.lines.map((line) => line.replace(/\s+/g, ''));
  }

  keep(lines: number[]): void {
    lines.forEach((line, index) => this.kept.set(line, index));
    let above = 0;
    for (const line of this.lines.keys()) {
      if (this.kept.has(line)) above++;
      else {
        this.hunks.set(line, above);
        if (!this.hunkLines.get(above)?.push(line)) this.hunkLines.set(above, [line]);
      }
    }
  }

  /** Undefined on a line that did not change. */
  hunkOf(line: number): number | undefined {
    return this.hunks.get(line);
  }

  /** How many visible characters stand before the place on its line. */
  column({ line, character }: Place): number {
    return (this.lines[line] ?? '').slice(0, character).replace(/\s+/g, '').length;
  }

  tokensOn(line: number): string[] {
    return tokensOf(this.lines[line] ?? '');
  }

  tokensIn(hunk: number): (Place & { text: string })[] {
    return (this.hunkLines.get(hunk) ?? []).flatMap((line) =>
      [...(this.lines[line] ?? '').matchAll(TOKEN)].map((match) => ({ line, character: match.index, text: match[0] })),
    );
  }
}

/** Two texts of one file, lined up by a diff of their lines and, where lines changed, of their tokens. */
export class Alignment {
  readonly before: Side;
  readonly after: Side;
  private readonly keptTokens = new Map<number, { before: Map<string, number>; after: Map<string, number> }>();

  constructor(before: string, after: string) {
    this.before = new Side(before);
    this.after = new Side(after);
    const pairs = commonItems(this.before.squeezed, this.after.squeezed);
    this.before.keep(pairs.map(([line]) => line));
    this.after.keep(pairs.map(([, line]) => line));
  }

  /** A name for the place that is the same in both texts; undefined if what stands there is in only one. */
  anchor(which: 'before' | 'after', place: Place): string | undefined {
    const side = this[which];
    const hunk = side.hunkOf(place.line);
    if (hunk === undefined) return `line ${side.kept.get(place.line) ?? 'end'} ${side.column(place)}`;
    const token = this.tokensKeptIn(hunk)[which].get(`${place.line}:${place.character}`);
    return token === undefined ? undefined : `token ${hunk} ${token}`;
  }

  private tokensKeptIn(hunk: number): { before: Map<string, number>; after: Map<string, number> } {
    let kept = this.keptTokens.get(hunk);
    if (!kept) {
      const [before, after] = [this.before.tokensIn(hunk), this.after.tokensIn(hunk)];
      const pairs = commonItems(
        before.map(({ text }) => text),
        after.map(({ text }) => text),
      );
      const key = (place: Place | undefined): string => `${place?.line}:${place?.character}`;
      kept = {
        before: new Map(pairs.map(([index], number) => [key(before[index]), number])),
        after: new Map(pairs.map(([, index], number) => [key(after[index]), number])),
      };
      this.keptTokens.set(hunk, kept);
    }
    return kept;
  }
}
