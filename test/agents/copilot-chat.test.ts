// The packaged VSIX in real Copilot agent mode, on a scripted model. Each test asserts on what the model was sent.
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { startCopilotChat, type CopilotChat } from '../support/copilot-chat';
import { runCopilot } from '../support/copilot-cli';
import { newsIn, type Reply } from '../support/scripted-model';
import { CHANGE, expectToldOnceAndHandedBackOnce, FILES, FINISH, HANDED_BACK, SHELL_CHANGE } from './signature-change';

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
  rmSync(file('c.ts'), { force: true });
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

async function changeSignature(change: Reply) {
  const requests = await chat.turn([
    change,
    // This runtime does not wait for a hook after a tool, so the news comes with the next tool's result.
    async () => {
      await chat.editor.tool('lsp', { operation: 'diagnostics', filePath: 'a.ts' });
      return { tool: 'list_dir', input: { path: chat.editor.folder } };
    },
    FINISH,
  ]);
  expectToldOnceAndHandedBackOnce(requests, 2);
}

test('a signature changed with the shell is told once and handed back once', () => changeSignature(shell()));

test('a signature changed with an edit tool is told once and handed back once', () => changeSignature(edit()));

test('a file that the model creates just before it finishes is checked, though VS Code saves it late', async () => {
  const input = { filePath: file('c.ts'), content: "import { f } from './a';\nf();\n" };
  const news = (await chat.turn([{ tool: 'create_file', input }, FINISH])).map(newsIn);
  expect(news.slice(2)).toEqual([expect.stringContaining(HANDED_BACK)]);
  expect(news[2]).toContain('c.ts\n  2:1 error Expected 1 arguments, but got 0. (ts 2554)');
});

test("a subagent's prompt, which looks like the user's, does not excuse an edit made before it", async () => {
  const subagent = { tool: 'runSubagent', input: { prompt: 'Look around.', description: 'Look around' } };
  const news = (await chat.turn([edit(), subagent, { say: 'Looked.' }, FINISH])).map(newsIn);
  expect(news[3]).toContain('Looked.');
  expect(news.slice(4)).toEqual([expect.stringContaining(HANDED_BACK)]);
});

describe('after "Set Up Copilot CLI" in the palette', () => {
  beforeAll(async () => {
    await chat.editor.run((vscode) => vscode.commands.executeCommand('sextant.setUpCopilot'));
  });

  // VS Code reads the hooks in ~/.copilot too, so that each now runs twice.
  test('agent mode is still told once and handed back once', () => changeSignature(edit()));

  test("Copilot CLI gets the tool and the hooks from the VSIX alone, in the window's engine", async () => {
    const { folder, home } = chat.editor;
    const requests = await runCopilot({
      cwd: folder,
      env: { HOME: home, PATH: '/gone' },
      script: [
        { tool: 'sextant-lsp', input: { operation: 'findReferences', symbol: 'f', filePath: 'a.ts' } },
        { tool: 'edit', input: { path: file('a.ts'), old_str: CHANGE.from, new_str: CHANGE.to } },
        FINISH,
      ],
    });
    expect(newsIn(requests[1])).toMatch(/^3 references to f/);
    expect(requests.slice(3).map(newsIn)).toEqual([expect.stringContaining(HANDED_BACK)]);
    expect(readFileSync(path.join(home, '.mework/sextant/pointer'), 'utf8')).toMatch(
      /extensions.sextant.*dist\nwindow\n$/,
    );
  });
});
