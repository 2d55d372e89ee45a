// Code actions straight from tsserver. While its own delayed check is pending, typescript-language-server waits and
// then offers no fixes; and it creates a refactoring's new files on disk before the edit has been accepted.
import type { Range, WorkspaceEdit } from 'vscode-languageserver-protocol';
import * as z from 'zod';
import { uriOf } from '../../workspace/uris';
import type { ActionSubject, CodeAction } from '../code-actions';
import { listOf } from '../replies';
import type { Session } from '../session';
import { askTsserver, rangeOf, span } from './tsserver';

const SURE_FIXES = /^(spelling|addMissingAwait|fixAwaitInSyncFunction|forgottenThisPropertyAccess|fixClass)/;
const IMPORT_MODES = { 'Organize imports': 'All', 'Remove unused imports': 'RemoveUnused' };

const fileEdits = listOf(z.object({ fileName: z.string(), textChanges: listOf(span.extend({ newText: z.string() })) }));
const fixes = listOf(z.object({ fixName: z.string(), description: z.string(), changes: fileEdits }));
const refactorAction = z.object({
  name: z.string(),
  description: z.string(),
  notApplicableReason: z.string().optional(),
});
const refactors = listOf(z.object({ name: z.string(), actions: listOf(refactorAction) }));

export async function tsserverActions(session: Session, file: string, subject: ActionSubject): Promise<CodeAction[]> {
  const where = { file, ...argumentsFor(subject.range) };
  if ('message' in subject) {
    return (await askTsserver(session, 'getCodeFixes', { ...where, errorCodes: [subject.code] }, fixes))
      .filter(({ changes }) => changes.length > 0)
      .map(({ fixName, description, changes }) => ({
        title: description,
        kind: 'quickfix',
        isPreferred: SURE_FIXES.test(fixName),
        effect: () => Promise.resolve({ edit: editOf(changes) }),
      }));
  }
  const lazily = (title: string, kind: string, ask: (session: Session) => Promise<FileEdits>): CodeAction => ({
    title,
    kind,
    isPreferred: false,
    effect: async (session) => ({ edit: editOf(await ask(session)) }),
  });
  const invoked = { ...where, triggerReason: 'invoked' };
  const refactorings = (await askTsserver(session, 'getApplicableRefactors', invoked, refactors)).flatMap(
    ({ name: refactor, actions }) =>
      actions
        .filter(({ notApplicableReason }) => notApplicableReason === undefined)
        .map(({ name: action, description }) =>
          lazily(description, 'refactor', async (session) => {
            const args = { ...invoked, refactor, action };
            return (await askTsserver(session, 'getEditsForRefactor', args, z.object({ edits: fileEdits }))).edits;
          }),
        ),
  );
  const imports = Object.entries(IMPORT_MODES).map(([title, mode]) =>
    lazily(title, 'source.organizeImports', (session) =>
      askTsserver(session, 'organizeImports', { scope: { type: 'file', args: { file } }, mode }, fileEdits),
    ),
  );
  return [...refactorings, ...imports];
}

type FileEdits = z.infer<typeof fileEdits>;

function argumentsFor({ start, end }: Range): object {
  return {
    startLine: start.line + 1,
    startOffset: start.character + 1,
    endLine: end.line + 1,
    endOffset: end.character + 1,
  };
}

function editOf(files: FileEdits): WorkspaceEdit {
  const documentChanges = files.flatMap(({ fileName, textChanges }) => {
    const uri = uriOf(fileName);
    // Lines count from 1, and the text of a new file is at line 0.
    const isNew = textChanges[0]?.start.line === 0;
    const top = { line: 1, offset: 1 };
    const edits = textChanges.map(({ newText, ...at }) => ({
      newText,
      range: rangeOf(isNew ? { start: top, end: top } : at),
    }));
    return [...(isNew ? [{ kind: 'create' as const, uri }] : []), { textDocument: { uri, version: null }, edits }];
  });
  return { documentChanges };
}
