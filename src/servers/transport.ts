import {
  createMessageConnection,
  ErrorCodes,
  Message,
  StreamMessageReader,
  type MessageConnection,
} from 'vscode-jsonrpc/node';
import type { ServerEntry } from '../config/types';
import { BatchingWriter } from '../platform/message-writer';
import { spawnTree, type Command } from '../platform/processes';
import { within } from '../platform/waiting';
import { decode } from '../workspace/texts';
import { Framing, isNestedTooDeeply, MAX_MESSAGE_BYTES, MAX_NESTING } from './framing';
import type { Log } from './log';

/** With more messages than this unhandled, a server's output is left in its pipe. */
const MAX_BACKLOG = 1000;
const MAX_STDERR_LINE = 65_536;
/** The fields of a message that are shown as the server worded them. Paths and edits must stay as they are. */
const PROSE = new Set(['message', 'contents', 'value', 'detail', 'title', 'source', 'code']);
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
  const onStray = (text: string): void =>
    onEnd(`wrote something other than LSP to stdout: ${JSON.stringify(shown(text).slice(0, 200))}`);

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

  const framing = new Framing();
  const order = new WeakMap<Message, number>();
  let decoded = 0;
  let handled = 0;
  child.stdout.on('data', (chunk: Buffer) => {
    const fault = framing.follow(chunk);
    if (fault?.kind === 'stray') onStray(fault.text.split(/(?<=\s)Content-Length/)[0] ?? '');
    else if (fault) onEnd(`sent a message above the limit of ${MAX_MESSAGE_BYTES / 2 ** 20} MB`);
    else if (framing.messages - handled > MAX_BACKLOG) child.stdout.pause();
    if (fault) child.stdout.destroy();
  });
  const decodeMessage = (bytes: Uint8Array): Promise<Message> => {
    const text = decode(bytes);
    try {
      const message = parseMessage(text, conceal);
      order.set(message, ++decoded);
      return Promise.resolve(message);
    } catch {
      onStray(text);
      return Promise.reject(new Error('Not a message'));
    }
  };
  const reader = new StreamMessageReader(child.stdout, {
    contentTypeDecoder: { name: 'application/json', decode: decodeMessage },
  });
  reader.partialMessageTimeout = 0;
  reader.onError(() => onEnd('wrote something other than LSP to stdout'));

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
        if (framing.messages - handled <= MAX_BACKLOG / 2) child.stdout.resume();
        return next(message);
      },
    },
  });
  return { connection, pid: child.pid, exited, kill: () => tree.kill() };
}

/** A reply that is nested too deeply becomes an error, which costs one request and not the server. */
function parseMessage(text: string, conceal: ServerEntry['conceal']): Message {
  const message = JSON.parse(text) as Message;
  if (typeof message !== 'object' || message === null) throw new Error('Not an object');
  if (!isNestedTooDeeply(message)) return conceal ? (concealed(message, conceal) as Message) : message;
  if (!Message.isResponse(message)) throw new Error('Nested too deeply');
  const error = { code: ErrorCodes.ParseError, message: `its reply is nested deeper than ${MAX_NESTING} levels` };
  return { jsonrpc: message.jsonrpc, id: message.id, error } as Message;
}

function concealed(value: unknown, conceal: (text: string) => string, isProse: boolean = false): unknown {
  if (typeof value === 'string') return isProse ? conceal(value) : value;
  if (Array.isArray(value)) return value.map((item) => concealed(item, conceal, isProse));
  if (typeof value !== 'object' || value === null) return value;
  // `data` goes back to the server.
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [
      key,
      key === 'data' ? inner : concealed(inner, conceal, PROSE.has(key)),
    ]),
  );
}
