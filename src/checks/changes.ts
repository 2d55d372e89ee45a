import path from 'node:path';
import { similarity } from './alignment';

/** A file whose text differs between two moments. Undefined: it did not exist. */
export interface Change {
  file: string;
  before: string | undefined;
  after: string | undefined;
}

/** Git's threshold. */
const MIN_SIMILARITY = 0.5;
/** Past this many pairs, only files of the same name or the same text are compared. */
const MAX_PAIRS = 10_000;

/** Maps each created file that is a deleted one under a new name, edited or not, to its old path. */
export function findRenames(changes: readonly Change[]): Map<string, string> {
  const describe = (file: string, text: string): { file: string; name: string; text: string; lines: string[] } => ({
    file,
    name: path.basename(file),
    text,
    lines: text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean),
  });
  const deleted = changes.flatMap(({ file, before, after }) =>
    before !== undefined && after === undefined ? [describe(file, before)] : [],
  );
  if (deleted.length === 0) return new Map();
  const created = changes.flatMap(({ file, before, after }) =>
    before === undefined && after !== undefined ? [describe(file, after)] : [],
  );

  const compareAll = deleted.length * created.length <= MAX_PAIRS;
  const pairs = created.flatMap((to) =>
    deleted
      .filter((from) => compareAll || from.name === to.name || from.text === to.text)
      .map((from) => ({ from, to, score: similarity(from.lines, to.lines), sameName: Number(from.name === to.name) }))
      .filter(({ score }) => score >= MIN_SIMILARITY),
  );

  const renames = new Map<string, string>();
  const taken = new Set<string>();
  for (const { from, to } of pairs.sort((a, b) => b.score - a.score || b.sameName - a.sameName)) {
    if (renames.has(to.file) || taken.has(from.file)) continue;
    renames.set(to.file, from.file);
    taken.add(from.file);
  }
  return renames;
}
