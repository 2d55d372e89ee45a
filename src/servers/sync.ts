import type { Stats } from 'node:fs';
import path from 'node:path';
import { FileChangeType } from 'vscode-languageserver-protocol';
import { isInside } from '../platform/paths';
import { configNameOf } from '../workspace/config-names';
import { sameStamp, statOf } from '../platform/stamp';
import { uriOf } from '../workspace/uris';
import type { ChangeKind } from '../workspace/workspace';
import type { Server } from './server';

/** Past this many changed files, a fresh start is quicker and surer than opening each. */
const MAX_FOLLOWED_CHANGES = 100;
const CHANGE_TYPES: Record<ChangeKind, FileChangeType> = {
  created: FileChangeType.Created,
  changed: FileChangeType.Changed,
  deleted: FileChangeType.Deleted,
};

/** Tells one server what has changed in its workspace. */
export class Sync {
  private version: number;
  private isFirst = true;
  private readonly rootInode: number | undefined;
  private readonly stamps: [string, Stats | undefined][];

  constructor(private readonly server: Server) {
    this.version = server.workspace.version;
    this.rootInode = statOf(server.root)?.ino;
    this.stamps = server.plan.restartOn.map((file) => [file, statOf(file)]);
  }

  /** Why the server cannot be brought up to date, if it cannot. */
  reasonToRestart(): string | undefined {
    const { dialect, workspace, root } = this.server;
    if (!workspace.remembers(this.version)) return 'many files changed';
    const changes = this.changes();
    const files = [...changes.keys()];
    // Its current folder and its own watches went with the old one.
    if (files.length > 0 && statOf(root)?.ino !== this.rootInode) return 'its folder was made anew';
    const cause =
      this.stamps.find(([file, stamp]) => !sameStamp(stamp, statOf(file)))?.[0] ??
      files.find((file) => dialect.projectFiles?.test(configNameOf(file, () => workspace.text(file))));
    if (cause !== undefined) return `${path.basename(cause)} changed`;
    const cameOrWent = [...changes].find(
      ([file, kind]) => kind !== 'changed' && this.claims(file) && !isInside(root, file),
    );
    if (cameOrWent) return `${path.basename(cameOrWent[0])}, beside its root, was ${cameOrWent[1]}`;
    return files.filter((file) => this.claims(file)).length > MAX_FOLLOWED_CHANGES ? 'many files changed' : undefined;
  }

  /** Whether all that the server has yet to be told is new text for some of these files. */
  lacksOnly(files: ReadonlySet<string>): boolean {
    const isText = ([file, kind]: [string, ChangeKind]): boolean => kind === 'changed' && files.has(file);
    return !this.isFirst && [...this.changes()].every(isText) && this.reasonToRestart() === undefined;
  }

  /** Sends the changes, and returns the server's own files among them. */
  send(): string[] {
    const { documents, workspace } = this.server;
    const changes = this.changes();
    this.version = workspace.version;
    const touched = new Set(documents.update());
    const unsaved = this.isFirst ? workspace.texts.unsavedFiles() : [];
    this.isFirst = false;
    // A watched-file event alone races, or is ignored; an open document is believed at once.
    for (const file of [...changes.keys(), ...unsaved]) {
      if (!this.claims(file)) continue;
      if (!documents.has(file)) touched.add(file);
      this.server.openChanged(file);
    }
    const events = [...changes]
      .filter(([file]) => !workspace.texts.isUnsaved(file))
      .map(([file, kind]) => ({ uri: uriOf(file), type: CHANGE_TYPES[kind] }));
    if (events.length > 0 && !this.server.dialect.mistakesFileEvents)
      this.server.notify('workspace/didChangeWatchedFiles', { changes: events });
    return [...touched];
  }

  /** Those outside the root too: a project may import from beside it. */
  private changes(): Map<string, ChangeKind> {
    return this.server.workspace.changesSince(this.version);
  }

  private claims(file: string): boolean {
    const { entry, dialect, workspace, root } = this.server;
    const isInTree =
      isInside(dialect.importsFromBeside?.(file) ? workspace.root : root, file) &&
      (workspace.lists(path.dirname(file)) || !statOf(file));
    return isInTree && entry.languageOf(file) !== undefined;
  }
}
