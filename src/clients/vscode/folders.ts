import path from 'node:path';
import * as vscode from 'vscode';
import { canonical, isInside } from '../../platform/paths';

/** The window's folders that are on a disk: the engine reads no other kind. */
export function localFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === 'file')
    .map(({ uri }) => uri.fsPath);
}

/** The engine resolves links. In a folder opened through one, its spelling would open a second editor on the file. */
export function uriInWindow(file: string): vscode.Uri {
  for (const folder of localFolders()) {
    if (isInside(folder, file)) break;
    const real = canonical(folder);
    if (isInside(real, file)) return vscode.Uri.file(path.join(folder, path.relative(real, file)));
  }
  return vscode.Uri.file(file);
}

/** The file in the active editor, if it is on a disk. */
export function activeFileEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.uri.scheme === 'file' ? editor : undefined;
}

export function folderOf(uri: vscode.Uri): string | undefined {
  return vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
}

/** The folder that a command is about: the only one, the active file's, or one that the user picks. */
export async function chooseFolder(): Promise<string | undefined> {
  const folders = localFolders();
  if (folders.length === 0) void vscode.window.showWarningMessage('Sextant works in a folder. Open one first.');
  if (folders.length <= 1) return folders[0];
  const editor = activeFileEditor();
  return (editor && folderOf(editor.document.uri)) ?? (await vscode.window.showWorkspaceFolderPick())?.uri.fsPath;
}
