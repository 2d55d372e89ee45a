import { type CancellationToken, CancellationTokenSource } from 'vscode-jsonrpc';
import type { ServerEntry } from '../config/types';
import { messageOf } from '../platform/report';
import type { Scope } from '../servers/scope';
import { ServerEnded } from '../servers/server';
import type { Session } from '../servers/session';
import { BATCH, firstWithin, type Limit } from './batches';
import type { EarlyCheck } from './early-check';
import type { EditsSoFar } from './edits-so-far';
import { type Evidence, explainedBy } from './evidence';
import { errorsAmong, type Finding, type FindingsIn } from './finding';
import { addFixes } from './fixes';
import type { Impact } from './impact/impact';
import { OldFindings } from './old-findings';
import type { Parsers } from './parsers';
import { Round } from './round';
import { syntaxFindings } from './syntax';
import { type Cause, compare, type Introduced, type Verdict } from './verdict';

/** In batches. The first verdicts come soon; later rounds are longer, since each may switch the server to old text. */
const ROUNDS = [1, 4, 16];
const UNCOMPARED = 'There are findings, which the diagnostics operation lists, but the old ones are not known.';

/** What a lane needs of the check that it is a part of. */
export interface LaneOwner {
  readonly impact: Impact;
  readonly parsers: Parsers;
  readonly edits: EditsSoFar;
  /** Of the latest edit. */
  readonly early: EarlyCheck | undefined;
  /** Somebody is waiting for all verdicts. */
  readonly isSettling: boolean;
  /** Somebody may still want the result. */
  readonly isWanted: boolean;
  text(file: string): string | undefined;
  worthCounting(files: string[]): string[];
  /** No change has reached it through another file. */
  isApart(file: string): boolean;
  inScope<T>(work: (scope: Scope) => Promise<T>, token: CancellationToken): Promise<T>;
  /** Takes in what was written meanwhile, and interrupts the lanes if there was anything. */
  advance(): Promise<void>;
  progressed(): void;
}

/** One server's part of a check: its verdicts, and the work of keeping them current. Lanes run side by side. */
export class Lane {
  readonly verdicts = new Map<string, Verdict>();
  /** Syntax-only verdicts for changed files that the server has not answered for yet. */
  readonly provisional = new Map<string, Verdict>();
  /** Files whose verdict is missing or out of date. */
  readonly stale = new Map<string, Cause>();
  /** Files whose verdict stands, but is to be made again. */
  readonly doubted = new Set<string>();
  readonly carried = new Map<string, FindingsIn>();
  readonly old: OldFindings;
  private running: Promise<void> | undefined;
  private batch = new CancellationTokenSource();
  private session: Session | undefined;

  /** With a reason in place of an entry, files get a syntax check. */
  constructor(
    private readonly owner: LaneOwner,
    readonly source: ServerEntry | string,
  ) {
    this.old = new OldFindings(owner.impact);
  }

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  /** Its server is starting, or says that it is at work: silence is then no sign of a fault. */
  get isWarmingUp(): boolean {
    return this.isCold || this.old.isStartingServer || (this.session?.server.inbox.progress.size ?? 0) > 0;
  }

  get isBlindToDependents(): boolean {
    return this.session?.server.dialect.blindToDependents ?? false;
  }

  get isCold(): boolean {
    return this.isRunning && (this.session === undefined || this.session.server.end !== undefined);
  }

  /** Resolves when every verdict is current. It never rejects: a failure is a verdict with a gap. */
  run(): Promise<void> {
    if (this.stale.size + this.doubted.size > 0) this.running ??= this.work();
    return this.running ?? Promise.resolve();
  }

  /** What the server is saying may be about text that is gone. */
  interrupt(): void {
    this.batch.cancel();
  }

  forget(file: string): void {
    for (const files of [this.verdicts, this.provisional, this.stale, this.doubted]) files.delete(file);
  }

  /** Checks the syntax of the changed files that are still waiting for the server. */
  async fallBack(): Promise<void> {
    const { edits } = this.owner;
    for (const file of [...this.stale.keys()].filter((each) => edits.changes.has(each))) {
      const verdict = await this.syntaxVerdict(file, [], this.provisional.get(file));
      if (this.stale.has(file) && edits === this.owner.edits) this.provisional.set(file, verdict);
    }
  }

