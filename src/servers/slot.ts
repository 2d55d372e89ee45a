import { CancellationToken, Emitter } from 'vscode-jsonrpc';
import type { Options, ServerEntry } from '../config/types';
import { messageOf, Unavailable } from '../platform/report';
import { after } from '../platform/waiting';
import type { Dialect, LaunchContext } from './dialect';
import { dialectFor, dialectRecognising, PLAIN } from './dialects';
import { Log } from './log';
import { plainReady } from './readiness';
import { Server, ServerEnded } from './server';
import { Session } from './session';
import { Sync } from './sync';
import type { Caller, TrustBasis } from './trust';

/** A server that ran this long before it crashed starts its count of restarts anew. */
const STABLE_MS = 5 * 60_000;
const FIRST_BACK_OFF_MS = 250;

export interface SlotOwner {
  options(): Options;
  changed(): void;
  idle(slot: Slot): void;
  /** Its last call has ended. */
  released(): void;
}

/** The call that a slot was made for. */
export interface Origin {
  caller: Caller;
  /** Whose lsp.json holds the entry. */
  folder: string;
  /** The folder, or the checkout nested in it, whose trust the server has. */
  site: string;
  basis: TrustBasis;
}

interface Run {
  server: Server;
  sync: Sync;
  startedAt: number;
  /** It has been ready once. */
  warm: boolean;
  /** Resolves when it has taken in all that was sent so far. */
  settled: Promise<unknown>;
}

/** One entry at one root: its server now, and whether another may start when that one ends. */
export class Slot {
  readonly log = new Log();
  /** The folders whose calls it has served. */
  readonly folders = new Set<string>();
  /** Fires when a call begins to use it. */
  readonly taken = new Emitter<void>();
  lastError: string | undefined;
  /** Set while no new server may start. */
  failedAt: number | undefined;
  lastUsedAt = Date.now();
  private run: Run | undefined;
  /** The dialect that its reply to `initialize` gave away. */
  private recognised: Dialect | undefined;
  private crashes = 0;
  private notBefore = 0;
  private users = 0;
  private idleTimer: NodeJS.Timeout | undefined;
  private stopped: string | undefined;
  private stopping: Promise<unknown> = Promise.resolve();

  constructor(
    readonly context: LaunchContext,
    readonly origin: Origin,
    private readonly owner: SlotOwner,
  ) {}

  get entry(): ServerEntry {
    return this.context.entry;
  }

  get server(): Server | undefined {
    return this.run?.server;
  }

  get inUse(): boolean {
    return this.users > 0;
  }

  get state(): 'starting' | 'indexing' | 'running' | 'failed' {
    if (!this.run) return 'failed';
    if (!this.run.server.capabilities) return 'starting';
    return this.run.warm && this.run.server.inbox.progress.size === 0 ? 'running' : 'indexing';
  }

  /** Keeps the server from being stopped as idle until the returned function is called. */
  hold(): () => void {
    this.users++;
    this.taken.fire();
    clearTimeout(this.idleTimer);
    return () => {
      this.lastUsedAt = Date.now();
      const { idleTimeout } = this.owner.options();
      if (--this.users > 0 || this.stopped !== undefined) return;
      // A failed one has no process to stop, and keeps its verdict until `retryAfter`.
      if (idleTimeout > 0) this.idleTimer = after(idleTimeout, () => this.failedAt ?? this.owner.idle(this)).unref();
      this.owner.released();
    };
  }

  /** The running server, started or restarted if need be, and told of every change. */
  async synced(): Promise<Server> {
    const outdated = this.run?.sync.reasonToRestart();
    if (outdated !== undefined) this.retire(outdated);
    const backOff = this.notBefore - Date.now();
    if (!this.run && this.failedAt === undefined && backOff > 0) {
      await new Promise<void>((resolve) => after(backOff, resolve));
    }
    const run = (this.run ??= this.start());
    const { server, sync } = run;
    const result = await server.initialized.catch((error: unknown) => {
      throw this.failedAt === undefined ? error : this.failure();
    });
    const recognised = server.dialect === PLAIN && !this.recognised ? dialectRecognising(result) : undefined;
    if (recognised) {
      this.recognised = recognised;
      this.retire('starting again with the options that this server needs');
    }
    if (this.run !== run && server.end !== undefined && this.stopped === undefined) return this.synced();
    await new Session(server, CancellationToken.None).run((session) => {
      const files = sync.send();
      const settling = files.length > 0 ? server.behaviour.settle?.(session, files) : undefined;
      if (settling) run.settled = Promise.allSettled([run.settled, settling]).then(() => undefined);
    });
    return server;
  }

  /** The server, if it is ready and lacks at most the latest text of these files. It is not told of that. */
  async unsynced(files: ReadonlySet<string>): Promise<Server | undefined> {
    const { run } = this;
    if (this.state !== 'running' || !run?.server.behaviour.hasLoaded) return undefined;
    await run.settled;
    return run.sync.lacksOnly(files) ? run.server : undefined;
  }

  /** Resolves when the server's answers are complete. */
  async ready(session: Session, file: string): Promise<void> {
    const { run } = this;
    if (run?.server !== session.server) throw new ServerEnded(session.server.end);
    await run.settled;
    await (run.server.behaviour.ready?.(session, file) ?? plainReady(session, file, !run.warm));
    if (run.warm) return;
    run.warm = true;
    this.owner.changed();
  }

  async stop(why: string): Promise<void> {
    this.stopped = why;
    clearTimeout(this.idleTimer);
    this.retire(why);
    await this.stopping;
  }

  private retire(why: string): void {
    const server = this.run?.server;
    this.run = undefined;
    if (server) this.stopping = Promise.all([this.stopping, server.stop(why)]).then(() => undefined);
  }

  private start(): Run {
    if (this.stopped !== undefined) throw new ServerEnded(`${this.entry.name} was stopped: ${this.stopped}`);
    if (this.failedAt !== undefined) throw this.failure();
    try {
      const server = new Server(this.recognised ?? dialectFor(this.context), this.context, this.log, {
        stateChanged: () => this.owner.changed(),
        failed: (reason) => this.onFailure(reason),
      });
      return { server, sync: new Sync(server), startedAt: Date.now(), warm: false, settled: Promise.resolve() };
    } catch (error) {
      const cause = this.entry.conceal?.(messageOf(error)) ?? messageOf(error);
      this.onFailure(error instanceof Unavailable ? cause : `${this.entry.name} could not be started: ${cause}`);
      throw this.failure();
    } finally {
      this.owner.changed();
    }
  }

  private onFailure(reason: string): void {
    const { run, entry } = this;
    this.lastError = reason;
    this.retire(reason);
    this.crashes = run && Date.now() - run.startedAt > STABLE_MS ? 1 : this.crashes + 1;
    this.notBefore = this.crashes > 1 ? Date.now() + Math.min(FIRST_BACK_OFF_MS * 2 ** (this.crashes - 2), 5000) : 0;
    if (!run?.server.capabilities || !entry.restartOnCrash || this.crashes > entry.maxRestarts)
      this.failedAt = Date.now();
    this.owner.changed();
  }

  private failure(): Unavailable {
    const reason = this.lastError?.replace(/\.?$/, '.');
    const { retryAfter } = this.owner.options();
    const seconds = Math.ceil(((this.failedAt ?? 0) + retryAfter - Date.now()) / 1000);
    const retry = retryAfter > 0 ? ` It is also tried again after ${Math.max(1, seconds)} s.` : '';
    const next = `Mend that, then change its entry or run "sextant restart ${this.entry.name}".`;
    return new Unavailable(`${reason} ${next}${retry}`);
  }
}
