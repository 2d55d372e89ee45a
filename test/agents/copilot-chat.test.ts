// The packaged VSIX in real Copilot agent mode, on a scripted model. Each test asserts on what the model was sent.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { startCopilotChat, type CopilotChat } from '../support/copilot-chat';
import { newsIn } from '../support/scripted-model';
import { CHANGE, expectToldOnceAndHandedBackOnce, FILES, SHELL_CHANGE } from './signature-change';

let chat: CopilotChat;
const file = (name: string) => path.join(chat.editor.folder, name);

beforeAll(async () => {
  // A loaded machine may need longer than the default to start a server.
  const homeFiles = { '.mework/lsp.json': { options: { checkTimeout: 40_000 } } };
  chat = await startCopilotChat({ files: FILES, homeFiles });
});
afterAll(() => chat?.close());
beforeEach(async () => {
  await chat.editor.run(async (vscode) => {
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  });
  await chat.editor.write(FILES);
});

test("answers the model's lsp call, unsaved text included", async () => {
  const requests = await chat.turn([
    // Sending a prompt saves every file, so the user types while the model thinks.
    async () => {
      await chat.editor.run(async (vscode, file) => {
        const editor = await vscode.window.showTextDocument(vscode.Uri.file(file));
        await editor.edit((edit) => edit.insert(new vscode.Position(2, 0), 'f(2); // unsaved\n'));
      }, file('b.ts'));
      return { tool: 'lsp', input: { operation: 'findReferences', symbol: 'f' } };
    },
  ]);

  const offered = requests[0].tools.find((tool) => tool.function.name === 'lsp');
  expect(offered.function.parameters).toMatchObject({ properties: { operation: {}, symbol: {} } });
  expect(newsIn(requests[1])).toBe(
    [
      '4 references to f in 2 files',
      'a.ts',
      '  1:17 export function f(n: number) {',
      'b.ts',
      "  1:10 import { f } from './a';",
      '  2:1 f(1);',
      '  3:1 f(2); // unsaved',
    ].join('\n'),
  );
  expect(readFileSync(file('b.ts'), 'utf8')).toBe(FILES['b.ts']);
});

const edit = () => ({
  tool: 'replace_string_in_file',
  input: { filePath: file('a.ts'), oldString: CHANGE.from, newString: CHANGE.to },
});
const shell = () => ({
  tool: 'run_in_terminal',
  input: { command: SHELL_CHANGE, explanation: 'Change the signature', goal: 'Change the signature', mode: 'sync' },
});

test.for([
  ['the shell', shell],
  ['an edit tool', edit],
] as const)('a signature changed with %s is told once and handed back once', async ([, change]) => {
  const requests = await chat.turn([
    change(),
    // This runtime does not wait for a hook after a tool, so the news comes with the next tool's result.
    async () => {
      await chat.editor.tool('lsp', { operation: 'diagnostics', filePath: 'a.ts' });
      return { tool: 'list_dir', input: { path: chat.editor.folder } };
    },
    { say: 'Changed the signature.' },
  ]);
  expectToldOnceAndHandedBackOnce(requests, 2);
});
