import * as vscode from 'vscode';
import type { Row } from '../../engine/protocol';
import { withoutIcons } from './plain-text';
import { fileLabel, locationOf } from './rows';

interface RowItem extends vscode.QuickPickItem {
  row: Row;
}

export async function openRow(
  row: Row,
  options: vscode.TextDocumentShowOptions = {},
): Promise<vscode.TextEditor | undefined> {
  const location = locationOf(row);
  return location && vscode.window.showTextDocument(location.uri, { ...options, selection: location.range });
}

/** Lists rows, and previews the one in focus. Escape goes back to where the user was. */
export async function pickRow(headline: string, rows: Row[]): Promise<Row | undefined> {
  const before = vscode.window.activeTextEditor;
  const selection = before?.selection;
  let previews = Promise.resolve();
  let focused: Row | undefined;
  const highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.rangeHighlightBackground'),
  });
  async function preview(row: Row): Promise<void> {
    const editor = await openRow(row, { preview: true, preserveFocus: true });
    editor?.setDecorations(highlight, [editor.selection]);
  }
  const picked = await vscode.window.showQuickPick(rows.map(rowItem), {
    title: headline,
    placeHolder: 'Type to filter',
    matchOnDescription: true,
    onDidSelectItem: ({ row }: RowItem) => {
      focused = row;
      // In turn, so that a slow file cannot open over a later one. One that cannot be opened just has no preview.
      previews = previews.then(() => (row === focused ? preview(row) : undefined)).catch(() => undefined);
    },
  });
  focused = undefined;
  await previews;
  highlight.dispose();
  if (!picked && before)
    await vscode.window.showTextDocument(before.document, { viewColumn: before.viewColumn, selection });
  return picked?.row;
}

function rowItem(row: Row): RowItem {
  return {
    row,
    label: '\u2003'.repeat(row.depth ?? 0) + withoutIcons(row.text),
    description: withoutIcons(`${fileLabel(row)}:${row.line}`),
    detail: row.details?.length ? withoutIcons(row.details.map((line) => line.trim()).join(' ')) : undefined,
  };
}
