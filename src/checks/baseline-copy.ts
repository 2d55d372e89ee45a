// A running server reads from the disk which files exist and how the project is set up, whatever text it is shown.
// To learn what it found before a file was deleted or a tsconfig.json changed, a second one runs on a copy.
import { type Dirent, existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readdir, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { CancellationToken } from 'vscode-jsonrpc';
import { ancestors, canonical, isInside } from '../platform/paths';
import { Incomplete } from '../platform/report';
import type { Scope } from '../servers/scope';
import type { Server } from '../servers/server';
import { Session } from '../servers/session';
import { Slot } from '../servers/slot';
import { checkoutOf } from '../workspace/checkouts';
import { statOf } from '../platform/stamp';
import { MAX_SOURCE_BYTES } from '../workspace/texts';
import type { Workspace } from '../workspace/workspace';
import { Workspaces } from '../workspace/workspaces';
import type { EditsSoFar } from './edits-so-far';

const MAX_COPIED_FILES = 20_000;
const NEVER_COPIED = /^\.(git|cache|env(\..*)?)$/;
/** Where servers build. Shared, it would hand the copy's results to the real server, and to the user. */
const BUILD_FOLDER = /^(target|bin|obj|_build|\.build|\.gradle|\.?zig-cache|\.elixir_ls)$/;

/** The workspace as it was at the baseline, in a temporary folder, with a server of its own. */
export class BaselineCopy {
  private readonly workspaces = new Workspaces(() => undefined);
  private readonly workspace: Workspace;
  /** The real folder that the copy stands for: the whole checkout, since projects refer to files above them. */
  private readonly top: string;
  private readonly started: Promise<Slot>;
  private folder = '';
  /** Files that were first written while they may have been copied. */
  private suspects: string[] = [];

  constructor(scope: Scope, original: Server, edits: EditsSoFar) {
    this.workspace = scope.workspace;
    this.top = checkoutOf(scope.folder) ?? scope.folder;
    this.started = this.start(scope, original, edits);
  }

  /** Whether it may hold a text that is not the baseline's. */
  isTorn(edits: EditsSoFar): boolean {
    return this.suspects.some((file) => edits.changes.has(file));
  }

  /** Where a real file is in the copy. */
  pathOf(file: string): string {
    return path.join(this.folder, path.relative(this.top, file));
  }

  /** A message as the real server would have worded it. */
  restore(message: string): string {
    return message.replaceAll(this.folder, this.top);
  }

  /** Resolves when the files are in place. */
  async filled(): Promise<void> {
    await this.started;
  }

  async session(file: string, token: CancellationToken, timeout: number): Promise<Session> {
    const slot = await this.started;
    const session = new Session(await slot.synced(), token, timeout);
    await slot.ready(session, this.pathOf(file));
    return session;
  }

  async dispose(): Promise<void> {
    const slot = await this.started.catch(() => undefined);
    await slot?.stop('the baseline has been checked');
    this.workspaces.dispose();
    if (this.folder) await rm(path.dirname(this.folder), { recursive: true, force: true, maxRetries: 3 });
  }

  private async start(scope: Scope, { context, dialect }: Server, edits: EditsSoFar): Promise<Slot> {
    if (!isInside(scope.folder, context.root)) throw new Incomplete(`its project lies outside ${scope.folder}`);
    if (this.workspace.files().size > MAX_COPIED_FILES) {
      throw new Incomplete(`the folder has more than ${MAX_COPIED_FILES} files to copy`);
    }
    this.folder = path.join(
      canonical(await mkdtemp(path.join(tmpdir(), 'sextant-'))),
      path.basename(this.top) || 'top',
    );
    await this.fill(this.top, edits);
    for (const { file, before } of edits.changes.values()) if (before !== undefined) await this.write(file, before);
    await this.workspace.refresh();
    this.suspects = [...this.workspace.changesSince(edits.version).keys()].filter((file) => !edits.changes.has(file));

    const root = this.pathOf(context.root);
    const { env, rewritten = [] } = dialect.inCopy?.(context, root) ?? {};
    for (const file of rewritten) {
      const text = edits.changes.get(file)?.before ?? this.workspace.texts.diskText(file);
      const spelled = (folder: string): string => JSON.stringify(folder).slice(1, -1);
      const atRoot = path.join(context.root, path.basename(file));
      if (text !== undefined) await this.write(atRoot, text.replaceAll(spelled(this.top), spelled(this.folder)));
    }
    const workspace = this.workspaces.at(this.pathOf(scope.folder));
    await workspace.refresh();
    const environment = { ...context.environment, ...env };
    return new Slot(
      { ...context, root, workspace, environment, file: this.pathOf(context.file) },
      { caller: scope.request.caller, folder: workspace.root, site: workspace.root, basis: undefined },
      {
        options: () => scope.config.options,
        changed: () => undefined,
        idle: () => undefined,
        released: () => undefined,
      },
    );
  }

  /** Files are copied, since servers resolve links and write lock files. Ignored folders are linked. */
  private async fill(folder: string, edits: EditsSoFar): Promise<void> {
    const { workspace } = this;
    await mkdir(this.pathOf(folder), { recursive: true });
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      if (edits.changes.has(file) || NEVER_COPIED.test(entry.name)) continue;
      if (this.isEntered(file, entry)) await this.fill(file, edits);
      else if (workspace.texts.isUnsaved(file)) await this.write(file, workspace.text(file) ?? '');
      else if (entry.isFile() && (statOf(file)?.size ?? 0) <= MAX_SOURCE_BYTES) await copyFile(file, this.pathOf(file));
      else await this.link(file);
    }
  }

  private isEntered(file: string, entry: Dirent): boolean {
    if (!entry.isDirectory()) return false;
    const holdsLinksToSources = /(^|[\\/])node_modules([\\/]@[^\\/]+)?$/.test(file);
    return this.workspace.lists(file) || holdsLinksToSources || ancestors(this.workspace.root).includes(file);
  }

  /** A link to one of the workspace's own packages leads to that package in the copy. */
  private async link(file: string): Promise<void> {
    const target = canonical(file);
    const isGradleOutput = path.basename(file) === 'build' && existsSync(path.join(file, 'classes'));
    if (BUILD_FOLDER.test(path.basename(file)) || isGradleOutput || !statOf(target)) return;
    const isOurs = this.workspace.lists(target) || this.workspace.files().has(target);
    await symlink(isOurs ? this.pathOf(target) : target, this.pathOf(file), 'junction');
  }

  private async write(file: string, text: string): Promise<void> {
    const copy = this.pathOf(file);
    // Never write through a link, which leads to the user's own file.
    if (!isInside(this.folder, canonical(path.dirname(copy)))) throw new Incomplete(`${file} lies behind a link`);
    await mkdir(path.dirname(copy), { recursive: true });
    await rm(copy, { force: true });
    await writeFile(copy, text);
  }
}
