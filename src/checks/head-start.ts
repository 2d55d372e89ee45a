import { after } from '../platform/waiting';
import type { Scope } from '../servers/scope';
import type { Slot } from '../servers/slot';
import type { Tracker } from './tracker';

/** Calls that follow each other closer than this are left undisturbed. */
const IDLE_MS = 200;
/** The servers' time that one baseline may spend. */
const BUDGET_MS = 5000;
/** A call that comes meanwhile waits for one file, so that one is small. */
const MAX_FILE_BYTES = 32 * 1024;
const MAX_PRELOADED = 300;

/**
 * While the model thinks and nothing is edited yet, asks running servers for the old findings. A check that finds
 * them known asks the server once instead of twice.
 */
export class HeadStart {
  private readonly tried = new Set<string>();
  private spent = 0;
  private timer: NodeJS.Timeout | undefined;
  private isRunning = false;

  constructor(private readonly tracker: Tracker) {}

  /** The agent has just been answered. */
  whenIdle(): void {
    clearTimeout(this.timer);
    if (this.spent >= BUDGET_MS) return;
    // A server that fails says why when it is needed.
    this.timer = after(IDLE_MS, () => void this.run().catch(() => undefined)).unref();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.spent = Infinity;
  }

  private async run(): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    const { timer } = this;
    try {
      const jobs = await this.tracker.inScope((scope) => Promise.resolve(this.jobsIn(scope)));
      await this.tracker.baseline.snapshot.preload(jobs.slice(0, MAX_PRELOADED).map(({ file }) => file));
      for (const { slot, file } of jobs) {
        if (timer !== this.timer || this.spent >= BUDGET_MS || slot.inUse || slot.state !== 'running') return;
        const start = performance.now();
        const isUnedited = await this.record(slot, file);
        this.spent += performance.now() - start;
        if (!isUnedited) return;
      }
    } finally {
      this.isRunning = false;
    }
  }

  /** The files that were written last come first. Nothing is started or loaded for this. */
  private jobsIn({ services, folder, workspace }: Scope): { slot: Slot; file: string }[] {
    if (this.tracker.edits.changes.size > 0) return [];
    const stamps = workspace.files();
    return services.pool
      .in(folder)
      .filter(({ entry, server }) => entry.diagnostics && server && 'hasLoaded' in server.behaviour)
      .flatMap((slot) =>
        workspace
          .filesWhere((file) => slot.entry.languageOf(file) !== undefined)
          .filter((file) => !this.tried.has(file) && (stamps.get(file)?.size ?? 0) <= MAX_FILE_BYTES)
          .map((file) => ({ slot, file })),
      )
      .sort((a, b) => (stamps.get(b.file)?.mtimeMs ?? 0) - (stamps.get(a.file)?.mtimeMs ?? 0));
  }

  /** False once the workspace differs from the baseline. */
  private async record({ entry, server }: Slot, file: string): Promise<boolean> {
    const { tracker } = this;
    if (!server?.behaviour.hasLoaded?.(file)) return true;
    const { workspace } = server;
    await tracker.advance();
    const { version } = workspace;
    if (tracker.edits.changes.size + tracker.edits.unknown.size > 0 || !tracker.isCurrent) return false;
    this.tried.add(file);
    return tracker.inScope(async (scope) => {
      const route = scope.route(file);
      if (route.kind !== 'server' || route.entry.name !== entry.name) return true;
      if (scope.assign(file, entry).root !== server.root) return true;
      const { found, caveat } = await (await scope.session(file)).diagnostics([file], entry.requestTimeout);
      await workspace.refresh();
      if (workspace.version !== version) return false;
      if (!caveat && scope.gaps.size === 0) tracker.rememberOld(route.entry, found);
      return true;
    });
  }
}
