import path from 'node:path';
import { CancellationTokenSource, type CancellationToken, type Disposable } from 'vscode-jsonrpc';
import type { Config, Route, ServerEntry } from '../config/types';
import { groupBy } from '../platform/collections';
import { displayPath, isInside } from '../platform/paths';
import { Incomplete, someOf, Unavailable } from '../platform/report';
import { EXPIRED, within } from '../platform/waiting';
import { MAX_FILES } from '../workspace/tree';
import type { Workspace } from '../workspace/workspace';
import { admit } from './admission';
import type { Services } from './services';
import { Session } from './session';
import { Slot } from './slot';
import type { Caller, TrustBasis } from './trust';

/** A server that is still indexing when the wait ends gets this long to tell what it knows. */
const LAST_WORD_MS = 2000;

export interface ScopeRequest {
  /** Canonical. */
  folder: string;
  /** Answers spell paths relative to this. It differs from `folder` when the call is about another worktree. */
  displayFolder?: string;
  /** The other folders of a multi-root window, which searches by name include. */
  otherFolders?: string[];
  caller: Caller;
  token: CancellationToken;
}

/** Which server answers for some files. Nothing has been started yet. */
export interface Assignment {
  entry: ServerEntry;
  root: string;
  /** The folder, or the checkout nested in it, that holds the files. */
  site: string;
  caveats: string[];
}
export interface Group extends Assignment {
  files: [string, ...string[]];
  /** The scope of the folder that holds them. */
  scope: Scope;
}
export interface Grouping {
  groups: Group[];
  /** The files that no server answers for, by the reason. */
  unserved: Map<string, string[]>;
}

/** One call's view of a folder: its configuration and files as they are now, and the servers that answer for them. */
export class Scope {
  readonly folder: string;
  readonly config: Config;
  readonly trusted: boolean;
  readonly workspace: Workspace;
  /** Why the answer may not be right. Any of them makes it `Incomplete:`. */
  readonly gaps: Set<string>;
  private readonly cancellation: CancellationTokenSource;
  private readonly sessions = new Map<string, Promise<Session>>();
  private readonly siteTrust = new Map<string, TrustBasis>();
  private readonly held: Disposable[];
  private others: Promise<Scope[]> | undefined;
  private readonly endsAt: number;

  private constructor(
    readonly services: Services,
    readonly request: ScopeRequest,
    parent?: Scope,
  ) {
    this.gaps = parent?.gaps ?? new Set();
    this.cancellation = parent?.cancellation ?? new CancellationTokenSource();
    this.held = parent?.held ?? [];
    const { folder, caller, token } = request;
    this.folder = folder;
    this.workspace = services.workspaces.at(folder);
    this.trusted = this.isTrusted(folder);
    this.config = services.trust.configFor(folder, caller.environment, this.trusted);
    this.endsAt = performance.now() + this.config.options.warmupTimeout;
    this.held.push(token.onCancellationRequested(() => this.cancellation.cancel()));
  }

  /** Runs work in a fresh scope. What the work left waiting on servers is cancelled when it ends. */
  static async with<T>(services: Services, request: ScopeRequest, work: (scope: Scope) => Promise<T>): Promise<T> {
    const scope = new Scope(services, request);
    try {
      return await work(await scope.refreshed());
    } finally {
      scope.cancellation.cancel();
      for (const each of scope.held) each.dispose();
    }
  }

  get token(): CancellationToken {
    return this.cancellation.token;
  }

  /** Milliseconds left of the call's wait. */
  get remaining(): number {
    return Math.max(0, this.endsAt - performance.now());
  }

  display(file: string): string {
    return displayPath(this.request.displayFolder ?? this.folder, file);
  }

  /** "a.ts, b.ts and 3 more" */
  list(files: readonly string[]): string {
    return someOf(files.map((file) => this.display(file)).sort());
  }

