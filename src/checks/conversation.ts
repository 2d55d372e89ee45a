import path from 'node:path';
import { canonical } from '../platform/paths';
import { plural, type Report, type Row } from '../platform/report';
import { EXPIRED, within } from '../platform/waiting';
import type { Scope } from '../servers/scope';
import type { Authors } from './authors';
import type { EditsSoFar } from './edits-so-far';
import { type Located, rowsOf, tally } from './finding';
import type { HookEvent, ToolCall } from './hook-event';
import { gapsOf, openFindings } from './outcome';
import type { Tracker } from './tracker';
import type { Introduced } from './verdict';

/** How long an agent is held up for a verdict after a tool call. */
const HOOK_WAIT_MS = 300;
const MAX_CHARACTERS = 4000;
const HAND_BACK = 'Sextant: your edits left';
const ADVICE = 'If more steps of the change are to come, this may be expected.';

/** Unasked text is kept short: it takes the model's attention, and some hosts add it to a tool's own result. */
function briefly(findings: Located[], notes: string[] = []): { rows: Row[]; body: string } {
  let room = MAX_CHARACTERS;
  const rows = rowsOf(findings).filter(({ file, text }) => (room -= file.length + text.length) > 0);
  const left = findings.length - rows.length;
  const more = left > 0 ? [`${left} more: the lsp tool's checkEdits operation, or "sextant check", lists all.`] : [];
  return { rows, body: [...more, ...notes].join('\n') };
}

/** One agent conversation in one folder: its task's check, and what it has been told. */
export class Conversation {
  /** It is in a call of our `lsp` tool, which is given no conversation's id. */
  isQuerying = false;
  /** Its reason for going on was handed back in this turn. */
  private hasHandedBack = false;
  /** The workspace's version when its latest tool call began. */
  private callVersion = 0;
  /** When a hook last found a change. */
  private lastEdit: { edits: EditsSoFar; at: number } | undefined;

  constructor(
    readonly id: string,
    public tracker: Tracker,
    private readonly authors: Authors,
    /** Its baseline was taken only after an edit, and it has not been told so. */
    private missedEdit: boolean,
  ) {}

  /** Copilot CLI gives a reason that we handed back to the prompt hook, as if the user had typed it. */
  isOurReason(prompt: string): boolean {
    return this.hasHandedBack && prompt.includes(HAND_BACK);
  }

  /** Moves on to the next task's check, unless edits of the last task have not been checked yet. */
  async beginTurn(next: Tracker): Promise<void> {
    const earlier = this.tracker;
    this.hasHandedBack = false;
    await earlier.advance();
    this.authors.endTurn(this.id);
    const isUnchecked = earlier.lanes.some(({ stale }) =>
      [...stale.values()].some(({ direct, indirect }) => direct === 'own' || indirect.has('own')),
    );
    if (isUnchecked) return void earlier.run();
    next.inherit(earlier);
    this.tracker = next;
    void earlier.dispose();
  }

  /** What to tell the model, if anything. Gaps in it are added to the scope's. */
  async hear(scope: Scope, event: HookEvent, cwd: string): Promise<Report | undefined> {
    const named = ({ files }: ToolCall): string[] => files.map((file) => canonical(path.resolve(cwd, file)));
    this.isQuerying = event.kind === 'beforeTool' && event.call.isQuery === true;
    switch (event.kind) {
      case 'beforeTool':
        if (event.call.mayWrite) this.authors.begin(this.id, event.call.id, named(event.call));
        this.callVersion = scope.workspace.version;
        return this.news(scope, await this.catchUp());
      case 'afterTool': {
        if (event.call.mayWrite) this.authors.end(this.id, event.call.id, named(event.call));
        const isCurrent = await this.catchUp();
        return event.awaited ? this.news(scope, isCurrent) : undefined;
      }
      case 'stop':
        return this.endTurn(scope);
      default:
        return undefined;
    }
  }

  /** A verdict that has come in since the last hook. */
  async lateNews(scope: Scope): Promise<Report | undefined> {
    return this.news(scope, await this.catchUp());
  }

