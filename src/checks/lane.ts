import { type CancellationToken, CancellationTokenSource } from 'vscode-jsonrpc';
import type { ServerEntry } from '../config/types';
import { messageOf } from '../platform/report';
import type { Scope } from '../servers/scope';
import { ServerEnded } from '../servers/server';
import type { Session } from '../servers/session';
import type { EditsSoFar } from './edits-so-far';
import { errorsAmong, type Finding, type FindingsIn, findingsOf } from './finding';
import { addFixes } from './fixes';
import type { Impact } from './impact/impact';
import { OldFindings } from './old-findings';
import type { Parsers } from './parsers';
import { syntaxFindings } from './syntax';
import { type Cause, compare, type Verdict } from './verdict';

/** Enough to keep a server busy, and little to lose when an edit cuts a batch short. */
const BATCH = 32;
/** A long silence counts as a stuck server, so large files go in smaller batches. */
const BATCH_BYTES = 256 * 1024;
const UNCOMPARED = 'There are findings, which the diagnostics operation lists, but the old ones are not known.';

/** What a lane needs of the check that it is a part of. */
export interface LaneOwner {
  readonly impact: Impact;
  readonly parsers: Parsers;
  readonly edits: EditsSoFar;
  /** Old findings are wanted for every file, to count the fixed ones. */
  readonly countsFixed: boolean;
  /** Somebody may still want the result. */
  readonly isWanted: boolean;
  text(file: string): string | undefined;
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
    do {
      this.batch = new CancellationTokenSource();
      const { token } = this.batch;
      const waiting = [...new Set([...this.stale.keys(), ...this.doubted])];
      // A hook's word on the edited files does not wait for their dependents. Who wants all is spared a round.
      const edited = waiting.filter((file) => this.stale.get(file)?.direct);
      const files = edited.length > 0 && !owner.countsFixed ? edited : [...new Set([...edited, ...waiting])];
      const attempt = (): Promise<() => void> =>
        typeof source === 'string'
          ? this.withoutServer(files, source)
          : owner.inScope((scope) => this.ask(scope, source, files), token);
      const commit = await attempt()
        .catch((error: unknown) => (error instanceof ServerEnded ? attempt() : Promise.reject(error as Error)))
        .catch((error: unknown) =>
          token.isCancellationRequested ? undefined : this.withoutServer(files, messageOf(error)),
        );
      await owner.advance().catch(() => undefined);
      if (token.isCancellationRequested) continue;
      commit?.();
      owner.progressed();
      for (const file of files) awaitingFixes.add(file);
      if (this.stale.size + this.doubted.size === 0) await this.addFixes(awaitingFixes);
    } while (this.stale.size + this.doubted.size > 0 && owner.isWanted);
    this.running = undefined;
    owner.progressed();
  }

  /** Checks a batch of the files that share a root with the first. Nothing counts until the result is called. */
  private async ask(scope: Scope, entry: ServerEntry, waiting: string[]): Promise<() => void> {
    const { edits, countsFixed } = this.owner;
    const [first = ''] = waiting;
    const route = entry.diagnosticsOnly ? undefined : scope.route(first);
    const assignment = scope.assign(first, entry, route?.kind === 'server' ? route.caveats : []);
    const session = await scope.sessionOf(assignment, first);
    if (this.session?.server !== session.server) this.owner.progressed();
    this.session = session;
    const { checksDiskOnly } = session.server.dialect;
    // Each batch may have to show the server the old text of every changed file.
    const limit = checksDiskOnly ? Infinity : Math.max(BATCH, edits.changes.size);
    const files: string[] = [];
    let room = checksDiskOnly || edits.changes.size > BATCH ? Infinity : BATCH_BYTES;
    for (const file of waiting) {
      if (files.length >= limit || room <= 0) break;
      if (scope.assign(file, entry).root !== assignment.root) continue;
      files.push(file);
      room -= scope.workspace.files().get(file)?.size ?? 0;
    }

    const texts = new Map(files.map((file) => [file, this.owner.text(file) ?? '']));
    const origins = new Map(files.map((file) => [file, edits.origin(file, texts.get(file) ?? '')]));
    const originsOf = (some: string[]): string[] => some.flatMap((file) => origins.get(file)?.file ?? []);
    const fetchOld = (paths: string[], needed: string[]): ReturnType<OldFindings['fetch']> =>
      this.old.fetch({ scope, session, edits, files: paths, needed: new Set(needed) });
    // Each switch of text costs the server its work so far. Old before new leaves it ready for fixes and queries.
    const early = countsFixed && edits.changes.size > 0 ? await fetchOld(originsOf(files), []) : undefined;
    const answer = await session.diagnostics(files, entry.requestTimeout);
    for (const caveat of files.flatMap((file) => scope.configOf(file).linterCaveats(file))) scope.gaps.add(caveat);
    if (answer.caveat && files.every((file) => answer.found.has(file))) scope.gaps.add(answer.caveat);
    const now = new Map([...answer.found].map(([file, diagnostics]) => [file, findingsOf(diagnostics)]));
    const needed = originsOf(files.filter((file) => now.get(file)?.length));
    const wanted = countsFixed || checksDiskOnly ? originsOf(files.filter((file) => now.has(file))) : needed;
    const fetched =
      edits.changes.size === 0
        ? { found: now, caveat: undefined }
        : await fetchOld(
            wanted.filter((file) => !early?.found.has(file)),
            needed,
          );
    for (const [file, findings] of early?.found ?? []) fetched.found.set(file, findings);

    const verdicts = new Map<string, Verdict>();
    for (const [file, text] of texts) {
      const [findings, origin] = [now.get(file), origins.get(file)];
      const before = origin ? (this.old.get(origin.file) ?? fetched.found.get(origin.file)) : [];
      if (!findings || (findings.length > 0 && !before)) {
        const caveat = (findings ? fetched.caveat : answer.caveat) ?? `${entry.name} did not answer.`;
        verdicts.set(
          file,
          await this.syntaxVerdict(file, [...scope.gaps, findings ? `${UNCOMPARED} ${caveat}` : caveat]),
        );
        continue;
      }
      const old = before && { text: origin?.text ?? '', findings: before };
      verdicts.set(file, { ...this.compare(file, { text, findings }, old), gaps: [...scope.gaps], depth: 'server' });
    }
    // While the server makes headway, the files that it had no time for get another turn.
    const answered = [...verdicts].filter(([, { depth }]) => depth === 'server');
    const isSure = scope.gaps.size === 0;
    return () => {
      if (isSure) this.old.remember(fetched.found);
      this.commit(answered.length > 0 ? new Map(answered) : verdicts);
    };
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
