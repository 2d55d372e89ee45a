/** A place in a file with the text to show for it. Lines and characters are 1-based. */
export interface Row {
  /** Absolute, or a URI where the server named no file. */
  file: string;
  line: number;
  character: number;
  text: string;
  /** The level in a tree of calls, types or symbols; 0 when absent. */
  depth?: number;
  /** Further lines shown under the row, such as a fix. */
  details?: string[];
}

/** What an operation found, before it becomes text. */
export type Report =
  | {
      kind: 'found';
      headline: string;
      rows: Row[];
      /** Free text after the rows: a hover, a declaration's source, a diff. */
      body?: string;
    }
  | Ambiguous;

/** Several symbols or actions match, each a row. */
export interface Ambiguous {
  kind: 'ambiguous';
  headline: string;
  rows: Row[];
}

/** An expected failure. The message gives the cause and the next step, and is shown after `Unavailable:`. */
export class Unavailable extends Error {}

/** A deadline passed before anything was known. The message is shown after `Incomplete:`. */
export class Incomplete extends Error {}

export function isExpected(error: unknown): error is Unavailable | Incomplete {
  return error instanceof Unavailable || error instanceof Incomplete;
}

export function plural(count: number, noun: string, nouns: string = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** "a, b, c and 4 more" */
export function someOf(items: readonly string[], limit: number = 8): string {
  const shown = items.slice(0, limit).join(', ');
  return items.length > limit ? `${shown} and ${items.length - limit} more` : shown;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
