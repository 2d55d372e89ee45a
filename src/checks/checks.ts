import path from 'node:path';
import { Emitter } from 'vscode-jsonrpc';
import { RecentMap } from '../platform/collections';
import { bundled } from '../platform/locations';
import { canonical, isInside } from '../platform/paths';
import type { Report, Row } from '../platform/report';
import { Gate } from '../platform/waiting';
import type { Scope } from '../servers/scope';
import type { Services } from '../servers/services';
import { mainCheckoutOf } from '../workspace/checkouts';
import type { Workspace } from '../workspace/workspace';
import { Authors } from './authors';
import { type Baseline, sourcesIn } from './baseline';
import { Conversation } from './conversation';
import { rowsOf } from './finding';
import type { HookEvent } from './hook-event';
import { Impact } from './impact/impact';
import { reportOf } from './outcome';
import { Parsers } from './parsers';
import { Snapshot } from './snapshot';
import { Tracker } from './tracker';
import { warmUp } from './warm-up';

const MAX_CONVERSATIONS = 16;

export type CheckReport = Report & { newErrors: number };

/** What edit checks remember of one folder, for as long as its workspace is open. */
interface Folder {
  authors: Authors;
  /** The latest to be prompted comes last. */
  conversations: Map<string, Conversation>;
  /** The next baseline is rolled on from this one. */
  snapshot: Snapshot | undefined;
  lastHookAt: number | undefined;
  /** Held while a conversation gets its baseline. */
  gate: Gate;
}

/** The engine's edit checks: baselines, the conversations that hooks tell of, and the checks that tools ask for. */
export class Checks {
  /** Fires with a folder whose agents' open errors may have changed. */
  readonly changed = new Emitter<string>();
  readonly parsers = new Parsers(bundled('vendor', 'tree-sitter'));
  private readonly impact = new Impact(this.parsers);
  private readonly folders = new WeakMap<Workspace, Folder>();
  /** The folder that each conversation was last heard from. */
  private readonly homes = new RecentMap<string, string>(1000);
  /** Those that may have a second server running. */
  private readonly live = new Set<Tracker>();

  constructor(private readonly services: Services) {}

  /** The workspace as it is now. Headlines name it by the occasion and its time. */
  async baseline(scope: Scope, occasion: string): Promise<Baseline> {
    const folder = this.folderOf(scope);
    const { snapshot: earlier } = folder;
    const isSource = sourcesIn(scope);
    const rolled = earlier?.covers(isSource) ? earlier.rolled(isSource) : undefined;
    folder.snapshot =
      rolled && !rolled.isHeavy
        ? rolled
        : await Snapshot.take(scope.workspace, scope.request.caller.environment, isSource);
    return { label: `${occasion} at ${new Date().toTimeString().slice(0, 8)}`, snapshot: folder.snapshot };
  }

  /** A check against the baseline, which does no work until it is asked. Its owner disposes of it. */
  track(scope: Scope, baseline: Baseline, conversation?: string): Tracker {
    const { authors } = this.folderOf(scope);
    const { services, impact, parsers, live } = this;
    const { folder } = scope;
    const tracker: Tracker = new Tracker(
      {
        services,
        impact,
        parsers,
        caller: scope.request.caller,
        authorOf: (file) => (conversation === undefined ? 'own' : authors.authorOf(conversation, file)),
        onProgress: () => {
          if (conversation !== undefined) this.changed.fire(folder);
        },
        onRunning: (isRunning) => (isRunning ? live.add(tracker) : live.delete(tracker)),
      },
      baseline,
    );
    return tracker;
  }

  /** All that is open against the trackers' baselines. Why that may not be all goes into the scope's gaps. */
  async check(
    scope: Scope,
    trackers: Tracker[],
    silence: number = scope.config.options.checkTimeout,
  ): Promise<CheckReport> {
    await Promise.all(trackers.map((tracker) => tracker.settle(silence, scope.remaining)));
    return reportOf(scope, trackers);
  }

  /** One check, with nothing kept for the next. Asking again would start over, so it waits as long as a call may. */
  async checkOnce(scope: Scope, baseline: Baseline): Promise<CheckReport> {
    const tracker = this.track(scope, baseline);
    try {
      return await this.check(scope, [tracker], scope.remaining);
    } finally {
      void tracker.dispose();
    }
  }

