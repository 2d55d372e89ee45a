import type { Assignment } from '../servers/routing';
import type { Scope } from '../servers/scope';
import type { Session } from '../servers/session';
import { askInBatches } from './batches';
import type { EarlyCheck } from './early-check';
import type { EditsSoFar } from './edits-so-far';
import { errorsAmong, type Finding, findingsOf, type Located } from './finding';
import { addFixes } from './fixes';
import type { OldFindings } from './old-findings';
import { unchangedFindings } from './stand-ins';

export interface RoundContext {
  scope: Scope;
  assignment: Assignment;
  /** A file to start the server for. */
  first: string;
  edits: EditsSoFar;
  early: EarlyCheck | undefined;
  known: OldFindings;
  /** No change has reached any of its files through another. */
  areApart: boolean;
  onSession(session: Session): void;
  onProgress(): void;
}

/** One turn with a server: the findings of some files now and, where they matter, at the baseline. */
export class Round {
  readonly now = new Map<string, Finding[]>();
  /** By their paths at the baseline. They count only if nothing was written meanwhile. */
  readonly old = new Map<string, Finding[]>();
  /** Why some of `now` are missing. */
  caveat: string | undefined;
  /** Why some of `old` are. */
  oldCaveat: string | undefined;
  /** Those that `count` has left for later. */
  private uncounted: string[] = [];

  constructor(private readonly context: RoundContext) {}

  async session(): Promise<Session> {
    const { scope, assignment, first } = this.context;
    const session = await scope.sessionOf(assignment, first);
    this.context.onSession(session);
    return session;
  }

  /** Undefined if they are not known. A new file had none. */
  oldOf(file: string): Finding[] | undefined {
    const origin = this.context.edits.oldPathOf(file);
    return origin === undefined ? [] : (this.old.get(origin) ?? this.context.known.get(origin));
  }

  /**
   * Wants these files' old findings, whatever they have now. Old before new leaves the server ready for fixes and
   * queries, and may find it still on the old text.
   */
  async count(files: string[]): Promise<void> {
    const { scope, assignment, first, edits, areApart, early } = this.context;
    if (files.length === 0 || edits.changes.size === 0) return;
    const running = scope.services.pool.find(assignment.entry.name, assignment.root)?.server;
    if (early || (areApart && running?.behaviour.standInFor)) {
      this.uncounted = files;
      return;
    }
    const unsynced = await scope.sessionBeforeSync(assignment, first, [...edits.changes.keys()]);
    await this.askOld(unsynced ?? (await this.session()), files, []);
  }

  /** Any other file with no findings now needs no old ones. */
  async ask(files: string[]): Promise<void> {
    const session = await this.session();
    const { scope } = this.context;
    for (const gap of files.flatMap((file) => scope.configOf(file).linterCaveats(file))) scope.gaps.add(gap);
    await this.askAfterEarly(session, files);
    if (this.context.edits.changes.size === 0) {
      for (const [file, findings] of this.now) if (!this.oldOf(file)) this.old.set(file, findings);
      return;
    }
    const isWanted = (file: string): boolean => this.uncounted.includes(file) || Boolean(this.now.get(file)?.length);
    if (this.context.areApart) {
      const open = new Map([...this.now].filter(([file]) => !this.oldOf(file) && isWanted(file)));
      for (const [file, findings] of await unchangedFindings(session, this.context.edits, open))
        this.old.set(file, findings);
    }
    const unknown = [...this.now.keys()].filter((file) => !this.oldOf(file));
    const needed = unknown.filter((file) => this.now.get(file)?.length);
    // After the old text, the server would have to check each file once more to offer a fix.
    if (needed.length > 0) await addFixes(session, errorsAmong(this.likelyNew()));
    await this.askOld(session, session.server.dialect.checksDiskOnly ? unknown : unknown.filter(isWanted), needed);
  }

  /** Asks for both again, in one order, and each time straight after a change has emptied the server's caches. */
  async askAlike(files: string[]): Promise<void> {
    const session = await this.session();
    await this.askOld(session, files, []);
    await this.askNow(session, files);
  }

  private likelyNew(): Located[] {
    return [...this.now].flatMap(([file, findings]) => {
      const old = new Set(this.oldOf(file)?.map(({ message }) => message));
      return findings.filter(({ message }) => !old.has(message)).map((finding) => ({ file, finding }));
    });
  }

  private async askAfterEarly(session: Session, files: string[]): Promise<void> {
    const pending = this.context.early?.take(session.server);
    const begun = files.filter((file) => pending?.files.includes(file));
    const rest = files.filter((file) => !begun.includes(file));
    await this.askNow(session, rest);
    const answer = begun.length > 0 ? await pending?.findings : undefined;
    if (!answer || answer.caveat !== undefined) return this.askNow(session, begun);
    for (const [file, diagnostics] of answer.found)
      if (begun.includes(file)) this.now.set(file, findingsOf(diagnostics));
  }

  private async askNow(session: Session, files: string[]): Promise<void> {
    const { scope } = this.context;
    const { found, caveat, doubt } = await askInBatches(session, files, () => (this.context.onProgress(), true));
    for (const [file, diagnostics] of found) this.now.set(file, findingsOf(diagnostics));
    if (doubt) scope.gaps.add(doubt);
    this.caveat ??= caveat;
  }

  private async askOld(session: Session, files: string[], needed: string[]): Promise<void> {
    const { scope, edits, known } = this.context;
    const pathsOf = (some: string[]): string[] => some.flatMap((file) => edits.oldPathOf(file) ?? []);
    const { found, caveat } = await known.fetch({
      ...{ scope, session, edits, files: pathsOf(files), needed: new Set(pathsOf(needed)) },
      onProgress: () => this.context.onProgress(),
    });
    for (const [file, findings] of found) this.old.set(file, findings);
    this.oldCaveat = caveat ?? this.oldCaveat;
  }
}
