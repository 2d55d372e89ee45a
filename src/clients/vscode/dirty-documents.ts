import * as vscode from 'vscode';
import { DirtyNotification } from '../../engine/protocol';
import type { Feature } from './feature';

/** LSP has no word for "unsaved", and only an unsaved buffer outranks the disk. */
export const dirtyDocuments: Feature = ({ engine, own }) => {
  const told = new Set<string>();

  function tell(document: vscode.TextDocument): void {
    const uri = document.uri.toString();
    if (document.uri.scheme !== 'file' || document.isDirty === told.has(uri)) return;
    if (document.isDirty) told.add(uri);
    else told.delete(uri);
    engine.notify(DirtyNotification, { uri, dirty: document.isDirty });
  }

  own(
    engine.onDidConnect(() => {
      told.clear();
      vscode.workspace.textDocuments.forEach(tell);
    }),
    // A document can open dirty: restored after a reload, or reopened by a change of language.
    vscode.workspace.onDidOpenTextDocument(tell),
    // After the language client's listener of the same event, so that the text is sent before it counts.
    vscode.workspace.onDidChangeTextDocument(({ document }) => queueMicrotask(() => tell(document))),
    vscode.workspace.onDidSaveTextDocument(tell),
    vscode.workspace.onDidCloseTextDocument((document) => told.delete(document.uri.toString())),
  );
};
