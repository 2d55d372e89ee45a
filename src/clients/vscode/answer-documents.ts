import * as vscode from 'vscode';

const SCHEME = 'sextant-answer';

/** Shows an answer's text, unchanged, in a read-only editor. */
export class AnswerDocuments implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private shown = 0;
  private readonly listeners = [
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.query),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.query)),
  ];

  async show(title: string, text: string, viewColumn?: vscode.ViewColumn): Promise<void> {
    const query = String(++this.shown);
    this.texts.set(query, text);
    // The suffix chooses the grammar.
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title.replace(/[\\/]/g, ' ')}.sextant`, query });
    await vscode.window.showTextDocument(uri, { viewColumn, preview: true });
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }
}
