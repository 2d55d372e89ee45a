import { createMessageConnection, type Message, type MessageConnection } from 'vscode-jsonrpc/node';
import type { ServerEntry } from '../config/types';
import { MAX_MESSAGE_BYTES, OversizedFrame, StrayText } from '../platform/frames';
import { FrameReader } from '../platform/message-reader';
import { BatchingWriter } from '../platform/message-writer';
import { spawnTree, type Command } from '../platform/processes';
import { within } from '../platform/waiting';
import type { Log } from './log';
import { parseMessage } from './messages';

/** With more messages than this unhandled, a server's output is left in its pipe. */
const MAX_BACKLOG = 1000;
const MAX_STDERR_LINE = 65_536;
/** What a runtime prints after the message of an uncaught error. */
const STACK_TRACE = /^\s*$|^\s+(at |\.\.\. \d+ more)|^Node\.js v\d/;

export interface Transport {
  connection: MessageConnection;
  pid: number | undefined;
  exited: Promise<void>;
  kill(): void;
}

/** Starts a server's process. `onEnd` is given the cause, as words that follow the server's name. */
export function openTransport(
  command: Command,
  conceal: ServerEntry['conceal'],
  log: Log,
  onEnd: (cause: string) => void,
): Transport {
  const tree = spawnTree(command);
  const { child } = tree;
  const shown = (text: string): string => (conceal?.(text) ?? text).trim();

  let lastLine = '';
  let openLine = '';
  const logLines = (lines: string): void => {
    const text = shown(lines);
    log.add(text);
    lastLine =
      text
        .split('\n')
        .findLast((line) => !STACK_TRACE.test(line))
        ?.trim() ?? lastLine;
  };
  child.stdin.on('error', () => undefined);
  // Whole lines, so that a value that two chunks share is still concealed.
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    const text = openLine + chunk;
    const end = text.lastIndexOf('\n') + 1 || (text.length > MAX_STDERR_LINE ? text.length : 0);
    logLines(text.slice(0, end));
    openLine = text.slice(end);
  });

  const order = new WeakMap<Message, number>();
  let received = 0;
  let handled = 0;
  const reader = new FrameReader(child.stdout, (text) => {
    const message = parseMessage(text, conceal);
    order.set(message, ++received);
    if (received - handled > MAX_BACKLOG) child.stdout.pause();
    return message;
  });
  reader.onError((error) => {
    if (error instanceof OversizedFrame)
      return onEnd(`sent a message above the limit of ${MAX_MESSAGE_BYTES / 2 ** 20} MB`);
    const stray = error instanceof StrayText ? shown(error.message.split(/(?<=\s)Content-Length/)[0] ?? '') : undefined;
    onEnd(
      `wrote something other than LSP to stdout${stray === undefined ? '' : `: ${JSON.stringify(stray.slice(0, 200))}`}`,
    );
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
        logLines(openLine);
        const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
        onEnd(lastLine ? `${how}: ${lastLine.slice(0, 500)}` : how);
        // A process that left the tree may hold the other ends.
        for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
        resolve();
      });
    });
  });

  const connection = createMessageConnection(reader, new BatchingWriter(child.stdin), undefined, {
    messageStrategy: {
      handleMessage: (message, next) => {
        handled = Math.max(handled, order.get(message) ?? 0);
        if (received - handled <= MAX_BACKLOG / 2) child.stdout.resume();
        return next(message);
      },
    },
  });
  return { connection, pid: child.pid, exited, kill: () => tree.kill() };
}
