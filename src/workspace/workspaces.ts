import { isInside } from '../platform/paths';
import { Unavailable } from '../platform/report';
import { statOf } from './stamp';
import { Texts } from './texts';
import { Watchers } from './watcher';
import { Workspace } from './workspace';

const MAX_WORKSPACES = 32;

/** Owns the engine's workspaces and the texts that they share. */
export class Workspaces {
  readonly texts: Texts = new Texts((file) => {
    for (const { workspace } of this.open.values()) if (isInside(workspace.root, file)) workspace.bufferChanged(file);
  });
  private readonly watchers = new Watchers();
  /** Least recently used first. */
  private readonly open = new Map<string, { workspace: Workspace; identity: string }>();

  /** `onClose` ends whatever followed a workspace's changes. */
  constructor(private readonly onClose: (workspace: Workspace) => void) {}

  /** The workspace at a canonical folder, not yet refreshed. It is a new object if the earlier one was closed. */
  at(root: string): Workspace {
    const stats = statOf(root);
    if (!stats?.isDirectory()) throw new Unavailable(`${root} is not a folder.`);
    // A folder that was removed and made again has lost its watches.
    const identity = `${stats.ino}:${stats.birthtimeMs}`;
    if (this.open.get(root)?.identity !== identity) this.close(root);
    const workspace = this.open.get(root)?.workspace ?? new Workspace(root, this.texts, this.watchers);
    this.open.delete(root);
    this.open.set(root, { workspace, identity });
    for (const oldest of this.open.keys()) if (this.open.size > MAX_WORKSPACES) this.close(oldest);
    return workspace;
  }

  dispose(): void {
    for (const root of this.open.keys()) this.close(root);
  }

  private close(root: string): void {
    const workspace = this.open.get(root)?.workspace;
    this.open.delete(root);
    if (!workspace) return;
    this.onClose(workspace);
    workspace.dispose();
  }
}
