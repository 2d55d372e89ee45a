import { CancellationToken } from 'vscode-jsonrpc';
import { baselineAt } from '../checks/baseline';
import type { CheckReport, Checks } from '../checks/checks';
import type { Tracker } from '../checks/tracker';
import { Incomplete, messageOf } from '../platform/report';
import { Scope, type ScopeRequest } from '../servers/scope';
import type { Services } from '../servers/services';
import { type Answer, MAX_ANSWER, render } from '../tools/render';
import type { Client } from './client';

/** The most that a hook's text can take, its first line's reasons included. */
const MAX_NOTICE = 6500;

/** What "this task" means to one client: since it connected, since the latest prompt, or since HEAD. */
export class Task {
  private readonly trackers = new Map<string, Promise<Tracker | Incomplete>>();

  constructor(
    private readonly services: Services,
    private readonly checks: Checks,
    private readonly client: Client,
  ) {
    client.greeted.event(() => client.hello?.client === 'mcp' && this.begin(client.folders()));
    client.windowChanged.event(() => this.begin(client.window?.folders ?? []));
    client.closed.event(() => {
      for (const tracker of this.trackers.values())
        void tracker.then((each) => each instanceof Error || each.dispose());
    });
  }

  async begun(): Promise<void> {
    await Promise.all(this.trackers.values());
  }

  /** The `checkEdits` operation. */
  async check(scope: Scope): Promise<CheckReport> {
    const { hello, window } = this.client;
    if (!window && hello?.client !== 'mcp') return this.checks.checkOnce(scope, await baselineAt(scope, 'HEAD'));
    const trackers: Tracker[] = [];
    for (const folder of [scope.folder, ...(scope.request.otherFolders ?? [])]) {
      const prompted = window && this.checks.latestTask(this.services.workspaces.at(folder));
      const tracker = prompted ?? (await this.trackers.get(folder));
      if (!tracker)
        throw new Incomplete(`There is no baseline for ${folder}. "sextant check" there compares with HEAD.`);
      if (tracker instanceof Error) throw tracker;
      if (!prompted && hello?.resumed) {
        scope.gaps.add('The engine restarted and lost the baseline, so errors from before that count as old.');
      }
      trackers.push(tracker);
    }
    return this.checks.check(scope, trackers);
  }

  /** Adds a verdict on an earlier edit to the answer that an agent is about to get, if there is room. */
  async withLateVerdict(request: ScopeRequest, answer: Answer): Promise<Answer> {
    if (answer.status === 'unavailable') return answer;
    const conversation = this.checks.querying(this.services.workspaces.at(request.folder));
    if (!conversation || answer.text.length > MAX_ANSWER - MAX_NOTICE) return answer;
    return Scope.with(this.services, request, async (scope) => {
      const report = await conversation.lateNews(scope);
      const late = report && render(report, scope);
      return late ? { ...answer, text: `${answer.text}\n\n${late.text}` } : answer;
    }).catch(() => answer);
  }

  /** The agent has its answer, which shows these files, and will think for a while. */
  async rest(folder: string, files: string[]): Promise<void> {
    const tracker = await this.trackers.get(folder);
    if (tracker instanceof Error || !tracker) return;
    (this.checks.latestTask(tracker.baseline.snapshot.workspace) ?? tracker).headStart.whenIdle(files);
  }

  private begin(folders: string[]): void {
    const { caller, window } = this.client;
    for (const folder of folders.filter((each) => !this.trackers.has(each))) {
      const tracker = Scope.with(this.services, { folder, caller, token: CancellationToken.None }, async (scope) =>
        this.checks.track(
          scope,
          await this.checks.baseline(scope, window ? "the window's opening" : 'this connection'),
        ),
      );
      this.trackers.set(
        folder,
        tracker.catch((error: unknown) => new Incomplete(`There is no baseline: ${messageOf(error)}`)),
      );
    }
  }
}
