import { lstatSync, readFileSync } from 'node:fs';
import { canonical } from '../platform/paths';
import { Unavailable } from '../platform/report';
import type { Scope } from '../servers/scope';
import { statOf } from '../platform/stamp';
import { offsetsOf } from '../workspace/words';
import type { Workspace } from '../workspace/workspace';
import type { FileChange } from './draft';
import { foldersOf } from './guards';
import type { Proposal } from './proposal';

/** The workspace before servers were asked for an edit. Their positions hold only while it stays so. */
export class Freshness {
  private constructor(
    private readonly scope: Scope,
    private readonly versions: [Workspace, number][],
    private readonly unsaved: Map<string, string | undefined>,
  ) {}

  static async take(scope: Scope): Promise<Freshness> {
    const workspaces = foldersOf(scope).map((folder) => scope.services.workspaces.at(folder));
    await Promise.all(workspaces.filter((each) => each !== scope.workspace).map((each) => each.refresh()));
    const { workspace } = scope;
    return new Freshness(
      scope,
      workspaces.map((each) => [each, each.version]),
      new Map(workspace.texts.unsavedFiles().map((file) => [file, workspace.text(file)])),
    );
  }

  /** Refuses the edit if a file that it concerns has changed since. */
  async require({ draft, words }: Proposal): Promise<void> {
    const { scope, unsaved } = this;
    await Promise.all(this.versions.map(([workspace]) => workspace.refresh()));
    const touched = draft.texts();
    const concerns = (file: string): boolean => {
      if (!touched.has(file) && !scope.isSource(file)) return false;
      const text = scope.workspace.text(file);
      // Saving a buffer changes no text.
      if (unsaved.has(file) && unsaved.get(file) === text) return false;
      return touched.has(file) || words.some((word) => offsetsOf(text ?? '', word).length > 0);
    };
    const changed = new Set([
      ...this.versions.flatMap(([workspace, version]) => [...workspace.changesSince(version).keys()].filter(concerns)),
      ...outdatedPaths(draft.changes()),
    ]);
    if (changed.size > 0)
      throw new Unavailable(`${scope.list([...changed])} changed while the edit was being worked out. Ask again.`);
  }
}

/** The watcher does not follow ignored folders, so the disk has the last word. */
function outdatedPaths(changes: FileChange[]): string[] {
  const ours = new Set(changes.map(({ from }) => from));
  return changes.flatMap(({ from, to, bytes, isUnsaved }) => {
    if (from !== undefined && !isUnsaved && !(statOf(from) && readFileSync(from).equals(bytes))) return from;
    return to !== undefined && statOf(to, lstatSync) && !ours.has(canonical(to)) ? to : [];
  });
}
