// tsserver's own protocol, which typescript-language-server passes through.
import type { Range } from 'vscode-languageserver-protocol';
import * as z from 'zod';
import type { Session } from '../session';

const place = z.object({ line: z.number(), offset: z.number() });
export const span = z.object({ start: place, end: place });
export type Span = z.infer<typeof span>;

const replies = new WeakMap<z.ZodType, z.ZodType>();

/** A request straight to tsserver, which, unlike its wrapper, also answers for files that are not open. */
export async function askTsserver<T>(session: Session, command: string, args: object, body: z.ZodType<T>): Promise<T> {
  const params = { command: 'typescript.tsserverRequest', arguments: [command, args] };
  // A shape is compiled when it is first used.
  if (!replies.has(body)) replies.set(body, z.object({ body }));
  return (await session.request('workspace/executeCommand', params, replies.get(body) as z.ZodType<{ body: T }>)).body;
}

export function rangeOf({ start, end }: Span): Range {
  return {
    start: { line: start.line - 1, character: start.offset - 1 },
    end: { line: end.line - 1, character: end.offset - 1 },
  };
}