  /** Whether some entry is meant for the file, be it runnable or not. */
  isSource(file: string): boolean {
    const route = this.config.route(file);
    return route.kind === 'server' || (route.kind === 'unusable' && route.cause !== 'disabled');
  }

  /** A checkout nested in the folder has a trust of its own. */
  configOf(file: string): Config {
    const site = this.siteOf(file);
    const trusted = this.isTrusted(site);
    if (trusted === this.trusted) return this.config;
    return this.services.trust.configFor(this.configFolderOf(site), this.request.caller.environment, trusted);
  }

  route(file: string): Route {
    const { trust, pool } = this.services;
    const site = this.siteOf(file);
    const route = this.configOf(file).route(file);
    if (route.kind !== 'unusable' || route.cause !== 'missing') return route;
    // Another caller, with a fuller PATH, may have started it.
    const running = pool.in(this.folder).find(({ entry }) => entry.name === route.name);
    if (!running) return route;
    return trust
      .configFor(this.configFolderOf(site), running.origin.caller.environment, this.isTrusted(site))
      .route(file);
  }

  assign(file: string, entry: ServerEntry, caveats: string[] = []): Assignment {
    const site = this.siteOf(file);
    if (!isInside(this.folder, file)) {
      return { entry, site, caveats, root: this.services.pool.pointedAt.get(file) ?? this.folder };
    }
    const roots = this.services.rootsIn(this.workspace);
    const top = roots.checkoutOf(site);
    // A root above the folder is used only if that does not widen what is trusted.
    const limit = top !== undefined && this.isTrusted(top) === this.isTrusted(site) ? top : site;
    return { entry, site, caveats, root: roots.rootOf(entry, path.dirname(file), limit, site) };
  }

  /** Sorts files by the server that answers for them. The rest come back by the reason that none does. */
  group(files: Iterable<string>): Grouping {
    const groups = new Map<string, Group>();
    const unserved: { file: string; reason: string }[] = [];
    for (const file of files) {
      const route = this.route(file);
      if (route.kind !== 'server') {
        unserved.push({ file, reason: route.reason });
        continue;
      }
      const assignment = this.assign(file, route.entry, route.caveats);
      const key = `${route.entry.name} ${assignment.root}`;
      const group = groups.get(key);
      if (group) group.files.push(file);
      else groups.set(key, { ...assignment, files: [file], scope: this });
    }
    const byReason = [...groupBy(unserved, ({ reason }) => reason)];
    return {
      groups: [...groups.values()],
      unserved: new Map(byReason.map(([reason, items]) => [reason, items.map(({ file }) => file)])),
    };
  }

  /** Like `group`, for the files that `select` picks in each folder of the window. */
  async groupEverywhere(select: (scope: Scope) => string[] | Promise<string[]>): Promise<Grouping> {
    const { otherFolders = [], displayFolder = this.folder } = this.request;
    this.others ??= Promise.all(
      otherFolders.map((folder) => {
        const request = { ...this.request, folder, displayFolder, otherFolders: [] };
        return new Scope(this.services, request, this).refreshed();
      }),
    );
    const grouping = this.group(await select(this));
    for (const other of await this.others) {
      const { groups, unserved } = other.group(
        (await select(other)).filter((file) => !this.workspace.files().has(file)),
      );
      grouping.groups.push(...groups);
      for (const [reason, files] of unserved)
        grouping.unserved.set(reason, files.concat(grouping.unserved.get(reason) ?? []));
    }
    return grouping;
  }

  /** The ready server for a file. Throws Unavailable if there is none, and Incomplete if it is still starting. */
  async session(file: string): Promise<Session> {
    const route = this.route(file);
    if (route.kind !== 'server') throw new Unavailable(route.reason);
    return this.sessionOf(this.assign(file, route.entry, route.caveats), file);
  }

  sessionOf(assignment: Assignment, file: string): Promise<Session> {
    for (const caveat of assignment.caveats) this.gaps.add(caveat);
    const key = `${assignment.entry.name} ${assignment.root}`;
    const session = this.sessions.get(key) ?? this.connect(assignment, file);
    this.sessions.set(key, session);
    return session;
  }

