// The prompt before a workspace's entry runs. It is not modal: it comes while the user types, and a dialog would take
// their next Enter for a yes.
import path from 'node:path';
import * as vscode from 'vscode';
import { type ConsentQuestion, ConsentRequest, ForgetConsentRequest } from '../../engine/protocol';
import type { Feature } from './feature';
import { chooseFolder } from './folders';
import { showAnswer } from './messages';
import { withoutLinks } from './plain-text';

const SCHEME = 'sextant-consent';
const ALLOW = 'Allow';
const DECLINE = "Don't Allow";
/** Short enough for a narrow editor, so that nothing can be pushed out of sight to the right. */
const WIDTH = 38;

/** Characters that are invisible, or that reorder the text, are spelled as JSON escapes. Long lines are folded. */
function legible(text: string): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text
    .replace(/(?![\n ])[\p{C}\p{Z}]/gu, (character) => character.split('').map(escape).join(''))
    .replace(new RegExp(`.{${WIDTH}}(?=.)`, 'gu'), '$&↩\n');
}

export const consent: Feature = ({ engine, own }) => {
  const texts = new Map<string, string>();
  let shown = 0;

  async function prompt(
    { folder, name, text }: ConsentQuestion,
    token: vscode.CancellationToken,
  ): Promise<boolean | null> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/Allow ${name}.txt`, query: String(++shown) });
    const body = legible(text);
    const lines = body.split('\n').length;
    const warning =
      'It runs with all your rights, and an\nagent may have written it. "env" and\noptions can run code too.';
    texts.set(uri.query, `${lines} lines from the lsp.json in\n${legible(folder)}\n\n${warning}\n\n${body}\n`);
    try {
      await vscode.window.showTextDocument(uri, {
        viewColumn: vscode.ViewColumn.Beside,
        preserveFocus: true,
        preview: false,
      });
      const choice = await new Promise<string | undefined>((resolve) => {
        token.onCancellationRequested(() => resolve(undefined));
        const question = `May the language server "${name}" from the lsp.json in ${path.basename(folder)} run? Its whole entry is open in the tab "Allow ${name}".`;
        void vscode.window.showWarningMessage(withoutLinks(question), ALLOW, DECLINE).then(resolve);
      });
      return choice === undefined ? null : choice === ALLOW;
    } finally {
      texts.delete(uri.query);
      const tabs = vscode.window.tabGroups.all
        .flatMap((group) => group.tabs)
        .filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());
      void vscode.window.tabGroups.close(tabs, true);
    }
  }

  own(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => texts.get(query),
    }),
  );
  engine.onRequest(ConsentRequest, prompt);
  return {
    commands: {
      'sextant.forgetConsent': async () => {
        const folder = await chooseFolder();
        if (folder) showAnswer(await engine.request(ForgetConsentRequest, { folder }));
      },
    },
  };
};
