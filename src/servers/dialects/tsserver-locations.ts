// The wrapper answers only for open files, and opening one costs tsserver more than most searches do.
import type { Position } from 'vscode-languageserver-protocol';
import * as z from 'zod';
import { Unavailable } from '../../platform/report';
import { uriOf } from '../../workspace/uris';
import { listOf, type RawLocation } from '../replies';
import { ServerEnded } from '../server';
import type { Session } from '../session';
import { askTsserver, rangeOf, span } from './tsserver';

const spans = listOf(span.extend({ file: z.string() }));
const highlights = listOf(z.object({ file: z.string(), highlightSpans: z.array(span) })).transform((files) =>
  files.flatMap(({ file, highlightSpans }) => highlightSpans.map((each) => ({ ...each, file }))),
);
const COMMANDS = new Map([
  ['textDocument/documentHighlight', { command: 'documentHighlights', shape: highlights }],
  ['textDocument/definition', { command: 'definition', shape: spans }],
  ['textDocument/typeDefinition', { command: 'typeDefinition', shape: spans }],
  ['textDocument/implementation', { command: 'implementation', shape: spans }],
  [
    'textDocument/references',
    { command: 'references', shape: z.object({ refs: spans }).transform(({ refs }) => refs) },
  ],
]);

/** For a file of a loaded project, open or not. Undefined if it has to be opened after all. */
export async function tsserverLocations(
  session: Session,
  file: string,
  { line, character }: Position,
  method: string,
): Promise<RawLocation[] | undefined> {
  const known = COMMANDS.get(method);
  if (!known) return undefined;
  // Only highlights heed `filesToSearch`.
  const args = { file, line: line + 1, offset: character + 1, filesToSearch: [file] };
  try {
    const found = await askTsserver(session, known.command, args, known.shape);
    return [...Map.groupBy(found, ({ file }) => file)].flatMap(([each, inFile]) => {
      const uri = uriOf(each);
      return inFile.map((where) => ({ uri, range: rangeOf(where) }));
    });
  } catch (error) {
    // As when the file has left the project with its last import.
    if (error instanceof Unavailable && !(error instanceof ServerEnded)) return undefined;
    throw error;
  }
}
