// The test's end of the driver extension in editor-driver/.
import { EventEmitter, once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';
import type * as vscode from 'vscode';

export const driverExtension = path.join(import.meta.dirname, 'editor-driver');

export async function listenForDriver(folder: string) {
  const address =
    process.platform === 'win32' ? `\\\\.\\pipe\\${path.basename(folder)}` : path.join(folder, 'driver.sock');
  const replies = new EventEmitter();
  const server = net.createServer().listen(address);
  await once(server, 'listening');
  let socket: net.Socket;
  let lastId = 0;

  return {
    address,

    /** Runs `open`, which loads or reloads the window, and waits for that window's driver. */
    async connectAfter(open: () => Promise<unknown>) {
      [[socket]] = await Promise.all([once(server, 'connection', { signal: AbortSignal.timeout(120_000) }), open()]);
      readline
        .createInterface({ input: socket })
        .on('error', () => socket.destroy())
        .on('line', (line) => {
          const reply = JSON.parse(line);
          replies.emit(`reply ${reply.id}`, reply);
        });
    },

    /** Runs `action` in the extension host. It travels as text, so it sees only its arguments, which are JSON. */
    async run<Args extends unknown[], Result>(
      action: (api: typeof vscode, ...args: Args) => Result,
      ...args: Args
    ): Promise<Awaited<Result>> {
      const id = ++lastId;
      socket.write(`${JSON.stringify({ id, source: action.toString(), args })}\n`);
      const [{ result, error }] = await once(replies, `reply ${id}`, { signal: AbortSignal.timeout(170_000) });
      if (error) throw new Error(`In the extension host: ${error}`);
      return result;
    },

    close() {
      socket?.destroy();
      server.close();
    },
  };
}