  /** The findings that have not been told yet, which from now on have been. */
  private news(scope: Scope, isCurrent: boolean): Report | undefined {
    // A hook that has given up waiting tells nobody.
    if (scope.token.isCancellationRequested) return undefined;
    if (this.missedEdit) {
      this.missedEdit = false;
      scope.gaps.add('Sextant has no baseline from before this edit, so it was not checked. Later edits will be.');
      return { kind: 'found', headline: 'Sextant did not hold up or change the edit.', rows: [] };
    }
    if (!isCurrent) return undefined;
    const untold = openFindings(this.tracker, scope.config.options.severity).filter(
      ({ finding: { story } }) => !story.told && story.author !== 'other',
    );
    if (untold.length === 0) return undefined;
    for (const { finding } of untold) finding.story.told = true;
    for (const gap of gapsOf(scope, this.tracker)) scope.gaps.add(gap);

    const own = untold.filter(({ finding }) => finding.story.author === 'own');
    const rest = untold.filter(({ finding }) => finding.story.author !== 'own');
    const meanwhile = `Files changed meanwhile, perhaps not by you, which brought ${tally(rest, 'new ')}: ${scope.list([...new Set(rest.map(({ file }) => file))])}.`;
    if (own.length === 0) return { kind: 'found', headline: `Sextant: ${meanwhile}`, rows: [] };

    const late = own.filter(({ finding }) => finding.story.since <= this.callVersion).length;
    const edit = late === own.length ? 'an earlier edit' : 'the edit';
    const share = late > 0 && late < own.length ? ` (${late} from an earlier edit)` : '';
    return {
      kind: 'found',
      headline: `Sextant: ${edit} was applied, and introduced ${tally(own, 'new ')}${share}. ${ADVICE}`,
      ...briefly(own, rest.length > 0 ? [meanwhile] : []),
    };
  }

  /** The errors that it introduced and that are known to be open. */
  openErrors(): Located<Introduced>[] {
    return openFindings(this.tracker, 'error').filter(({ finding }) => finding.story.author === 'own');
  }

  /** Waits a moment for the verdict on what has been written. False if not even its extent is known by then. */
  private async catchUp(): Promise<boolean> {
    const { tracker } = this;
    const start = performance.now();
    const advanced = tracker.advance();
    const done = advanced.then(() => tracker.run());
    done.catch(() => undefined);
    if ((await within(HOOK_WAIT_MS, advanced)) === EXPIRED) return false;
    if (tracker.edits !== this.lastEdit?.edits) this.lastEdit = { edits: tracker.edits, at: start };
    // One edit holds the agent up once: later hooks wait only for what is left of that moment.
    const wait = this.lastEdit.at + HOOK_WAIT_MS - performance.now();
    if (!tracker.lanes.some((lane) => lane.isRunning)) return true;
    if (wait > 0 && (await within(wait, done)) !== EXPIRED) return true;
    for (const lane of tracker.lanes) if (lane.isCold) await lane.fallBack();
    return true;
  }

  private async endTurn(scope: Scope): Promise<Report | undefined> {
    const { tracker } = this;
    const { editChecks, checkTimeout } = scope.config.options;
    const mayHandBack = editChecks === 'handBack' && !this.hasHandedBack;
    const done = tracker.advance().then(() => (tracker.doubt(), tracker.run()));
    if ((await within(mayHandBack ? checkTimeout : 0, done)) === EXPIRED && mayHandBack) {
      for (const lane of tracker.lanes) await lane.fallBack();
    }
    const open = this.openErrors();
    if (!mayHandBack || open.every(({ finding }) => finding.story.handedBack)) {
      this.authors.endTurn(this.id);
      return undefined;
    }
    this.hasHandedBack = true;
    for (const { finding } of open) Object.assign(finding.story, { told: true, handedBack: true });
    for (const gap of gapsOf(scope, tracker)) scope.gaps.add(gap);
    const advice = `Fix ${open.length === 1 ? 'it' : 'them'}, or tell the user why not.`;
    const files = plural(new Set(open.map(({ file }) => file)).size, 'file');
    return {
      kind: 'found',
      headline: `${HAND_BACK} ${plural(open.length, 'new error')} open in ${files}. ${advice}`,
      ...briefly(open),
    };
  }
}
