import { setImmediate } from 'node:timers/promises';
import { CancellationTokenSource } from 'vscode-jsonrpc';
import { after } from '../platform/waiting';
import type { Scope } from '../servers/scope';
import type { Slot } from '../servers/slot';
import type { FileTest } from '../workspace/workspace';
import { bytesOf, firstWithin, type Limit } from './batches';
import { findingsOf } from './finding';
import type { Tracker } from './tracker';

/** Calls that follow each other closer than this are left undisturbed. */
const IDLE_MS = 200;
/** The servers' time that one baseline may spend on files that the agent has not looked at. */
const BUDGET_MS = 5000;
/** A call that comes meanwhile waits for one step, so that one is small. */
const STEP: Limit = { files: 16, bytes: 16 * 1024 };
const MAX_FILE_BYTES = 32 * 1024;
const MAX_SEEN_FILE_BYTES = 512 * 1024;
const MAX_SEEN = 32;
const MAX_PRELOADED = 300;

/**
 * While the model thinks, asks running servers for the findings of files that no edit has reached, which are their old
 * ones. A check that finds them known asks the server once instead of twice.
 */
export class HeadStart {
  private readonly tried = new Set<string>();
  /** What the agent has looked at, the latest first. It is likely to edit those. */
  private seen: string[] = [];
  private spent = 0;
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<void> = Promise.resolve();
  private isDisposed = false;

  constructor(private readonly tracker: Tracker) {}

  /** The agent has just been answered, and has seen these files. */
  whenIdle(files: readonly string[] = []): void {
    this.pause();
    this.seen = [...new Set([...files, ...this.seen])].filter((file) => !this.tried.has(file)).slice(0, MAX_SEEN);
    if (this.isDisposed || (this.spent >= BUDGET_MS && this.seen.length === 0)) return;
    const timer = after(IDLE_MS, () => {
      // A server that fails says why when it is needed.
      this.running = this.running.then(() => this.run(() => timer === this.timer)).catch(() => undefined);
    });
    this.timer = timer.unref();
  }

  dispose(): void {
    this.pause();
    this.isDisposed = true;
  }

  private pause(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  /** Nothing is started or loaded for this. */
  private async run(isIdle: () => boolean): Promise<void> {
    const { tracker } = this;
    if (!isIdle()) return;
    const jobs = await tracker.inScope((scope) => Promise.resolve(this.jobsIn(scope)));
    const likeliest = jobs.flatMap(({ files }) => files).slice(0, MAX_PRELOADED);
    await tracker.baseline.snapshot.preload(likeliest);
    for (const { slot, files, isSeen } of jobs) {
      for (let at = 0; at < files.length && (isSeen || this.spent < BUDGET_MS);) {
        if (!isIdle() || slot.inUse || slot.state !== 'running') return;
        const step = firstWithin(slot.context.workspace, files.slice(at, at + STEP.files), STEP);
        at += step.length;
        const start = performance.now();
        if (!(await this.record(slot, step))) return;
        if (isSeen) await tracker.impact.prepare(slot.context.workspace, step);
        else this.spent += performance.now() - start;
      }
    }
  }

  /** First what the agent has seen, then the files that were written last. */
  private jobsIn(scope: Scope): { slot: Slot; files: string[]; isSeen: boolean }[] {
    const { workspace } = scope;
    const stamps = workspace.files();
    const writtenAt = (file: string): number => stamps.get(file)?.mtimeMs ?? 0;
    const untried = (files: string[], maxBytes: number): string[] =>
      files.filter((file) => !this.tried.has(file) && stamps.has(file) && bytesOf(workspace, [file]) <= maxBytes);
    const slots = slotsIn(scope);
    const servedBy =
      ({ entry }: Slot): FileTest =>
      (file) =>
        entry.languageOf(file) !== undefined;
    const seen = untried(this.seen, MAX_SEEN_FILE_BYTES);
    const jobs = slots.map((slot) => ({ slot, files: seen.filter(servedBy(slot)), isSeen: true }));
    if (this.spent >= BUDGET_MS) return jobs;
    for (const slot of slots) {
      const files = untried(workspace.filesWhere(servedBy(slot)), MAX_FILE_BYTES);
      jobs.push({ slot, files: files.sort((a, b) => writtenAt(b) - writtenAt(a)), isSeen: false });
    }
    return jobs;
  }

  /** False if the workspace is changing, or the server was wanted. */
  private async record({ entry, server, taken }: Slot, candidates: string[]): Promise<boolean> {
    const { tracker } = this;
    const loaded = candidates.filter((file) => !this.tried.has(file) && server?.behaviour.hasLoaded?.(file));
    if (!server || loaded.length === 0) return true;
    const { workspace } = server;
    await tracker.advance();
    const { version } = workspace;
    if (tracker.edits.unknown.size > 0 || !tracker.isCurrent) return false;
    const cancellation = new CancellationTokenSource();
    return tracker.inScope(async (scope) => {
      const files = loaded.filter((file) => {
        const route = scope.route(file);
        const isItsOwn = route.kind === 'server' && route.entry.name === entry.name;
        return isItsOwn && scope.assign(file, entry).root === server.root && !tracker.hasReached(file);
      });
      const [first] = files;
      const route = first === undefined ? undefined : scope.route(first);
      if (first === undefined || route?.kind !== 'server') return true;
      const session = await scope.session(first);
      // An interrupted compiler forgets its types, which costs a call more than waiting for a short step does.
      const isLong = bytesOf(workspace, files) > STEP.bytes + MAX_FILE_BYTES;
      const yielding = taken.event(() => (isLong || workspace.version !== version) && cancellation.cancel());
      const [{ found, caveat }] = await Promise.all([
        session.diagnostics(files, entry.requestTimeout).finally(() => yielding.dispose()),
        // Once the server has its request.
        setImmediate().then(() => tracker.impact.prepare(workspace, files)),
      ]);
      await workspace.refresh();
      if (workspace.version !== version || cancellation.token.isCancellationRequested) return false;
      for (const file of files) this.tried.add(file);
      // If an edit has reached a file after all, what it caused there must not pass for old.
      const sure = [...found].filter(([, each]) => tracker.edits.changes.size === 0 || findingsOf(each).length === 0);
      if (!caveat && scope.gaps.size === 0) tracker.rememberOld(route.entry, new Map(sure));
      return true;
    }, cancellation.token);
  }
}

/** Those whose server can be asked without loading anything more. */
function slotsIn({ services, folder }: Scope): Slot[] {
  return services.pool
    .in(folder)
    .filter(({ entry, server }) => entry.diagnostics && server && 'hasLoaded' in server.behaviour);
}
