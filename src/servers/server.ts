import { CancellationToken, CancellationTokenSource, ConnectionError, ErrorCodes, ResponseError } from 'vscode-jsonrpc';
import { LSPErrorCodes, type InitializeResult, type ServerCapabilities } from 'vscode-languageserver-protocol';
import * as z from 'zod';
import type { ServerEntry } from '../config/types';
import { RecentMap } from '../platform/collections';
import { VERSION } from '../platform/locations';
import { Incomplete, messageOf, Unavailable } from '../platform/report';
import { after, EXPIRED, Gate, within } from '../platform/waiting';
import type { Source } from '../workspace/texts';
import { uriOf } from '../workspace/uris';
import type { Workspace } from '../workspace/workspace';
import { offers } from './capabilities';
import type { Behaviour, Dialect, LaunchContext } from './dialect';
import { Documents } from './documents';
import { Inbox, workspaceFolders } from './inbox';
import { planFor, type Plan } from './launch';
import type { Log } from './log';
import type { OutlineSymbol } from './outline';
import type { RawLocation } from './replies';
import { openTransport, type Transport } from './transport';

const TIMEOUTS_BEFORE_CRASH = 3;
const MAX_UNSENT = 20_000;
const MAX_KEPT_LOCATIONS = 10_000;
const RETRY_CODES: number[] = [LSPErrorCodes.ContentModified, LSPErrorCodes.ServerCancelled];
const initializeResult = z.looseObject({ capabilities: z.looseObject({}) });

/** The server ended while a call needed it. A read may be tried again on its successor. */
export class ServerEnded extends Unavailable {}

export interface ServerListener {
  /** It began or finished starting or indexing. */
  stateChanged(): void;
  /** It ended without being asked to. */
  failed(reason: string): void;
}

/** One language server process, from its start to its end. It is never restarted: the pool makes a new one. */
export class Server {
  readonly entry: ServerEntry;
  readonly root: string;
  readonly workspace: Workspace;
  readonly plan: Plan;
  readonly inbox: Inbox;
  readonly documents: Documents;
  readonly behaviour: Behaviour;
  /** Held alone while the server is shown text that is not the real one. */
  readonly gate = new Gate();
  readonly outlines = new WeakMap<Source, OutlineSymbol[]>();
  /** The last long lists of locations, for an answer's later pages. */
  readonly longReplies = new RecentMap<string, RawLocation[]>(MAX_KEPT_LOCATIONS, ({ length }) => length);
  readonly initialized: Promise<InitializeResult>;
  capabilities: ServerCapabilities | undefined;
  /** When it had read its first file, by `performance.now`. */
  firstReadAt: number | undefined;
  /** Why it ended. */
  end: string | undefined;
  private readonly transport: Transport;
  private readonly waiters = new Set<() => void>();
  private wasBusy = false;
  private timeouts = 0;
  private lastTimeoutAt = -Infinity;
  private unsent = 0;

  constructor(
    readonly dialect: Dialect,
    readonly context: LaunchContext,
    readonly log: Log,
    private readonly listener: ServerListener,
  ) {
    ({ entry: this.entry, root: this.root, workspace: this.workspace } = context);
    this.plan = planFor(dialect, context);
    log.add(`Starting ${this.entry.commandLine} in ${this.root}${this.plan.detail ? ` (${this.plan.detail})` : ''}`);
    this.transport = openTransport(this.plan.command, this.entry.conceal, log, (cause) => this.fail(cause));
    this.inbox = new Inbox(this.transport.connection, this.root, this.plan.settings, {
      changed: () => this.wake(),
      overflowed: (what) => this.fail(`sent more than ${what}`),
      log: (text) => {
        log.add(text);
        this.behaviour.onLog?.(text);
      },
    });
    this.documents = new Documents(
      this.workspace.texts,
      (file) => this.entry.languageOf(file) ?? this.entry.languageOf(context.file) ?? 'plaintext',
      (method, params) => this.notify(method, params),
      dialect.maxOpenDocuments,
    );
    try {
      this.behaviour = dialect.attach?.(this) ?? {};
    } catch (error) {
      this.markEnded(`${this.entry.name} could not be set up`);
      this.transport.kill();
      throw error;
    }
    this.transport.connection.listen();
    this.initialized = this.initialize();
    this.initialized.catch(() => undefined);
  }

