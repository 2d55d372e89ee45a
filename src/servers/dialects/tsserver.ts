// tsserver's own protocol, which typescript-language-server passes through.
import type { Range } from 'vscode-languageserver-protocol';
import * as z from 'zod';
import type { Session } from '../session';

const place = z.object({ line: z.number(), offset: z.number() });
export const span = z.object({ start: place, end: place });
export type Span = z.infer<typeof span>;

/** A request straight to tsserver, which, unlike its wrapper, also answers for files that are not open. */
export async function askTsserver<T>(session: Session, command: string, args: object, body: z.ZodType<T>): Promise<T> {
  const params = { command: 'typescript.tsserverRequest', arguments: [command, args] };
  return (await session.request('workspace/executeCommand', params, z.object({ body }))).body;
}

export function rangeOf({ start, end }: Span): Range {
  return {
    start: { line: start.line - 1, character: start.offset - 1 },
    end: { line: end.line - 1, character: end.offset - 1 },
  };
}