  /** Makes an edit and checks what it alone introduced. The edit has reached the disk or the buffers when it resolves. */
  async checkEdit<T>(scope: Scope, edit: () => Promise<T>): Promise<{ result: T; check: CheckReport }> {
    await scope.workspace.refresh();
    const tracker = this.track(scope, await this.baseline(scope, 'the start of this edit'));
    try {
      const diskOnly = this.services.pool.in(scope.folder).filter(({ server }) => server?.dialect.checksDiskOnly);
      await Promise.allSettled(
        diskOnly.map(async ({ context }) => tracker.recordBeforeEdits(scope, await scope.session(context.file))),
      );
      const result = await edit();
      return { result, check: await this.check(scope, [tracker]) };
    } finally {
      void tracker.dispose();
    }
  }

  /** The check of the folder's latest prompt, if a hook has told of one. */
  latestTask(workspace: Workspace): Tracker | undefined {
    return [...(this.folders.get(workspace)?.conversations.values() ?? [])].at(-1)?.tracker;
  }

  /** The conversation's folder. An agent that changes into one of its subfolders has not moved. */
  homeOf(conversation: string, current: string): string {
    const home = this.homes.get(conversation);
    const hasStayed = home !== undefined && isInside(home, current) && !mainCheckoutOf(current);
    return this.homes.set(conversation, hasStayed ? home : current);
  }

  /** What to tell the model after a hook's event, if anything. */
  async hear(scope: Scope, event: HookEvent, cwd: string): Promise<Report | undefined> {
    const folder = this.folderOf(scope);
    folder.lastHookAt = Date.now();
    try {
      if (scope.config.options.editChecks === 'off' || scope.config.exclusion(scope.folder)) return undefined;
      const conversation = await folder.gate.alone(() => this.conversationOf(scope, folder, event));
      const report = await conversation.hear(scope, event, cwd);
      const read = event.kind === 'beforeTool' ? event.call.read : undefined;
      if (event.kind !== 'stop')
        conversation.tracker.headStart.whenIdle(read ? [canonical(path.resolve(cwd, read))] : []);
      return report;
    } finally {
      this.changed.fire(scope.folder);
    }
  }

  /** The conversation that an `lsp` call comes from, if hooks leave no doubt. */
  querying(workspace: Workspace): Conversation | undefined {
    const candidates = [...(this.folders.get(workspace)?.conversations.values() ?? [])].filter(
      (each) => each.isQuerying,
    );
    return candidates.length === 1 ? candidates[0] : undefined;
  }

  agentState(workspace: Workspace): { openErrors: Row[]; lastHookAt?: number } {
    const folder = this.folders.get(workspace);
    const conversations = [...(folder?.conversations.values() ?? [])];
    return { openErrors: rowsOf(conversations.flatMap((each) => each.openErrors())), lastHookAt: folder?.lastHookAt };
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.live].map((tracker) => tracker.dispose()));
  }

  private async conversationOf(scope: Scope, folder: Folder, event: HookEvent): Promise<Conversation> {
    const { conversations, authors } = folder;
    const id = event.conversation;
    let conversation = conversations.get(id);
    const isPrompt = event.kind === 'prompt' && !conversation?.isOurReason(event.text);
    if (conversation && !isPrompt) return conversation;

    const tracker = this.track(scope, await this.baseline(scope, isPrompt ? 'the prompt' : 'the first hook'), id);
    const missedEdit = event.kind === 'afterTool' && event.call.files.length > 0;
    if (conversation) await conversation.beginTurn(tracker);
    else conversation = new Conversation(id, tracker, authors, missedEdit);
    conversations.delete(id);
    conversations.set(id, conversation);
    for (const [oldest, { tracker }] of conversations) {
      if (conversations.size <= MAX_CONVERSATIONS) break;
      conversations.delete(oldest);
      void tracker.dispose();
    }
    if (isPrompt) warmUp(conversation.tracker);
    return conversation;
  }

  private folderOf({ workspace }: Scope): Folder {
    const folder = this.folders.get(workspace) ?? {
      authors: new Authors(workspace),
      conversations: new Map(),
      snapshot: undefined,
      lastHookAt: undefined,
      gate: new Gate(),
    };
    this.folders.set(workspace, folder);
    return folder;
  }
}