  private async connect(assignment: Assignment, file: string): Promise<Session> {
    const { name, requestTimeout } = assignment.entry;
    const slot = await this.slotFor(assignment, file);
    const server = await this.inTime(slot.synced());
    if (server === EXPIRED) throw new Incomplete(`${name} is still starting. Ask again in a moment.`);
    if (server.plan.caveat) this.gaps.add(server.plan.caveat);
    // Some servers hold requests while they index, which is what warmupTimeout is for.
    const warmup = Math.max(requestTimeout, this.config.options.warmupTimeout + LAST_WORD_MS);
    const session = new Session(server, this.token);
    const ready = session.run((inside) => slot.ready(inside, file), slot.state === 'running' ? requestTimeout : warmup);
    if ((await this.inTime(ready)) !== EXPIRED) return session;
    this.gaps.add(`${name} is still indexing, so results may be missing. Ask again in a moment.`);
    return new Session(server, this.token, Math.min(requestTimeout, LAST_WORD_MS));
  }

  /** A cancelled call stops waiting at once, so that it holds no server. */
  private inTime<T>(work: Promise<T>): Promise<T | typeof EXPIRED> {
    const cancelled = new Promise<typeof EXPIRED>((resolve) => {
      this.held.push(this.token.onCancellationRequested(() => resolve(EXPIRED)));
    });
    return within(this.remaining, Promise.race([work, cancelled]));
  }

  private async slotFor({ entry, root, site }: Assignment, file: string): Promise<Slot> {
    const { pool, trust, workspaces } = this.services;
    const { caller } = this.request;
    const exclusion = this.config.exclusion(root);
    if (exclusion !== undefined) throw new Unavailable(exclusion);
    const workspace = isInside(this.folder, root) ? this.workspace : workspaces.at(root);
    if (workspace !== this.workspace) await workspace.refresh();
    const slot = pool.slot(entry.name, root, caller, (owner) => {
      const origin = { caller, folder: this.configFolderOf(site), site, basis: this.basisOf(site) };
      const context = { ...admit(trust, entry.name, origin), root, file, workspace, trusted: this.isTrusted(site) };
      return new Slot(context, origin, owner);
    });
    slot.folders.add(this.folder);
    const release = slot.hold();
    if (this.token.isCancellationRequested) release();
    else this.held.push({ dispose: release });
    if (slot.context.workspace !== workspace) await slot.context.workspace.refresh();
    return slot;
  }

  private siteOf(file: string): string {
    if (!isInside(this.folder, file)) return this.folder;
    const checkout = this.services.rootsIn(this.workspace).checkoutOf(path.dirname(file));
    return checkout !== undefined && isInside(this.folder, checkout) ? checkout : this.folder;
  }

  /** Whose lsp.json applies. A trusted checkout must not lend its trust to the untrusted folder around it. */
  private configFolderOf(site: string): string {
    return !this.trusted && this.isTrusted(site) ? site : this.folder;
  }

  private isTrusted(site: string): boolean {
    return this.basisOf(site) !== undefined;
  }

  private basisOf(site: string): TrustBasis {
    if (!this.siteTrust.has(site)) this.siteTrust.set(site, this.services.trust.basisOf(site));
    return this.siteTrust.get(site);
  }

  private async refreshed(): Promise<this> {
    this.services.pool.reconcile(this.folder);
    await this.workspace.refresh();
    const conflicts = this.workspace.texts.conflicts().filter((file) => isInside(this.folder, file));
    if (conflicts.length > 0) {
      this.gaps.add(`${this.list(conflicts)} changed on disk under unsaved changes; the unsaved text was used.`);
    }
    if (this.workspace.truncated)
      this.gaps.add(`The folder has more than ${MAX_FILES} files; the rest are not followed.`);
    return this;
  }
}
