import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type MessageConnection,
} from 'vscode-jsonrpc/node';
import { spawnTree, type Command } from '../platform/processes';
import { within } from '../platform/waiting';
import type { Log } from './log';

export const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;

export interface Transport {
  connection: MessageConnection;
  pid: number | undefined;
  exited: Promise<void>;
  kill(): void;
}

/** Starts a server's process. `onEnd` is given the cause, as words that follow the server's name. */
export function openTransport(command: Command, log: Log, onEnd: (cause: string) => void): Transport {
  const tree = spawnTree(command);
  const { child } = tree;
  const reader = new StreamMessageReader(child.stdout);
  reader.partialMessageTimeout = 0;
  let stderrTail = '';
  let unread = 0;
  let unreadStart: Buffer = Buffer.alloc(0);

  child.stdin.on('error', () => undefined);
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderrTail = (stderrTail + text).slice(-2000);
    log.add(text);
  });
  child.stdout.on('data', (chunk: Buffer) => {
    if (unread === 0) unreadStart = chunk;
    unread += chunk.length;
    if (unread > MAX_MESSAGE_BYTES) onEnd(`sent a message above the limit of ${MAX_MESSAGE_BYTES / 2 ** 20} MB`);
  });
  reader.onError(() => {
    const stray = unreadStart.toString('utf8', 0, 200).split('Content-Length')[0]?.trim();
    onEnd(`wrote something other than LSP to stdout${stray ? `: ${JSON.stringify(stray)}` : ''}`);
  });

  const closed = new Promise((resolve) => child.once('close', resolve));
  const exited = new Promise<void>((resolve) => {
    child.on('error', (error: NodeJS.ErrnoException) => {
      onEnd(`could not be started (${error.code ?? 'unknown error'})`);
      resolve();
    });
    child.once('exit', (code, signal) => {
      // Its last words may still be in the pipe.
      void within(200, closed).then(() => {
        const lastLine = stderrTail.trim().split('\n').at(-1)?.trim().slice(0, 500);
        onEnd(`${signal ? `was ended by ${signal}` : `exited with code ${code}`}${lastLine ? `: ${lastLine}` : ''}`);
        resolve();
      });
    });
  });

  const connection = createMessageConnection(reader, new StreamMessageWriter(child.stdin), undefined, {
    messageStrategy: {
      handleMessage: (message, next) => {
        unread = 0;
        return next(message);
      },
    },
  });
  return { connection, pid: child.pid, exited, kill: () => tree.kill() };
}
