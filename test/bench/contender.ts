// What every contender is asked, and what it gives back.
import type { Sandbox } from '../support/sandbox';
import type { Language } from './languages';

/** The file is relative to the project; line and character count from 1. */
export interface Target {
  name: string;
  file: string;
  line: number;
  character: number;
}

export interface Question extends Target {
  /** As Sextant's tools name it. */
  operation: string;
  /** A contender that can do with the name alone is given no more. */
  byName?: boolean;
}

export interface Reply {
  milliseconds: number;
  text: string;
  /** `file:line:character` for references, `file:line` for calls and errors. */
  places: string[];
  /** The tool calls that it took, and the characters that they put before the model. */
  calls: number;
  characters: number;
  /** It said that it may not be right. */
  flagged?: boolean;
}

export interface Edit {
  file: string;
  text: string;
  /** The edited file and those that use the edited function. Only the bare server is told. */
  users: string[];
  /** Those, and the files that the change can reach through them. */
  affected: string[];
}

export interface Session {
  /** Undefined if it has no such operation. */
  ask?(question: Question): Promise<Reply | undefined>;
  /** A call of a tool that does nothing, where the host's own part of a call takes time. */
  askNothing?(): Promise<Reply>;
  /** Writes the file, and gives the errors that the contender then reports. */
  check?(edit: Edit): Promise<Reply>;
  /** `check` is meant to give the new errors alone. */
  knowsOldErrors?: boolean;
  close(): Promise<unknown>;
}

/** `sandbox` has a new home, and the project as its folder. No language server has started in it. */
export type Contender = (sandbox: Sandbox, language: Language) => Promise<Session>;

export const CALL_TIMEOUT = 180_000;

export async function timed<T>(action: () => T): Promise<{ milliseconds: number; value: Awaited<T> }> {
  const start = performance.now();
  const deadline = AbortSignal.timeout(CALL_TIMEOUT);
  const late = new Promise<never>((_resolve, reject) => (deadline.onabort = () => reject(deadline.reason)));
  const value = await Promise.race([action(), late]).finally(() => (deadline.onabort = null));
  return { milliseconds: performance.now() - start, value };
}

export function replyOf(milliseconds: number, text: string, places: string[] = []): Reply {
  return { milliseconds, text, places, calls: 1, characters: text.length };
}

/** Several calls as one answer. */
export function together(replies: Reply[]): Reply {
  const total = (key: 'milliseconds' | 'calls' | 'characters') => replies.reduce((sum, reply) => sum + reply[key], 0);
  return {
    milliseconds: total('milliseconds'),
    calls: total('calls'),
    characters: total('characters'),
    text: replies.map(({ text }) => text).join('\n'),
    places: replies.flatMap(({ places }) => places),
    flagged: replies.some(({ flagged }) => flagged),
  };
}

export const fileOf = (place: string) => place.split(':')[0];
export const lineOf = (place: string) => place.split(':').slice(0, 2).join(':');
