// Applies the engine's edit as one WorkspaceEdit, which is one step to undo.
import * as vscode from 'vscode';
import type { WindowChange, WindowOutcome } from '../../engine/protocol';
import { canonical } from '../../platform/paths';
import { messageOf, Unavailable } from '../../platform/report';
import { within } from '../../platform/waiting';
import { uriInWindow } from './folders';
import { saveAsTheyAre } from './saving';

/** How long an open editor gets to notice that its file was written. */
const CATCH_UP_MS = 3000;

interface Opened extends WindowChange {
  document: vscode.TextDocument | undefined;
}

export async function applyInWindow(files: WindowChange[]): Promise<WindowOutcome> {
  const edit = new vscode.WorkspaceEdit();
  let clean: Opened[];
  try {
    const opened = await Promise.all(files.map(open));
    // Nothing is awaited from here to `applyEdit`, which refuses a document that changes after the call.
    opened.forEach(requireSameText);
    clean = opened.filter(({ document, spans }) => spans.length > 0 && !document?.isDirty);
    addFileOperations(edit, opened);
    for (const change of opened) addTextEdits(edit, change);
  } catch (error) {
    return { kind: 'refused', reason: messageOf(error) };
  }
  // As a refactoring, VS Code would save the user's unsaved text too.
  if (!(await vscode.workspace.applyEdit(edit, { isRefactoring: false })))
    return { kind: 'failed', reason: 'it rejected the edit' };
  // An agent's next step may be a shell command, which reads the disk.
  const unsaved = await saveAsTheyAre(clean.flatMap((change) => targetOf(change) ?? []));
  return { kind: 'applied', unsaved: unsaved.map(({ fsPath }) => canonical(fsPath)) };
}

async function open(change: WindowChange): Promise<Opened> {
  const { from, before } = change;
  if (from === undefined) return { ...change, document: undefined };
  // The unsaved text may be in an editor that reached the file through a link.
  const document =
    vscode.workspace.textDocuments.find(
      ({ isDirty, uri }) => isDirty && uri.scheme === 'file' && canonical(uri.fsPath) === from,
    ) ?? (await vscode.workspace.openTextDocument(uriInWindow(from)));
  let listener: vscode.Disposable | undefined;
  const caughtUp = new Promise<void>((resolve) => {
    const look = (): unknown => (document.isDirty || isSameButForLineEnds(document.getText(), before)) && resolve();
    listener = vscode.workspace.onDidChangeTextDocument(look);
    look();
  });
  await within(CATCH_UP_MS, caughtUp);
  listener?.dispose();
  return { ...change, document };
}

function isSameButForLineEnds(text: string, other: string): boolean {
  return text.replace(/\r\n?/g, '\n') === other.replace(/\r\n?/g, '\n');
}

function requireSameText({ document, before, spans }: Opened): void {
  if (!document || spans.length === 0) return;
  const name = vscode.workspace.asRelativePath(document.uri);
  const elsewhere = 'The sextant command line can make this edit.';
  if (!document.encoding.startsWith('utf8'))
    throw new Unavailable(`VS Code would save ${name} as ${document.encoding}, not as UTF-8. ${elsewhere}`);
  if (document.getText() === before) return;
  throw new Unavailable(
    isSameButForLineEnds(document.getText(), before)
      ? `${name} has mixed line ends, which VS Code would make all alike. ${elsewhere}`
      : `${name} has just changed, or has other text in this window than on disk or in another window. Ask again.`,
  );
}

function targetOf({ from, to, document }: Opened): vscode.Uri | undefined {
  return to === undefined ? undefined : to === from ? document?.uri : uriInWindow(to);
}

/** They come before the text edits: an undo then finds each document under the name that it was edited by. */
function addFileOperations(edit: vscode.WorkspaceEdit, changes: Opened[]): void {
  const taken = new Set(changes.map(({ from }) => from));
  for (const { from, to, document } of changes) {
    if (to === undefined && document && taken.delete(from)) edit.deleteFile(document.uri);
  }
  let waiting = changes.filter(({ from, to }) => to !== undefined && to !== from);
  while (waiting.length > 0) {
    const next = waiting.find(({ to }) => !taken.has(to));
    const target = next && targetOf(next);
    if (!next || !target) throw new Unavailable('The edit swaps files, which VS Code cannot do in one step.');
    if (next.document) edit.renameFile(next.document.uri, target);
    else edit.createFile(target);
    if (next.from !== undefined) taken.delete(next.from);
    waiting = waiting.filter((change) => change !== next);
  }
}

function addTextEdits(edit: vscode.WorkspaceEdit, change: Opened): void {
  const target = targetOf(change);
  if (!target) return;
  const at = (offset: number): vscode.Position => change.document?.positionAt(offset) ?? new vscode.Position(0, 0);
  for (const { start, end, text } of change.spans) edit.replace(target, new vscode.Range(at(start), at(end)), text);
}
