import path from 'node:path';
import type { MessageConnection } from 'vscode-jsonrpc';
import type { Diagnostic, WorkspaceFolder } from 'vscode-languageserver-protocol';
import * as z from 'zod';
import { RecentMap } from '../platform/collections';
import { fileOf, uriOf } from '../workspace/uris';
import { pushedDiagnostics } from './replies';
import { sectionOf } from './settings';

const MAX_PUSHED = 1_000_000;
const MAX_OPEN_ITEMS = 10_000;

const configuration = z.object({ items: z.array(z.object({ section: z.string().nullish() })) });
const registration = z.array(z.object({ id: z.string(), method: z.string() }));
const registrations = z.object({ registrations: registration });
// The misspelling is the protocol's.
const unregistrations = z.object({ unregisterations: registration });
const message = z.object({ message: z.string() });
const progress = z.object({
  token: z.union([z.string(), z.number()]),
  value: z.object({ kind: z.string(), title: z.string().nullish() }),
});

export interface Push {
  diagnostics: Diagnostic[];
  version: number | undefined;
  /** The value of `Inbox.clock` when it came. */
  at: number;
}

export interface InboxListener {
  /** After each message. */
  changed(): void;
  log(text: string): void;
  /** Forgetting some would make answers wrong, so the server must end. */
  overflowed(what: string): void;
}

export function workspaceFolders(root: string): WorkspaceFolder[] {
  return [{ uri: uriOf(root), name: path.basename(root) }];
}

/** Answers what a server asks of us, and remembers what it tells us unasked. */
export class Inbox {
  /** Counts pushes and progress events, so that "since then" needs no wall clock. */
  clock = 0;
  /** The title of each piece of work in progress, by token. */
  readonly progress = new Map<string | number, string>();
  /** When it last reported any progress, by `performance.now`. */
  progressedAt = -Infinity;
  /** Registered methods, by id. */
  readonly registrations = new Map<string, string>();
  /** How long the server last took to publish on a file that was opened. */
  pushDelay: number | undefined;
  pushes = new Map<string, Push>();
  /** Set only while one of our commands runs; at any other time a server's edit is refused. */
  onApplyEdit: ((params: unknown) => void) | undefined;
  /** The clock when work of a title last began, and when that work ended. */
  private readonly work = new RecentMap<string, { began: number; ended?: number }>(100);
  private pushedSinceCount = 0;

  constructor(
    private readonly connection: MessageConnection,
    root: string,
    settings: unknown,
    private readonly listener: InboxListener,
  ) {
    const log = (params: z.infer<typeof message>): null => (listener.log(params.message), null);
    this.answer('workspace/configuration', configuration, ({ items }) =>
      items.map(({ section }) => sectionOf(settings, section)),
    );
    this.answer('workspace/workspaceFolders', z.unknown(), () => workspaceFolders(root));
    this.answer('client/registerCapability', registrations, (params) => {
      for (const { id, method } of params.registrations) this.registrations.set(id, method);
      if (this.registrations.size > MAX_OPEN_ITEMS) listener.overflowed(`${MAX_OPEN_ITEMS} registrations`);
    });
    this.answer('client/unregisterCapability', unregistrations, (params) => {
      for (const { id } of params.unregisterations) this.registrations.delete(id);
    });
    this.answer('window/workDoneProgress/create', z.unknown(), () => null);
    this.answer('workspace/diagnostic/refresh', z.unknown(), () => null);
    this.answer('window/showMessageRequest', message, log);
    this.answer('workspace/applyEdit', z.unknown(), (params) => {
      this.onApplyEdit?.(params);
      return this.onApplyEdit ? { applied: true } : { applied: false, failureReason: 'No edit was asked for.' };
    });
    this.listen('window/logMessage', message, log);
    this.listen('window/showMessage', message, log);
    this.listen('$/progress', progress, ({ token, value }) => this.noteProgress(token, value.kind, value.title ?? ''));
    this.listen('textDocument/publishDiagnostics', pushedDiagnostics, ({ uri, version, diagnostics }) => {
      const file = fileOf(uri);
      if (file !== undefined) this.pushes.set(file, { diagnostics, version: version ?? undefined, at: ++this.clock });
      this.limitPushes(diagnostics.length);
    });
  }

  /** Whether work of this title began after the clock stood at `since`, and has ended. */
  hasFinished(title: string | RegExp, since: number = 0): boolean {
    return [...this.work.all()].some(
      ([name, { began, ended }]) =>
        (typeof title === 'string' ? name === title : title.test(name)) && began > since && ended !== undefined,
    );
  }

  /** A notification of another shape is dropped. */
  listen<T>(method: string, shape: z.ZodType<T>, handle: (params: T) => void): void {
    this.connection.onNotification(method, (params: unknown) => {
      const parsed = shape.safeParse(params);
      if (parsed.success) handle(parsed.data);
      this.listener.changed();
    });
  }

  answer<T>(method: string, shape: z.ZodType<T>, handle: (params: T) => unknown): void {
    this.connection.onRequest(method, (params: unknown) => {
      const result = handle(shape.parse(params)) ?? null;
      this.listener.changed();
      return result;
    });
  }

  /** A file counts as one finding. They are counted now and then, since that takes a pass over all. */
  private limitPushes(added: number): void {
    if ((this.pushedSinceCount += added + 1) < MAX_PUSHED / 10) return;
    this.pushedSinceCount = 0;
    const kept = [...this.pushes.values()].reduce((sum, { diagnostics }) => sum + diagnostics.length + 1, 0);
    if (kept > MAX_PUSHED) this.listener.overflowed(`${MAX_PUSHED} findings`);
  }

  private noteProgress(token: string | number, kind: string, title: string): void {
    this.progressedAt = performance.now();
    if (this.progress.size > MAX_OPEN_ITEMS) this.listener.overflowed(`${MAX_OPEN_ITEMS} unfinished pieces of work`);
    if (kind === 'begin') {
      this.progress.set(token, title);
      this.work.set(title, { began: ++this.clock });
    } else if (kind === 'end') {
      const work = this.work.get(this.progress.get(token) ?? '');
      this.progress.delete(token);
      if (work) work.ended = ++this.clock;
    }
  }
}
