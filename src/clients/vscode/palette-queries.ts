import * as vscode from 'vscode';
import type { Answer } from '../../engine/protocol';
import type { QueryInput } from '../../tools/schemas';
import type { Feature } from './feature';
import { activeFileEditor, chooseFolder } from './folders';
import { HierarchyView } from './hierarchy-view';
import { cancellable, showAnswer } from './messages';
import { openRow, pickRow } from './row-picker';
import { cursorTarget, pickTarget, wordAtCursor } from './target-picker';

type Operation = QueryInput['operation'];
type Fields = Omit<QueryInput, 'operation'>;

interface PaletteQuery {
  title: string;
  asks: (title: string) => Fields | undefined | Promise<Fields | undefined>;
  /** `jump` is a list that opens its row at once when there is only one. */
  shows: 'jump' | 'list' | 'text' | { treeIcon: string };
}

const TREE_DEPTH = 3;
const QUERIES: Record<Operation, PaletteQuery> = {
  goToDefinition: { title: 'Go to Definition', asks: pickTarget, shows: 'jump' },
  goToTypeDefinition: { title: 'Go to Type Definition', asks: pickTarget, shows: 'jump' },
  goToImplementation: { title: 'Go to Implementation', asks: pickTarget, shows: 'jump' },
  findReferences: { title: 'Find References', asks: pickTarget, shows: 'list' },
  hover: { title: 'Type and Documentation', asks: pickTarget, shows: 'text' },
  readSymbol: { title: 'Read Symbol', asks: pickTarget, shows: 'text' },
  documentSymbol: { title: 'Go to Symbol in File', asks: inActiveFile(fileTarget), shows: 'list' },
  workspaceSymbol: { title: 'Go to Symbol in Workspace', asks: askForQuery, shows: 'list' },
  prepareCallHierarchy: { title: 'Go to Call Hierarchy Item', asks: pickTarget, shows: 'jump' },
  incomingCalls: { title: 'Incoming Calls', asks: pickTarget, shows: { treeIcon: 'call-incoming' } },
  outgoingCalls: { title: 'Outgoing Calls', asks: pickTarget, shows: { treeIcon: 'call-outgoing' } },
  supertypes: { title: 'Supertypes', asks: pickTarget, shows: { treeIcon: 'type-hierarchy-super' } },
  subtypes: { title: 'Subtypes', asks: pickTarget, shows: { treeIcon: 'type-hierarchy-sub' } },
  diagnostics: { title: 'Errors and Warnings', asks: askForScope, shows: 'list' },
  checkEdits: { title: 'Check Edits', asks: () => ({}), shows: 'list' },
  codeActions: { title: 'Quick Fixes', asks: inActiveFile(cursorTarget), shows: 'text' },
  status: { title: 'Status', asks: () => ({}), shows: 'text' },
};

/** One command for each of the `lsp` tool's operations, named `sextant.<operation>`. */
export const paletteQueries: Feature = ({ engine, answers, own }) => {
  const hierarchy = new HierarchyView();
  own(hierarchy);

  async function run(operation: Operation, folder: string, fields: Fields): Promise<void> {
    const { title, shows } = QUERIES[operation];
    const input = { operation, ...fields, depth: typeof shows === 'object' ? TREE_DEPTH : undefined };
    const answer = await cancellable(`Sextant: ${title}`, (token) =>
      engine.query({ folder, input, rows: true }, token),
    );
    if (!answer) return;
    if (answer.status !== 'ambiguous') return present(QUERIES[operation], answer);
    const meant = await pickRow(headlineOf(answer), answer.rows ?? []);
    if (meant) await run(operation, folder, { filePath: meant.file, line: meant.line, character: meant.character });
  }

  async function present({ title, shows }: PaletteQuery, answer: Answer): Promise<void> {
    const { status, text, rows = [] } = answer;
    if (status === 'unavailable') return showAnswer(answer);
    if (shows === 'text') return answers.show(title, text, vscode.ViewColumn.Beside);
    if (rows.length === 0) return showAnswer(answer);
    const headline = headlineOf(answer);
    if (typeof shows === 'object') return hierarchy.show(title, headline, rows, shows.treeIcon);
    // A quick pick's title has no room for what is missing from the answer.
    if (status === 'incomplete') showAnswer({ status, text: headline });
    const row = shows === 'jump' && rows.length === 1 ? rows[0] : await pickRow(headline, rows);
    if (row) await openRow(row);
  }

  const command = (operation: Operation) => async () => {
    const { title, asks } = QUERIES[operation];
    const folder = await chooseFolder();
    const fields = folder && (await asks(title));
    if (folder && fields) await run(operation, folder, fields);
  };
  const operations = Object.keys(QUERIES) as Operation[];
  return {
    commands: {
      ...Object.fromEntries(operations.map((operation) => [`sextant.${operation}`, command(operation)])),
      'sextant.closeHierarchy': () => hierarchy.close(),
    },
  };
};

function headlineOf({ text }: Answer): string {
  return text.split('\n', 1).join();
}

function fileTarget({ document }: vscode.TextEditor): Fields {
  return { filePath: document.uri.fsPath };
}

function inActiveFile(fieldsOf: (editor: vscode.TextEditor) => Fields): () => Fields | undefined {
  return () => {
    const editor = activeFileEditor();
    if (!editor) void vscode.window.showWarningMessage('Open a file first.');
    return editor && fieldsOf(editor);
  };
}

async function askForQuery(title: string): Promise<Fields | undefined> {
  const query = await vscode.window.showInputBox({
    title,
    placeHolder: 'A name, or part of one',
    value: wordAtCursor()?.word,
  });
  return query ? { query } : undefined;
}

async function askForScope(title: string): Promise<Fields | undefined> {
  const editor = activeFileEditor();
  if (!editor) return {};
  const scopes = [
    { label: 'This file', fields: fileTarget(editor) },
    { label: 'The whole folder', fields: {} },
  ];
  return (await vscode.window.showQuickPick(scopes, { title }))?.fields;
}