  get pid(): number | undefined {
    return this.transport.pid;
  }

  supports(method: string): boolean {
    return offers(this.capabilities ?? {}, method) || [...this.inbox.registrations.values()].includes(method);
  }

  notify(method: string, params: object): void {
    if (++this.unsent > MAX_UNSENT) this.fail('stopped reading its input');
    const sent = (): number => this.unsent--;
    this.send(() => this.transport.connection.sendNotification(method, params)).then(sent, sent);
  }

  /** Opens a file whose text may differ from what the server has read of it. */
  openChanged(file: string): void {
    const mayHaveRead = this.dialect.takesOpeningForNoChange && this.workspace.texts.source(file) !== undefined;
    if (this.documents.open(file) && mayHaveRead) this.documents.insist(file);
  }

  /** Resolves once the condition holds. It is tested now, and after each message from the server. */
  until(condition: () => boolean, token: CancellationToken): Promise<void> {
    return new Promise((resolve, reject) => {
      const test = (): void => {
        if (this.end !== undefined) reject(new ServerEnded(this.end));
        else if (condition()) resolve();
        else if (token.isCancellationRequested) reject(new Incomplete(`${this.entry.name} did not answer in time.`));
        else return;
        this.waiters.delete(test);
        subscription.dispose();
      };
      const subscription = token.onCancellationRequested(test);
      this.waiters.add(test);
      test();
    });
  }

  async request(method: string, params: object, token: CancellationToken, timeout: number): Promise<unknown> {
    const { name } = this.entry;
    const cancellation = new CancellationTokenSource();
    const startedAt = performance.now();
    let timedOut = false;
    const timer = after(timeout, () => ((timedOut = true), cancellation.cancel()));
    const subscription = token.onCancellationRequested(() => cancellation.cancel());
    if (token.isCancellationRequested) cancellation.cancel();
    try {
      for (let attempt = 0; ; attempt++) {
        const outcome = await this.exchange(method, params, cancellation.token);
        this.timeouts = 0;
        if (!('error' in outcome)) {
          if (!isEmpty(outcome.result) || !this.behaviour.isReloading?.()) return outcome.result;
          await this.until(() => !this.behaviour.isReloading?.(), cancellation.token);
          continue;
        }
        const { code, message } = outcome.error;
        if (code === ErrorCodes.MethodNotFound) throw new Unavailable(`${name} does not offer ${method}.`);
        if (!RETRY_CODES.includes(code)) throw new Unavailable(`${name} failed on ${method}: ${firstLine(message)}`);
        // It is busy with a change, and says nothing in particular when it is done.
        const { clock } = this.inbox;
        await within(
          Math.min(5 * 2 ** attempt, 500),
          this.until(() => this.inbox.clock > clock, cancellation.token),
        );
      }
    } catch (error) {
      if (error instanceof Incomplete) this.noteSilence(startedAt);
      if (!timedOut) throw error;
      const next = timeout === this.entry.requestTimeout ? ' Try again, or raise its requestTimeout.' : '';
      throw new Incomplete(`${name} did not answer ${method} within ${Math.round(timeout)} ms.${next}`);
    } finally {
      clearTimeout(timer);
      subscription.dispose();
      cancellation.cancel();
    }
  }

  /** Ends the server at once, as crashed. `cause` follows its name. */
  fail(cause: string): void {
    if (this.end !== undefined) return;
    // A long command would push the cause out of the answer.
    const command = this.entry.commandLine.replace(/(?<=^.{200}).+/s, '…');
    const reason = `${this.entry.name} (${command}) ${cause}`;
    this.markEnded(reason);
    this.transport.kill();
    this.listener.failed(reason);
  }

  async stop(why: string): Promise<void> {
    const { connection, exited } = this.transport;
    const wasRunning = this.end === undefined && this.capabilities !== undefined;
    this.markEnded(`${this.entry.name} was stopped: ${why}`);
    if (wasRunning) {
      const goodbye = this.send(() => connection.sendRequest('shutdown')).then(() =>
        connection.sendNotification('exit'),
      );
      await within(
        this.entry.shutdownTimeout,
        Promise.race([exited, goodbye.catch(() => undefined).then(() => exited)]),
      );
    }
    this.transport.kill();
    await within(1000, exited);
    connection.dispose();
  }