  private async work(): Promise<void> {
    const { owner, source } = this;
    const awaitingFixes = new Set<string>();
    let turn = 0;
    do {
      this.batch = new CancellationTokenSource();
      const { token } = this.batch;
      const waiting = [...new Set([...this.stale.keys(), ...this.doubted])];
      // A hook's word on the edited files does not wait for their dependents. Who wants all is spared a round.
      const edited = waiting.filter((file) => this.stale.get(file)?.direct);
      const areEditedAlone = edited.length > 0 && !owner.isSettling;
      const files = areEditedAlone ? edited : [...new Set([...edited, ...waiting])];
      const attempt = (): Promise<() => void> =>
        typeof source === 'string'
          ? this.withoutServer(files, source)
          : owner.inScope((scope) => this.ask(scope, source, files, turn), token);
      const commit = await attempt()
        .catch((error: unknown) => (error instanceof ServerEnded ? attempt() : Promise.reject(error as Error)))
        .catch((error: unknown) =>
          token.isCancellationRequested ? undefined : this.withoutServer(files, messageOf(error)),
        );
      await owner.advance().catch(() => undefined);
      turn = token.isCancellationRequested || areEditedAlone ? 0 : turn + 1;
      if (token.isCancellationRequested) continue;
      commit?.();
      owner.progressed();
      for (const file of files) awaitingFixes.add(file);
      if (this.stale.size + this.doubted.size === 0) await this.addFixes(awaitingFixes);
    } while (this.stale.size + this.doubted.size > 0 && owner.isWanted);
    this.running = undefined;
    owner.progressed();
  }

  /** Checks some of the files that share a root with the first. Nothing counts until the result is called. */
  private async ask(scope: Scope, entry: ServerEntry, waiting: string[], turn: number): Promise<() => void> {
    const { owner } = this;
    const { edits, early } = owner;
    const [first = ''] = waiting;
    const route = entry.diagnosticsOnly ? undefined : scope.route(first);
    const assignment = scope.assign(first, entry, route?.kind === 'server' ? route.caveats : []);
    const here = waiting.filter((file) => scope.assign(file, entry).root === assignment.root);
    const round = new Round({
      ...{ scope, assignment, first, edits, early, known: this.old },
      areApart: here.every((file) => owner.isApart(file)),
      onProgress: () => owner.progressed(),
      onSession: (session) => {
        if (this.session?.server !== session.server) owner.progressed();
        this.session = session;
      },
    });
    if (turn === 0) await round.count(owner.worthCounting(here.filter((file) => !round.oldOf(file))));
    const { checksDiskOnly, dependsOnOrder } = (await round.session()).server.dialect;
    const files = checksDiskOnly ? here : firstWithin(scope.workspace, here, this.limitOf(turn));
    const texts = new Map(files.map((file) => [file, owner.text(file) ?? '']));
    await round.ask(files);

    const isExplained = dependsOnOrder ? explainedBy(edits.changes.values()) : () => true;
    const judge = (file: string): Promise<Verdict> =>
      this.judge(scope, round, file, texts.get(file) ?? '', isExplained);
    const verdicts = new Map<string, Verdict>();
    for (const file of files) verdicts.set(file, await judge(file));
    const surprising = [...verdicts].flatMap(([file, { text, findings, depth }]) => {
      const told = new Set(this.verdicts.get(file)?.findings.map(({ story }) => story));
      const isSurprise = (finding: Introduced): boolean => !told.has(finding.story) && !isExplained(text, finding);
      return depth === 'server' && edits.changes.size > 0 && findings.some(isSurprise) ? [file] : [];
    });
    if (surprising.length > 0) await round.askAlike(surprising);
    for (const file of surprising) verdicts.set(file, await judge(file));

    // While the server makes headway, the files that it had no time for get another turn.
    const answered = [...verdicts].filter(([, { depth }]) => depth === 'server');
    const isSure = scope.gaps.size === 0;
    return () => {
      if (isSure) this.old.remember(round.old);
      this.commit(answered.length > 0 ? new Map(answered) : verdicts);
    };
  }

