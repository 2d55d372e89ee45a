import { isInside } from '../platform/paths';
import { Unavailable } from '../platform/report';
import { statOf } from '../platform/stamp';
import { Texts } from './texts';
import { Watchers } from './watcher';
import { Workspace } from './workspace';

const MAX_WORKSPACES = 32;

/** Owns the engine's workspaces and the texts that they share. */
export class Workspaces {
  readonly texts: Texts = new Texts((file) => {
    for (const [root, known] of this.known) if (isInside(root, file)) known.deref()?.bufferChanged(file);
  });
  private readonly watchers = new Watchers();
  /** Least recently used first. */
  private readonly open = new Map<string, { workspace: Workspace; identity: string }>();
  /** Closed ones too, while a baseline still refers to them: it must go on seeing its folder's changes. */
  private readonly known = new Map<string, WeakRef<Workspace>>();

  /** `onClose` ends whatever followed a workspace's changes. */
  constructor(private readonly onClose: (workspace: Workspace) => void) {}

  /** The workspace at a canonical folder, not yet refreshed. */
  at(root: string): Workspace {
    const stats = statOf(root);
    if (!stats?.isDirectory()) throw new Unavailable(`${root} is not a folder.`);
    // A folder that was removed and made again has lost its watches.
    const identity = `${stats.ino}:${stats.birthtimeMs}`;
    if (this.open.get(root)?.identity !== identity) this.close(root);
    const workspace = this.open.get(root)?.workspace ?? this.reopen(root);
    this.open.delete(root);
    this.open.set(root, { workspace, identity });
    for (const oldest of this.open.keys()) if (this.open.size > MAX_WORKSPACES) this.close(oldest);
    return workspace;
  }

  dispose(): void {
    for (const root of this.open.keys()) this.close(root);
  }

  private reopen(root: string): Workspace {
    for (const [each, known] of this.known) if (!known.deref()) this.known.delete(each);
    const earlier = this.known.get(root)?.deref();
    earlier?.watchAnew();
    const workspace = earlier ?? new Workspace(root, this.texts, this.watchers);
    this.known.set(root, new WeakRef(workspace));
    return workspace;
  }

  private close(root: string): void {
    const workspace = this.open.get(root)?.workspace;
    this.open.delete(root);
    if (!workspace) return;
    this.onClose(workspace);
    workspace.dispose();
  }
}