  private async initialize(): Promise<InitializeResult> {
    const { capabilities, initializationOptions, settings } = this.plan;
    const params = {
      processId: process.pid,
      clientInfo: { name: 'Sextant', version: VERSION },
      rootPath: this.root,
      rootUri: uriOf(this.root),
      workspaceFolders: workspaceFolders(this.root),
      capabilities,
      initializationOptions,
    };
    const { startupTimeout } = this.entry;
    const outcome = await within(startupTimeout, this.exchange('initialize', params, CancellationToken.None));
    if (outcome === EXPIRED) this.fail(`did not answer initialize within ${startupTimeout} ms (startupTimeout)`);
    else if ('error' in outcome) this.fail(`refused to start: ${firstLine(outcome.error.message)}`);
    else if (!initializeResult.safeParse(outcome.result).success) this.fail('answered initialize with no capabilities');
    else {
      const result = outcome.result as InitializeResult;
      this.capabilities = result.capabilities;
      this.notify('initialized', {});
      this.notify('workspace/didChangeConfiguration', { settings: settings ?? {} });
      this.listener.stateChanged();
      return result;
    }
    throw new ServerEnded(this.end);
  }

  /** One request. It gives up on cancellation or the server's end, without waiting for a reply. */
  private async exchange(
    method: string,
    params: object,
    token: CancellationToken,
  ): Promise<{ result: unknown } | { error: ResponseError<unknown> }> {
    let outcome: { result: unknown } | { error: ResponseError<unknown> } | undefined;
    const cancellation = new CancellationTokenSource();
    if (!token.isCancellationRequested) {
      void this.send(() => this.transport.connection.sendRequest(method, params, cancellation.token))
        .then(
          (result) => (outcome = { result }),
          (error: unknown) => {
            // A broken pipe is followed by the process's exit, which tells more.
            const isBrokenPipe = error instanceof ResponseError && error.code === ErrorCodes.MessageWriteError;
            if (isBrokenPipe || error instanceof ConnectionError) this.log.add(messageOf(error));
            else if (error instanceof ResponseError) outcome = { error };
            else outcome = { error: new ResponseError(ErrorCodes.ParseError, messageOf(error)) };
          },
        )
        .then(() => this.wake());
    }
    try {
      await this.until(() => outcome !== undefined, token);
    } catch (error) {
      if (this.end === undefined) cancellation.cancel();
      throw error;
    }
    return outcome ?? { result: null };
  }

  /**
   * A request went unanswered. It counts even if its caller's own deadline came just before ours, but requests that
   * waited side by side count once, and a server that reports progress is at work.
   */
  private noteSilence(startedAt: number): void {
    const now = performance.now();
    const isOverdue = now - startedAt >= 0.9 * this.entry.requestTimeout;
    if (!isOverdue || startedAt < this.lastTimeoutAt || this.inbox.progressedAt > startedAt) return;
    this.lastTimeoutAt = now;
    if (++this.timeouts >= TIMEOUTS_BEFORE_CRASH) this.fail(`timed out on ${this.timeouts} requests in a row`);
  }

  /** The connection throws, rather than rejects, once it is closed. */
  private async send<T>(message: () => Promise<T>): Promise<T> {
    return await message();
  }

  private markEnded(reason: string): void {
    if (this.end !== undefined) return;
    this.end = reason;
    this.log.add(reason);
    this.wake();
  }

  private wake(): void {
    for (const waiter of [...this.waiters]) waiter();
    const isBusy = this.inbox.progress.size > 0;
    if (isBusy !== this.wasBusy) this.listener.stateChanged();
    this.wasBusy = isBusy;
  }
}

function isEmpty(result: unknown): boolean {
  return result === null || (Array.isArray(result) && result.length === 0);
}

function firstLine(text: unknown): string {
  return String(text).trim().split('\n').slice(0, 2).join(' ').slice(0, 500);
}
