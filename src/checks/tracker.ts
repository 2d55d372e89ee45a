import { CancellationToken } from 'vscode-jsonrpc';
import type { ServerEntry } from '../config/types';
import { Incomplete } from '../platform/report';
import { EXPIRED, Gate, within } from '../platform/waiting';
import { Scope } from '../servers/scope';
import type { Services } from '../servers/services';
import type { Findings, Session } from '../servers/session';
import type { Caller } from '../servers/trust';
import { type Baseline, sourcesIn } from './baseline';
import { bytesOf } from './batches';
import type { Change } from './changes';
import { EarlyCheck } from './early-check';
import { EditsSoFar } from './edits-so-far';
import { findingsOf } from './finding';
import { HeadStart } from './head-start';
import type { Impact } from './impact/impact';
import { Lane, type LaneOwner } from './lane';
import type { Parsers } from './parsers';
import type { Snapshot } from './snapshot';
import { hasParser } from './syntax';
import type { Author, Cause } from './verdict';

/** A check goes on in the background for this long after it was last asked for. */
const WANTED_FOR_MS = 5 * 60_000;
/** Counting fixed errors takes a second check of files that have none now, so it is done for little code only. */
const MAX_COUNTED_BYTES = 64 * 1024;

export interface TrackerContext {
  services: Services;
  impact: Impact;
  parsers: Parsers;
  caller: Caller;
  authorOf(file: string): Author;
  /** A verdict came in. */
  onProgress(): void;
  onRunning(isRunning: boolean): void;
}

/** Keeps the answer to "what is new since this baseline?" current, redoing only what each further edit can affect. */
export class Tracker implements LaneOwner {
  edits: EditsSoFar;
  early: EarlyCheck | undefined;
  readonly headStart: HeadStart = new HeadStart(this);
  private readonly lanesByKey = new Map<string, Lane>();
  /** The workspace as of the last `advance`. */
  private latest: Snapshot;
  /** For each changed file, the lanes that it was given to. */
  private readonly routes = new Map<string, string>();
  /** Every file that a change has reached through another. */
  private readonly dependents = new Set<string>();
  private readonly gate = new Gate();
  private checkedVersion = -1;
  private settling = 0;
  private wantedUntil = 0;
  private progressAt = 0;

  constructor(
    private readonly context: TrackerContext,
    readonly baseline: Baseline,
  ) {
    this.latest = baseline.snapshot;
    this.edits = new EditsSoFar(this.latest.version);
  }

  get impact(): Impact {
    return this.context.impact;
  }

  get parsers(): Parsers {
    return this.context.parsers;
  }

  get lanes(): Lane[] {
    return [...this.lanesByKey.values()];
  }

  get isSettling(): boolean {
    return this.settling > 0;
  }

  /** Nothing has been written since the last `advance`. */
  get isCurrent(): boolean {
    return this.checkedVersion === this.latest.workspace.version;
  }

  get isWanted(): boolean {
    return performance.now() < this.wantedUntil;
  }

  /** Whether the file's findings may differ from the baseline's, as of the last `advance`. */
  hasReached(file: string): boolean {
    return (
      this.edits.changes.has(file) || this.lanes.some(({ verdicts, stale }) => verdicts.has(file) || stale.has(file))
    );
  }

  isApart(file: string): boolean {
    return !this.dependents.has(file) && this.edits.unknown.size === 0;
  }

  text(file: string): string | undefined {
    return this.latest.workspace.text(file);
  }

  /** Of files whose old findings are not known, those to ask for just to count the fixed errors. */
  worthCounting(files: string[]): string[] {
    const choices = this.isSettling ? [files, files.filter((file) => this.edits.changes.has(file))] : [];
    return choices.find((some) => bytesOf(this.latest.workspace, some) <= MAX_COUNTED_BYTES) ?? [];
  }

  inScope<T>(work: (scope: Scope) => Promise<T>, token: CancellationToken = CancellationToken.None): Promise<T> {
    const { services, caller } = this.context;
    return Scope.with(services, { folder: this.latest.workspace.root, caller, token }, work);
  }

  progressed(): void {
    this.progressAt = performance.now();
    this.context.onProgress();
  }

  /** Takes in what was written since the last time, and marks what that can affect. */
  advance(): Promise<void> {
    return this.gate.alone(() => this.inScope((scope) => this.step(scope)));
  }

