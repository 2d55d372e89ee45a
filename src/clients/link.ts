import { CancellationToken, ErrorCodes, ResponseError, type MessageConnection, type RequestType } from 'vscode-jsonrpc';
import { FolderRequest, type Answer, type Hello } from '../engine/protocol';
import { messageOf } from '../platform/report';
import { connectToEngine } from './connect';
import { EngineSilent, whileResponsive } from './heartbeat';

/** A connection to the engine that is made when needed, and made again if the engine dies. */
export class EngineLink {
  private current: Promise<MessageConnection> | undefined;
  private hasConnected = false;

  constructor(private readonly hello: Hello) {}

  connection(): Promise<MessageConnection> {
    const forget = (): void => {
      if (this.current === connecting) this.current = undefined;
    };
    const connecting: Promise<MessageConnection> =
      this.current ??
      connectToEngine({ ...this.hello, resumed: this.hasConnected }).then(
        (connection) => {
          this.hasConnected = true;
          connection.onDispose(forget);
          return connection;
        },
        (error: unknown) => {
          forget();
          throw error;
        },
      );
    return (this.current = connecting);
  }

  /** Always gives an answer. A read that the engine's end cut off is asked again; a write never is. */
  async ask<P, R extends Answer>(
    type: RequestType<P, R, void>,
    params: P,
    { token = CancellationToken.None, writes = false }: { token?: CancellationToken; writes?: boolean } = {},
  ): Promise<R | Answer> {
    const send = async (): Promise<R> => {
      const connection = await this.connection();
      try {
        const reply = connection.sendRequest<R>(type.method, params, token);
        return await whileResponsive(reply, async () => connection.sendRequest(FolderRequest));
      } catch (error) {
        // A write can fail before the socket says that it closed.
        if (!(error instanceof ResponseError) || error.code === ErrorCodes.MessageWriteError) connection.dispose();
        throw error;
      }
    };
    const again = (error: unknown): Promise<R> => (error instanceof EngineSilent ? Promise.reject(error) : send());
    try {
      // A dying engine drops its clients before it stops listening, so the second try may reach it too.
      return await (writes ? send() : send().catch(again).catch(again));
    } catch (error) {
      const next = writes ? 'Look at the files before trying again.' : 'Try again.';
      return { status: 'unavailable', text: `Unavailable: The engine did not answer (${messageOf(error)}). ${next}` };
    }
  }

  async dispose(): Promise<void> {
    (await this.current?.catch(() => undefined))?.dispose();
  }
}
