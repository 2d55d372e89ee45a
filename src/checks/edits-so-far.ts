import { type Change, findRenames } from './changes';
import type { Difference } from './snapshot';

/** How the workspace differs from a baseline, as of one moment. It never changes. */
export class EditsSoFar {
  /** A renamed file's old path, by its new one. */
  private readonly renames: ReadonlyMap<string, string>;

  constructor(
    /** The workspace's version at that moment. */
    readonly version: number,
    readonly changes: ReadonlyMap<string, Change> = new Map(),
    /** Files that were written, but whose old text we lack. */
    readonly unknown: ReadonlySet<string> = new Set(),
  ) {
    this.renames = findRenames([...changes.values()]);
  }

  /** With these files' entries replaced by their `difference` from the baseline. */
  updated(version: number, files: readonly string[], difference: Difference): EditsSoFar {
    const changes = new Map(this.changes);
    const unknown = new Set(this.unknown);
    for (const file of files) {
      changes.delete(file);
      unknown.delete(file);
    }
    for (const change of difference.changes) changes.set(change.file, change);
    for (const file of difference.unknown) unknown.add(file);
    return new EditsSoFar(version, changes, unknown);
  }

  /** Where a file stood at the baseline. Undefined if it is new. */
  oldPathOf(file: string): string | undefined {
    return this.origin(file, '')?.file;
  }

  /** Where a file that now has this text stood at the baseline, and its text then. Undefined if it is new. */
  origin(file: string, text: string): { file: string; text: string } | undefined {
    const oldFile = this.renames.get(file) ?? file;
    const change = this.changes.get(oldFile);
    const oldText = change ? change.before : text;
    return oldText === undefined ? undefined : { file: oldFile, text: oldText };
  }

  /** The changed files, with a renamed one counted once. */
  changedFiles(): string[] {
    const oldPaths = new Set(this.renames.values());
    return [...this.changes.keys()].filter((file) => !oldPaths.has(file));
  }
}
