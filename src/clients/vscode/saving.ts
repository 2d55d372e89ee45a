import * as vscode from 'vscode';

const REWRITING_SETTINGS = [
  'editor.formatOnSave',
  'files.trimTrailingWhitespace',
  'files.insertFinalNewline',
  'files.trimFinalNewlines',
];

/** Saves the documents with no formatting on save, and gives those that could not be saved. */
export async function saveAsTheyAre(uris: vscode.Uri[]): Promise<vscode.Uri[]> {
  const documents = await Promise.all(uris.map(async (uri) => vscode.workspace.openTextDocument(uri)));
  const rewritten = documents.filter(isRewrittenOnSave);
  await Promise.allSettled(documents.filter((each) => !rewritten.includes(each)).map(async (each) => each.save()));
  // The one way to save without formatting is a command that acts on the active editor.
  const active = vscode.window.activeTextEditor;
  for (const document of rewritten) {
    await vscode.window.showTextDocument(document, { preview: false });
    if (vscode.window.activeTextEditor?.document === document)
      await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
  }
  if (active && rewritten.length > 0 && !active.document.isClosed)
    await vscode.window.showTextDocument(active.document, active.viewColumn);
  return documents.filter(({ isDirty }) => isDirty).map(({ uri }) => uri);
}

function isRewrittenOnSave(document: vscode.TextDocument): boolean {
  const settings = vscode.workspace.getConfiguration(undefined, document);
  const actions = Object.keys(settings.get<object | null>('editor.codeActionsOnSave') ?? {});
  // EditorConfig's extension trims and ends lines by a file of its own.
  const hasEditorConfig = vscode.extensions.getExtension('EditorConfig.EditorConfig') !== undefined;
  return hasEditorConfig || actions.length > 0 || REWRITING_SETTINGS.some((name) => settings.get(name));
}