  /** Starts the work on what is marked. Resolves when it is done. */
  async run(): Promise<void> {
    this.wantedUntil = performance.now() + WANTED_FOR_MS;
    this.context.onRunning(true);
    do await Promise.all(this.lanes.map((lane) => lane.run()));
    while (this.isWanted && this.lanes.some((lane) => lane.stale.size > 0));
    void Promise.all(this.lanes.map((lane) => lane.old.rest())).then(() =>
      this.context.onRunning(this.lanes.some((lane) => lane.isRunning)),
    );
  }

  /**
   * Brings every verdict up to date. It gives up after `silence` without a verdict,
   * unless a server is warming up, and in any case after `limit`.
   */
  async settle(silence: number, limit: number): Promise<void> {
    const end = performance.now() + limit;
    await this.advance();
    this.settling++;
    try {
      this.doubt();
      const done = this.run();
      this.progressAt = performance.now();
      for (let wait = Math.min(silence, limit); (await within(wait, done)) === EXPIRED && wait > 0;) {
        const now = performance.now();
        const isWarmingUp = this.lanes.some((lane) => lane.isRunning && lane.isWarmingUp);
        wait = Math.min(isWarmingUp ? Math.max(silence, 100) : this.progressAt + silence - now, end - now);
      }
    } finally {
      this.settling--;
    }
    for (const lane of this.lanes) await lane.fallBack();
  }

  /** Has open findings and failed checks looked at again: their cause, such as a missing package, may be gone. */
  doubt(): void {
    for (const lane of this.lanes) {
      const uncounted: string[] = [];
      for (const [file, { findings, gaps, fixed }] of lane.verdicts) {
        if (findings.length + gaps.length > 0) lane.doubted.add(file);
        if (fixed === undefined) uncounted.push(file);
      }
      for (const file of this.worthCounting(uncounted)) lane.doubted.add(file);
    }
  }

  /** Keeps the conversation's open findings, which the new baseline would otherwise make old. */
  inherit(earlier: Tracker): void {
    for (const { source, verdicts, stale } of earlier.lanes) {
      for (const [file, verdict] of verdicts) {
        const findings = verdict.findings.filter(({ story }) => story.author === 'own');
        if (findings.length === 0) continue;
        const lane = this.lane(source);
        const cause = stale.get(file);
        lane.carried.set(file, { text: verdict.text, findings });
        lane.verdicts.set(file, { ...verdict, findings, fixed: 0 });
        if (cause) lane.stale.set(file, cause);
      }
    }
  }

  /** A server that checks only the disk cannot be shown the baseline later, so it is asked now. */
  async recordBeforeEdits(scope: Scope, session: Session): Promise<void> {
    const { entry, root } = session.server;
    const files = scope.workspace
      .filesWhere((file) => entry.languageOf(file) !== undefined)
      .filter((file) => scope.assign(file, entry).root === root);
    const isUntouched = (): boolean => !this.baseline.snapshot.written().some((file) => scope.isSource(file));
    if (!isUntouched()) return;
    const { found } = await session.diagnostics(files, scope.remaining);
    await scope.workspace.refresh();
    if (!isUntouched() || scope.gaps.size > 0) return;
    this.rememberOld(entry, found);
  }

  rememberOld(entry: ServerEntry, found: Findings['found']): void {
    this.lane(entry).old.remember(new Map([...found].map(([file, diagnostics]) => [file, findingsOf(diagnostics)])));
  }

  dispose(): Promise<unknown> {
    this.headStart.dispose();
    this.wantedUntil = 0;
    for (const lane of this.lanes) lane.interrupt();
    return Promise.all(this.lanes.map((lane) => lane.old.rest()));
  }

