import type { Socket } from 'node:net';
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { NotificationType, NotificationType0, RequestType } from 'vscode-jsonrpc';
import { CloseAction, ErrorAction, LanguageClient, RevealOutputChannelOn } from 'vscode-languageclient/node';
import {
  type Answer,
  FolderRequest,
  HelloNotification,
  type InFolder,
  QueryRequest,
  WindowStateNotification,
} from '../../engine/protocol';
import { FrameReader } from '../../platform/message-reader';
import { BatchingWriter } from '../../platform/message-writer';
import { messageOf } from '../../platform/report';
import { openEngineSocket } from '../engine-socket';
import { whileResponsive } from '../heartbeat';
import { localFolders } from './folders';
import { openLiveSocket } from './live-socket';

/** An engine that dies this often is started again only when something is asked of it. */
const CRASH_LIMIT = { count: 5, withinMilliseconds: 180_000 };

class EngineLost extends Error {}

interface Connection {
  client: LanguageClient;
  socket: Socket;
}

/**
 * The window's connection to the engine. Each socket gets a new LanguageClient, which sends the open documents.
 * A client is never stopped, since `shutdown` and `exit` are not ours to send: the engine serves others too.
 */
export class EngineClient implements vscode.Disposable {
  private readonly connected = new vscode.EventEmitter<void>();
  /** The engine may be a new one that knows nothing. What listeners `notify` reaches it before any request. */
  readonly onDidConnect = this.connected.event;
  private readonly notifications = new Map<string, vscode.EventEmitter<unknown>>();
  private readonly handlers = new Map<string, (params: unknown, token: vscode.CancellationToken) => Promise<unknown>>();
  private readonly listeners: vscode.Disposable[];
  private connecting: Promise<Connection> | undefined;
  private socket: Socket | undefined;
  private writer: BatchingWriter | undefined;
  private running: LanguageClient | undefined;
  private losses: number[] = [];
  private hasConnected = false;
  private disposed = false;

  constructor(private readonly log: vscode.LogOutputChannel) {
    this.listeners = [
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.sendWindowState()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.sendWindowState()),
    ];
  }

  start(): void {
    this.connection().catch((error) => this.log.error(`The engine did not start: ${messageOf(error)}`));
  }

  async request<P, R>(type: RequestType<P, R, void>, params: P, token?: vscode.CancellationToken): Promise<R> {
    const { client, socket } = await this.connection();
    try {
      const reply = token
        ? client.sendRequest<R>(type.method, params, token)
        : client.sendRequest<R>(type.method, params);
      return await whileResponsive(reply, () => client.sendRequest(FolderRequest.method));
    } catch (error) {
      throw socket.destroyed || !socket.writable ? new EngineLost('the engine ended before it answered') : error;
    }
  }

  /** The `lsp` tool. It only reads, so a call that the engine's end cut off is made once more. It never rejects. */
  async query(
    params: InFolder & { input: unknown; rows?: boolean },
    token?: vscode.CancellationToken,
  ): Promise<Answer> {
    const ask = (): Promise<Answer> => this.request(QueryRequest, params, token);
    try {
      return await ask().catch((error: unknown) => {
        if (error instanceof EngineLost) return ask();
        throw error;
      });
    } catch (error) {
      const cause = token?.isCancellationRequested
        ? 'the call was cancelled.'
        : `${messageOf(error)}. Try again; "Sextant: Show Log" may say more.`;
      return { status: 'unavailable', text: `Unavailable: ${cause}` };
    }
  }

  /** For state. While there is no connection it is dropped: send it again from `onDidConnect`. */
  notify<P>(type: NotificationType<P>, params: P): void {
    this.running?.sendNotification(type.method, params).catch((error) => this.log.debug(messageOf(error)));
  }

  /** Holds across reconnections. */
  onNotification<P = void>(
    type: NotificationType<P> | NotificationType0,
    listener: (params: P) => void,
  ): vscode.Disposable {
    let emitter = this.notifications.get(type.method);
    if (!emitter) {
      this.notifications.set(type.method, (emitter = new vscode.EventEmitter()));
      if (this.running) this.forward(this.running, type.method);
    }
    return emitter.event((params) => listener(params as P));
  }

  /** Call it before `start`. The reply follows the documents' changes that the handler made. */
  onRequest<P, R>(
    type: RequestType<P, R, void>,
    handle: (params: P, token: vscode.CancellationToken) => Promise<R>,
  ): void {
    this.handlers.set(type.method, (params, token) => handle(params as P, token));
  }

  dispose(): void {
    this.disposed = true;
    this.socket?.destroy();
    vscode.Disposable.from(this.connected, ...this.listeners, ...this.notifications.values()).dispose();
  }

  private async connection(): Promise<Connection> {
    if (this.disposed) throw new Error('the window is closing');
    if (this.socket && !this.socket.writable) this.forget();
    const connecting = (this.connecting ??= this.connect());
    try {
      return await connecting;
    } catch (error) {
      if (this.connecting === connecting) this.forget();
      throw error;
    }
  }

  private async connect(): Promise<Connection> {
    const socket = (this.socket = await (this.hasConnected ? openLiveSocket() : openEngineSocket()));
    const transports = { reader: new FrameReader(socket), writer: new BatchingWriter(socket) };
    const resumed = this.hasConnected;
    this.hasConnected = true;
    this.writer = transports.writer;
    socket.once('close', () => this.lost(socket));
    // Ahead of `initialize`, so that the engine knows the folders and their trust before the first document.
    const cwd = localFolders()[0] ?? homedir();
    this.write(HelloNotification, { client: 'window', environment: process.env, cwd, resumed });
    this.sendWindowState();

    const client = new LanguageClient('sextant', 'Sextant', () => Promise.resolve(transports), {
      documentSelector: [{ scheme: 'file' }],
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true, message: 'The engine has ended.' }),
      },
    });
    for (const method of this.notifications.keys()) this.forward(client, method);
    for (const [method, handle] of this.handlers) {
      // A request sends pending changes ahead of itself, which a reply does not.
      client.onRequest(method, (params: unknown, token: vscode.CancellationToken) => {
        const call = new vscode.CancellationTokenSource();
        const cancel = (): void => call.cancel();
        token.onCancellationRequested(cancel);
        socket.once('close', cancel);
        return handle(params, call.token).finally(() => {
          socket.off('close', cancel);
          return client.sendRequest(FolderRequest.method);
        });
      });
    }
    await client.start();
    this.running = client;
    this.connected.fire();
    return { client, socket };
  }

  private forget(): void {
    this.socket?.destroy();
    this.connecting = this.socket = this.writer = this.running = undefined;
  }

  private lost(socket: Socket): void {
    if (this.disposed || this.socket !== socket) return;
    this.forget();
    this.losses = [...this.losses.filter((at) => Date.now() - at < CRASH_LIMIT.withinMilliseconds), Date.now()];
    if (this.losses.length < CRASH_LIMIT.count) this.start();
    else this.log.error('The engine keeps ending. It will be started again by the next request.');
  }

  private forward(client: LanguageClient, method: string): void {
    client.onNotification(method, (params: unknown) => this.notifications.get(method)?.fire(params));
  }

  private sendWindowState(): void {
    this.write(WindowStateNotification, { folders: localFolders(), trusted: vscode.workspace.isTrusted });
  }

  private write<P extends object>({ method }: NotificationType<P>, params: P): void {
    const message = { jsonrpc: '2.0', method, params };
    this.writer?.write(message).catch((error) => this.log.debug(messageOf(error)));
  }
}
