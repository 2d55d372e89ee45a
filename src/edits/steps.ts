// A server's WorkspaceEdit as one ordered list of steps on canonical paths.
import { lstatSync } from 'node:fs';
import type { Range } from 'vscode-languageserver-protocol';
import { URI } from 'vscode-uri';
import * as z from 'zod';
import { uniqueBy } from '../platform/collections';
import { Unavailable } from '../platform/report';
import { range } from '../servers/replies';
import { statOf } from '../platform/stamp';
import { fileOf } from '../workspace/uris';

export interface TextStep {
  kind: 'text';
  file: string;
  range: Range;
  newText: string;
}
export type Step =
  | TextStep
  | { kind: 'create'; file: string; ignoreIfExists: boolean }
  | { kind: 'move'; file: string; to: string }
  | { kind: 'delete'; file: string; ignoreIfMissing: boolean };

const textEdits = z.array(z.object({ range, newText: z.string() }));
const options = z.object({ ignoreIfExists: z.boolean().nullish(), ignoreIfNotExists: z.boolean().nullish() }).nullish();
const documentChange = z.union([
  z.object({ textDocument: z.object({ uri: z.string() }), edits: textEdits }),
  z.object({ kind: z.literal('rename'), oldUri: z.string(), newUri: z.string() }),
  z.object({ kind: z.enum(['create', 'delete']), uri: z.string(), options }),
]);
const workspaceEdit = z
  .object({
    changes: z.record(z.string(), textEdits).nullish(),
    documentChanges: z.array(documentChange).nullish(),
  })
  .nullish();

export function stepsOf(serverName: string, reply: unknown): Step[] {
  const parsed = workspaceEdit.safeParse(reply);
  if (!parsed.success) throw new Unavailable(`${serverName} sent a malformed edit.`);
  const { changes, documentChanges } = parsed.data ?? {};
  const entries = documentChanges?.length
    ? documentChanges
    : Object.entries(changes ?? {}).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
  return mergedSteps(
    entries.map((entry) => withoutRepeats(stepsOfEntry(entry))),
    false,
  );
}

/**
 * Joins lists, dropping each step that an earlier list has. With `sameBase` they are separate replies about one
 * state of the files, so that all their text edits come before any file is moved.
 */
export function mergedSteps(lists: Step[][], sameBase: boolean = true): Step[] {
  const seen = new Set<string>();
  const early: Step[] = [];
  const late: Step[] = [];
  for (const list of lists) {
    let isEarly = sameBase;
    for (const step of list) {
      isEarly &&= step.kind === 'text';
      if (!seen.has(keyOf(step))) (isEarly ? early : late).push(step);
    }
    for (const step of list) seen.add(keyOf(step));
  }
  return [...early, ...late];
}

export function isText(step: Step): step is TextStep {
  return step.kind === 'text';
}

/** Moving or deleting "the file" would act on the link's target, and leave the link dangling. */
export function refuseLink(file: string): void {
  if (statOf(file, lstatSync)?.isSymbolicLink()) throw new Unavailable(`${file} is a symbolic link.`);
}

function stepsOfEntry(entry: z.infer<typeof documentChange>): Step[] {
  if ('edits' in entry) {
    const file = pathOf(entry.textDocument.uri);
    return entry.edits.map((edit) => ({ kind: 'text', file, ...edit }));
  }
  if (entry.kind === 'rename') return [{ kind: 'move', file: entryOf(entry.oldUri), to: entryOf(entry.newUri) }];
  const file = entryOf(entry.uri);
  return entry.kind === 'create'
    ? [{ kind: 'create', file, ignoreIfExists: entry.options?.ignoreIfExists ?? false }]
    : [{ kind: 'delete', file, ignoreIfMissing: entry.options?.ignoreIfNotExists ?? false }];
}

function pathOf(uri: string): string {
  const file = fileOf(uri);
  if (file === undefined) throw new Unavailable(`The edit would change ${uri}, which is not a file on disk.`);
  return file;
}

function entryOf(uri: string): string {
  const file = pathOf(uri);
  refuseLink(URI.parse(uri).fsPath);
  return file;
}

function keyOf(step: Step): string {
  return JSON.stringify(isText(step) ? [step.file, step.range.start, step.range.end, step.newText] : step);
}

/** Two brackets or line breaks inserted at one place are both meant. */
function withoutRepeats(steps: Step[]): Step[] {
  const mayRepeat = (step: Step): boolean =>
    isText(step) && !/\w/.test(step.newText) && JSON.stringify(step.range.start) === JSON.stringify(step.range.end);
  let count = 0;
  return uniqueBy(steps, (step) => (mayRepeat(step) ? String(count++) : keyOf(step)));
}
