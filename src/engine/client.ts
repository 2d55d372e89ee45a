import type { Socket } from 'node:net';
import path from 'node:path';
import {
  CancellationTokenSource,
  createMessageConnection,
  Emitter,
  type CancellationToken,
  type MessageConnection,
  type NotificationType,
  type NotificationType0,
  type RequestType,
} from 'vscode-jsonrpc/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import * as z from 'zod';
import { FrameReader } from '../platform/message-reader';
import { BatchingWriter } from '../platform/message-writer';
import { canonical, innermost, isInside } from '../platform/paths';
import { Unavailable } from '../platform/report';
import type { ScopeRequest } from '../servers/scope';
import type { Caller, Trust, Window } from '../servers/trust';
import { answerFor } from '../tools/run';
import { checkoutOf, mainCheckoutOf } from '../workspace/checkouts';
import { statOf } from '../platform/stamp';
import { fileOf } from '../workspace/uris';
import { HelloNotification, type Answer, type Hello } from './protocol';

/** A client that has left this many notifications unread is dropped. It connects again when it wakes. */
const MAX_UNSENT = 10_000;
const LABELS: Record<Hello['client'], string> = {
  window: 'a VS Code window',
  mcp: 'an MCP client',
  cli: 'the command line',
  hook: "an agent's hook",
};
const hello = z.object({
  client: z.enum(['window', 'mcp', 'cli', 'hook']),
  environment: z.record(z.string(), z.string().optional()),
  cwd: z.string(),
  root: z.string().optional(),
  resumed: z.boolean().optional(),
});
export const inFolder = z.object({ folder: z.string().optional() });

/** One connection: who is calling, and from which folder. */
export class Client {
  readonly connection: MessageConnection;
  /** Fires once its hello has come. */
  readonly greeted = new Emitter<void>();
  /** Fires when a window has told of its folders or its trust. */
  readonly windowChanged = new Emitter<void>();
  readonly closed = new Emitter<void>();
  hello: Hello | undefined;
  /** Set if it is a VS Code window. */
  window: Window | undefined;
  /** A window's open documents, saved or not, by URI. */
  readonly documents = new Map<string, TextDocument>();
  /** Fires with the URI of a document that was opened, changed or closed. */
  readonly documentChanged = new Emitter<string>();
  private readonly calls = new Set<CancellationTokenSource>();
  private unsent = 0;

  constructor(
    readonly socket: Socket,
    private readonly trust: Trust,
  ) {
    this.connection = createMessageConnection(new FrameReader(socket), new BatchingWriter(socket));
    this.connection.onError(() => socket.destroy());
    this.connection.onDispose(() => socket.destroy());
    socket.once('close', () => {
      for (const call of this.calls) call.cancel();
      this.closed.fire();
      this.connection.dispose();
    });
    this.onNotification(HelloNotification, hello, (params) => {
      this.hello = params;
      this.greeted.fire();
    });
  }

  get caller(): Caller {
    const { client, environment } = this.greeting();
    return { label: LABELS[client], environment };
  }

  /** The window's folders; for others `--root`, else the open window's folder that holds `cwd`, else its checkout. */
  folders(cwd?: string): [string, ...string[]] {
    if (this.greeting().client === 'window') {
      const [first, ...rest] = this.window?.folders ?? [];
      if (first === undefined) throw new Unavailable('No folder is open in this window. Open one first.');
      return [first, ...rest];
    }
    const { root, cwd: own } = this.greeting();
    if (root !== undefined) return [canonical(path.resolve(own, root))];
    const current = canonical(cwd ?? own);
    const checkout = checkoutOf(current);
    const opened = this.trust.windowsOn(current).flatMap(({ folders }) => folders);
    const holder = innermost(opened, current);
    const isInOtherWorktree = holder && checkout && !isInside(checkout, holder) && mainCheckoutOf(checkout);
    return [(isInOtherWorktree ? checkout : holder) ?? checkout ?? current];
  }

  /** Where a call runs: the named folder, else the one that holds the file. A file's worktree is a folder of its own. */
  scopeRequest(
    token: CancellationToken,
    { folder, filePath }: { folder?: string; filePath?: string } = {},
  ): ScopeRequest {
    const folders = this.folders();
    const named = folder === undefined ? undefined : canonical(folder);
    if (named !== undefined && !folders.includes(named))
      throw new Unavailable(`${folder} is not a folder of this workspace.`);
    const resolve = (base: string): string => fileOf(filePath ?? '') ?? canonical(path.resolve(base, filePath ?? ''));
    const holding = filePath && folders.length > 1 ? folders.find((each) => statOf(resolve(each))) : undefined;
    const base = named ?? holding ?? folders[0];
    const request = { folder: base, caller: this.caller, token };
    if (!filePath) return { ...request, otherFolders: folders.filter((each) => each !== base) };
    const file = resolve(base);
    const holder = innermost(folders, file) ?? base;
    const worktree = otherWorktree(holder, file);
    const otherFolders = worktree === undefined ? folders.filter((each) => each !== holder) : [];
    return { ...request, folder: worktree ?? holder, displayFolder: base, otherFolders };
  }

  /** A notification of another shape is dropped. */
  onNotification<P>(type: Pick<NotificationType<P>, 'method'>, shape: z.ZodType<P>, handle: (params: P) => void): void {
    this.connection.onNotification(type.method, (params: unknown) => {
      const parsed = shape.safeParse(params);
      if (parsed.success) handle(parsed.data);
    });
  }

  /** The token is cancelled when the client asks for that, or goes away. */
  onRequest<P, R>(
    type: RequestType<P, R, void>,
    shape: z.ZodType<P>,
    handle: (params: P, token: CancellationToken) => R | Promise<R>,
  ): void {
    this.connection.onRequest(type.method, async (params: unknown, token: CancellationToken): Promise<unknown> => {
      const call = new CancellationTokenSource();
      this.calls.add(call);
      token.onCancellationRequested(() => call.cancel());
      try {
        return await handle(shape.parse(params), call.token);
      } finally {
        this.calls.delete(call);
      }
    });
  }

  /** Like `onRequest`, but a failure becomes an answer too. */
  onAsk<P>(
    type: RequestType<P, Answer, void>,
    shape: z.ZodType<P>,
    handle: (params: P, token: CancellationToken) => Answer | Promise<Answer>,
  ): void {
    this.onRequest(type, shape, async (params, token) => {
      try {
        return await handle(params, token);
      } catch (error) {
        return answerFor(error);
      }
    });
  }

  notify<P>(type: NotificationType<P> | NotificationType0, ...params: [P] | []): void {
    if (!this.socket.writable) return;
    if (++this.unsent > MAX_UNSENT) return void this.socket.destroy();
    const sent = (): number => this.unsent--;
    this.connection.sendNotification(type.method, ...params).then(sent, sent);
  }

  private greeting(): Hello {
    if (!this.hello) throw new Unavailable('This connection has not said hello.');
    return this.hello;
  }
}

/** The checkout that holds the file, if it is another worktree of the folder's repository. */
function otherWorktree(folder: string, file: string): string | undefined {
  const theirs = checkoutOf(statOf(file)?.isDirectory() ? file : path.dirname(file));
  if (theirs === undefined || (isInside(theirs, folder) && isInside(folder, file))) return undefined;
  const ours = checkoutOf(folder);
  const main = mainCheckoutOf(theirs);
  if (main !== undefined && isInside(folder, theirs)) return theirs;
  return ours !== undefined && ours !== theirs && (main ?? theirs) === (mainCheckoutOf(ours) ?? ours)
    ? theirs
    : undefined;
}
