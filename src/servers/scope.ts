import { CancellationTokenSource, type CancellationToken, type Disposable } from 'vscode-jsonrpc';
import { type RecentMap } from '../platform/collections';
import { displayPath, isInside } from '../platform/paths';
import { Incomplete, someOf, Unavailable } from '../platform/report';
import { EXPIRED, within } from '../platform/waiting';
import type { Source } from '../workspace/texts';
import { MAX_FILES } from '../workspace/tree';
import type { FileTest } from '../workspace/workspace';
import { admit } from './admission';
import { type Assignment, Routing } from './routing';
import type { Services } from './services';
import { Session } from './session';
import { Slot } from './slot';
import type { Caller } from './trust';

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

export interface Query {
  /** It asks for a later page. */
  isLater: boolean;
  /** The workspace's, when it began. */
  version: number;
  sources: RecentMap<string, Source>;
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
export class Scope extends Routing {
  /** Why the answer may not be right. Any of them makes it `Incomplete:`. */
  readonly gaps: Set<string>;
  /** Set for a call that only reads. */
  query: Query | undefined;
  private readonly cancellation: CancellationTokenSource;
  private readonly sessions = new Map<string, Promise<Session>>();
  private readonly held: Disposable[];
  private others: Promise<Scope[]> | undefined;
  private readonly endsAt: number;

  private constructor(
    services: Services,
    readonly request: ScopeRequest,
    parent?: Scope,
  ) {
    super(services, request.folder, request.caller);
    this.gaps = parent?.gaps ?? new Set();
    this.cancellation = parent?.cancellation ?? new CancellationTokenSource();
    this.held = parent?.held ?? [];
    this.endsAt = performance.now() + this.config.options.warmupTimeout;
    this.held.push(request.token.onCancellationRequested(() => this.cancellation.cancel()));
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

  /** One group for each server among the files' assignments. */
  groupsOf(files: Iterable<string>, assignmentsOf: (file: string) => Assignment[]): Group[] {
    const groups = new Map<string, Group>();
    const keys = new Map<Assignment, string>();
    for (const file of files) {
      for (const assignment of assignmentsOf(file)) {
        const key = keys.get(assignment) ?? keyOf(assignment);
        const group = groups.get(key);
        keys.set(assignment, key);
        if (group) group.files.push(file);
        else groups.set(key, { ...assignment, files: [file], scope: this });
      }
    }
    return [...groups.values()];
  }

  /** Sorts files by the server that answers for them. The rest come back by the reason that none does. */
  group(files: Iterable<string>): Grouping {
    const unserved: { file: string; reason: string }[] = [];
    let last: { isAlike: FileTest; assignments: Assignment[] } | undefined;
    const groups = this.groupsOf(files, (file) => {
      if (last?.isAlike(file)) return last.assignments;
      const route = this.route(file);
      if (route.kind !== 'server') return (unserved.push({ file, reason: route.reason }), []);
      last = { isAlike: this.routedLike(file), assignments: [this.assign(file, route.entry, route.caveats)] };
      return last.assignments;
    });
    const byReason = [...Map.groupBy(unserved, ({ reason }) => reason)];
    return {
      groups,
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
    const key = keyOf(assignment);
    const session = this.sessions.get(key) ?? this.connect(assignment, file);
    this.sessions.set(key, session);
    return session;
  }

  /**
   * A session for showing a server the old text of edited files, before it hears of the new. It then keeps the work
   * that it has done on the old. Undefined if it would need more than that.
   */
  async sessionBeforeSync(assignment: Assignment, file: string, edited: string[]): Promise<Session | undefined> {
    const own = new Set(edited.filter((each) => assignment.entry.languageOf(each) !== undefined));
    const server = await this.inTime((await this.slotFor(assignment, file)).unsynced(own));
    return server === EXPIRED || !server?.behaviour.hasLoaded?.(file) ? undefined : new Session(server, this.token);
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

  private async refreshed(): Promise<this> {
    this.services.pool.reconcile(this.folder, this);
    await this.workspace.refresh();
    this.workspace.setApart(this.config.namesWithEndings);
    const conflicts = this.workspace.texts.conflicts().filter((file) => isInside(this.folder, file));
    if (conflicts.length > 0) {
      this.gaps.add(`${this.list(conflicts)} changed on disk under unsaved changes; the unsaved text was used.`);
    }
    if (this.workspace.truncated)
      this.gaps.add(`The folder has more than ${MAX_FILES} files; the rest are not followed.`);
    return this;
  }
}

function keyOf({ entry, root }: Assignment): string {
  return `${entry.name} ${root}`;
}
