import * as vscode from 'vscode';
import type { QueryInput } from '../../tools/schemas';
import { activeFileEditor } from './folders';
import { withoutIcons } from './plain-text';

export type Target = Pick<QueryInput, 'symbol' | 'filePath' | 'line' | 'character'>;

interface TargetItem extends vscode.QuickPickItem {
  target: Target;
}

export function cursorTarget({ document, selection }: vscode.TextEditor): Target {
  return { filePath: document.uri.fsPath, line: selection.start.line + 1, character: selection.start.character + 1 };
}

/** Enter takes the symbol at the cursor, unless the user types a name. */
export function pickTarget(title: string): Promise<Target | undefined> {
  const cursor = wordAtCursor();
  const atCursor = cursor
    ? [{ label: withoutIcons(cursor.word), description: 'at the cursor', target: cursor.target }]
    : [];
  const picker = vscode.window.createQuickPick<TargetItem>();
  picker.title = title;
  picker.placeholder = `${cursor ? 'Press Enter for the symbol at the cursor, or type' : 'Type'} a name, such as Cart.total`;
  picker.items = atCursor;
  picker.onDidChangeValue((value) => {
    const symbol = value.trim();
    const named = { label: withoutIcons(symbol), description: 'by name', alwaysShow: true, target: { symbol } };
    picker.items = symbol ? [named] : atCursor;
  });
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      // The only item, not the selection: that lags behind fast typing.
      if (!picker.items[0]) return;
      resolve(picker.items[0].target);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}

export function wordAtCursor(): { word: string; target: Target } | undefined {
  const editor = activeFileEditor();
  const range = editor?.document.getWordRangeAtPosition(editor.selection.start);
  if (!editor || !range) return undefined;
  // From the word's start: a cursor just past its end is on it for the user, but not for every server.
  const target = { ...cursorTarget(editor), character: range.start.character + 1 };
  return { word: editor.document.getText(range), target };
}