  private async step(scope: Scope): Promise<void> {
    if (scope.workspace !== this.latest.workspace) {
      void this.dispose();
      throw new Incomplete('The baseline was lost, since the folder was replaced or closed.');
    }
    if ([...this.routes].some(([file, route]) => route !== routeKey(scope, file))) this.startOver();
    const isSource = sourcesIn(scope);
    const written = this.latest.written().filter(isSource);
    this.checkedVersion = scope.workspace.version;
    if (written.length === 0) return;

    const latest = this.latest.rolled(isSource);
    const wantsOld = (entry: ServerEntry, file: string): boolean =>
      !this.lanesByKey.get(keyOf(entry))?.old.get(file) && bytesOf(scope.workspace, [file]) <= MAX_COUNTED_BYTES;
    const early = await EarlyCheck.begin(scope, written, wantsOld);
    const [step, net] = await Promise.all([
      this.latest.differenceTo(latest, written),
      this.baseline.snapshot.differenceTo(latest, written),
    ]);
    const serverOf = (file: string): string | undefined => mainEntry(scope, file)?.name;
    const byAuthor: [Author, Change[], Set<string>][] = [];
    for (const [author, changes] of Map.groupBy(step.changes, ({ file }) => this.context.authorOf(file))) {
      byAuthor.push([author, changes, await this.impact.of(scope.workspace, changes, serverOf)]);
    }

    // An edit on top of an edit may undo it, in whole or in part: then fewer files matter than each of them reached.
    const edits = this.edits.updated(latest.version, written, net);
    const mayUndo = byAuthor.some(([, changes, affected]) =>
      changes.some(({ file }) => this.edits.changes.has(file) && (affected.size > 0 || !edits.changes.has(file))),
    );
    const reach = mayUndo ? await this.impact.of(scope.workspace, [...edits.changes.values()], serverOf) : undefined;

    // From here on nothing waits, so that a lane sees the old state or the new one.
    this.latest = latest;
    this.edits = edits;
    this.early = early;
    for (const [author, changes, affected] of byAuthor) {
      for (const { file, after } of changes) {
        this.routes.set(file, routeKey(scope, file));
        if (after !== undefined) this.mark(scope, file, (cause) => (cause.direct = author));
      }
      for (const file of affected) {
        this.dependents.add(file);
        this.mark(scope, file, (cause) => cause.indirect.add(author));
      }
    }
    for (const lane of this.lanes) this.tidy(lane, step.changes, written, reach);
  }

  private tidy(lane: Lane, changes: Change[], written: string[], reach: ReadonlySet<string> | undefined): void {
    const { source, verdicts } = lane;
    for (const { file, before, after } of changes) {
      const moved = before === undefined && verdicts.get(this.edits.origin(file, after ?? '')?.file ?? '');
      if (moved && lane.stale.has(file)) verdicts.set(file, moved);
    }
    for (const { file, after } of changes) if (after === undefined) lane.forget(file);
    // A save changes no text, but a server that reads the disk could not answer before it.
    for (const file of written) if (verdicts.get(file)?.gaps.length) lane.doubted.add(file);
    for (const file of reach ? [...verdicts.keys(), ...lane.stale.keys()] : []) {
      if (!reach?.has(file) && !this.edits.changes.has(file) && !lane.carried.has(file)) lane.forget(file);
    }
    const isItsOwn = (file: string): boolean => typeof source === 'string' || source.languageOf(file) !== undefined;
    if (written.some(isItsOwn) || changes.length > 0) lane.interrupt();
  }

  private mark(scope: Scope, file: string, blame: (cause: Cause) => unknown): void {
    for (const lane of sourcesOf(scope, file).map((source) => this.lane(source))) {
      const cause = lane.stale.get(file) ?? { since: this.latest.version, indirect: new Set() };
      blame(cause);
      lane.stale.set(file, cause);
      lane.provisional.delete(file);
    }
  }

  /** A server was installed, trusted or set up otherwise: what the earlier one said no longer counts. */
  private startOver(): void {
    for (const lane of this.lanes) {
      lane.interrupt();
      for (const file of [...lane.stale.keys(), ...lane.doubted]) lane.forget(file);
    }
    this.lanesByKey.clear();
    this.routes.clear();
    this.latest = this.baseline.snapshot;
    this.edits = new EditsSoFar(this.latest.version);
  }

  private lane(source: ServerEntry | string): Lane {
    const lane = this.lanesByKey.get(keyOf(source)) ?? new Lane(this, source);
    this.lanesByKey.set(keyOf(source), lane);
    return lane;
  }
}

function keyOf(source: ServerEntry | string): string {
  return typeof source === 'string' ? source : `${source.name} ${source.fingerprint}`;
}

function routeKey(scope: Scope, file: string): string {
  return sourcesOf(scope, file).map(keyOf).join('\n');
}

function mainEntry(scope: Scope, file: string): ServerEntry | undefined {
  const route = scope.route(file);
  return route.kind === 'server' && route.entry.diagnostics ? route.entry : undefined;
}

/** Who checks the file: its server, or else the reason that none does, and its linters. */
function sourcesOf(scope: Scope, file: string): (ServerEntry | string)[] {
  const route = scope.route(file);
  const linters = scope.configOf(file).linters(file);
  if (route.kind === 'server') return route.entry.diagnostics ? [route.entry, ...linters] : linters;
  const isExpected = route.kind === 'unusable' ? route.cause !== 'disabled' : hasParser(file);
  return isExpected ? [route.reason, ...linters] : linters;
}