  private async judge(scope: Scope, round: Round, file: string, text: string, isExplained: Evidence): Promise<Verdict> {
    const [findings, before] = [round.now.get(file), round.oldOf(file)];
    if (!findings || (findings.length > 0 && !before)) {
      const caveat = (findings ? round.oldCaveat : round.caveat) ?? 'The server did not answer.';
      return this.syntaxVerdict(file, [...scope.gaps, findings ? `${UNCOMPARED} ${caveat}` : caveat]);
    }
    const old = before && { text: this.owner.edits.origin(file, text)?.text ?? '', findings: before };
    const { gone, ...verdict } = this.compare(file, { text, findings }, old);
    const isCounted = gone.every((finding) => isExplained(old?.text ?? '', finding));
    return { ...verdict, fixed: isCounted ? verdict.fixed : undefined, gaps: [...scope.gaps], depth: 'server' };
  }

  private limitOf(turn: number): Limit {
    const { edits, isSettling } = this.owner;
    const batches = ROUNDS[Math.min(turn + Number(isSettling), ROUNDS.length - 1)] ?? 1;
    // Each round may have to show the server the old text of every changed file.
    const scale = Math.max(batches, Math.ceil(edits.changes.size / BATCH.files));
    return { files: BATCH.files * scale, bytes: BATCH.bytes * scale };
  }

  private async withoutServer(files: string[], reason: string): Promise<() => void> {
    const verdicts = new Map<string, Verdict>();
    for (const file of files) verdicts.set(file, await this.syntaxVerdict(file, [reason]));
    return () => this.commit(verdicts);
  }

  private async syntaxVerdict(file: string, gaps: string[], previous?: Verdict): Promise<Verdict> {
    const { edits, parsers } = this.owner;
    const text = this.owner.text(file) ?? '';
    const origin = edits.origin(file, text);
    const isLinter = typeof this.source !== 'string' && this.source.diagnosticsOnly;
    const check = (version: string): Promise<Finding[] | undefined> =>
      syntaxFindings(parsers, file, version).catch(() => undefined);
    // Syntax does not depend on other files.
    const isChecked = !isLinter && (edits.changes.has(file) || this.carried.has(file));
    const findings = isChecked ? await check(text) : undefined;
    const before = findings && origin ? await check(origin.text) : [];
    if (!findings || !before) return { text, findings: [], fixed: undefined, gaps, depth: 'none' };
    const old = { text: origin?.text ?? '', findings: before };
    return { ...this.compare(file, { text, findings }, old, previous), gaps, depth: 'syntax' };
  }

  private compare(file: string, now: FindingsIn, old?: FindingsIn, previous?: Verdict): ReturnType<typeof compare> {
    const oldPath = this.owner.edits.origin(file, now.text)?.file ?? file;
    return compare({
      // Without its old text, none of a file's findings can be called new.
      now: this.owner.edits.unknown.has(file) ? { ...now, findings: [] } : now,
      old,
      carried: this.carried.get(oldPath),
      previous: previous ?? this.verdicts.get(file),
      cause: this.stale.get(file),
    });
  }

  private commit(verdicts: Map<string, Verdict>): void {
    for (const [file, verdict] of verdicts) {
      this.forget(file);
      this.verdicts.set(file, verdict);
    }
  }

  private async addFixes(files: Set<string>): Promise<void> {
    const { source } = this;
    const errors = errorsAmong(
      [...files].flatMap((file) => this.verdicts.get(file)?.findings.map((finding) => ({ file, finding })) ?? []),
    ).filter(({ finding }) => finding.diagnostic && finding.fix === undefined);
    files.clear();
    const file = errors[0]?.file;
    if (file === undefined || typeof source === 'string') return;
    await this.owner
      .inScope(async (scope) => {
        const assignment = scope.assign(file, source);
        const here = errors.filter((error) => scope.assign(error.file, source).root === assignment.root);
        await addFixes(await scope.sessionOf(assignment, file), here);
      }, this.batch.token)
      .catch(() => undefined);
  }
}
