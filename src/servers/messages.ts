// A server's message, made safe to handle and to show.
import { ErrorCodes, Message } from 'vscode-jsonrpc';
import type { ServerEntry } from '../config/types';
import { StrayText } from '../platform/frames';

const MAX_NESTING = 512;
/** The fields of a message that are shown as the server worded them. Paths and edits must stay as they are. */
const PROSE = new Set(['message', 'contents', 'value', 'detail', 'title', 'source', 'code']);

/** A reply that is nested too deeply becomes an error, which costs one request and not the server. */
export function parseMessage(text: string, conceal: ServerEntry['conceal']): Message {
  const message = objectIn(text) as Message;
  if (!isNestedTooDeeply(message)) return conceal ? (concealed(message, conceal) as Message) : message;
  if (!Message.isResponse(message)) throw new StrayText(text);
  const error = { code: ErrorCodes.ParseError, message: `its reply is nested deeper than ${MAX_NESTING} levels` };
  return { jsonrpc: message.jsonrpc, id: message.id, error } as Message;
}

function objectIn(text: string): object {
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value === 'object' && value !== null) return value;
  } catch {
    // It is as stray as a number.
  }
  throw new StrayText(text);
}

/** What reads a message recurses, so a deeper one could overflow the stack. */
function isNestedTooDeeply(value: unknown, levelsLeft: number = MAX_NESTING): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((inner) => isNestedTooDeeply(inner, levelsLeft - 1));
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
