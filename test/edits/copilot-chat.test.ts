// The packaged VSIX in a real VS Code, and in real Copilot agent mode on a scripted model.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { startCopilotChat, type CopilotChat } from '../support/copilot-chat';
import { workbenchOf, type Workbench } from '../support/editor-workbench';
import { newsIn } from '../support/scripted-model';
import { mapValues, TSCONFIG } from './project';

const SOURCES = {
  'a.ts': '\ufeff/* 😀 */ export function §(n: number) {  \r\n  return n;\r\n}',
  'b.ts': "import { § } from './a';\n§(1);\n",
  'c.ts': "import { § } from './a';\n§(   2 );\n",
};
const named = (name: string) => mapValues(SOURCES, (text) => text.replaceAll('§', name));
const FILES = named('f');
const RENAME = { operation: 'rename', symbol: 'f', newName: 'total' };
let chat: CopilotChat;
let ui: Workbench;

const file = (name: string) => path.join(chat.editor.folder, name);
const onDisk = (name: string) => readFileSync(file(name), 'utf8');
const allOnDisk = () => mapValues(SOURCES, (_, name) => onDisk(name));
const inEditor = (name: string) =>
  chat.editor.run(async (vscode, file) => (await vscode.workspace.openTextDocument(file)).getText(), file(name));
const setting = (name: string, value?: unknown) =>
  chat.editor.run(
    (vscode, name, value) => vscode.workspace.getConfiguration().update(name, value ?? undefined, true),
    name,
    value,
  );

/** Not "Save All", which misses a file until VS Code has opened a tab for it. */
const saveEach = () =>
  chat.editor.run(async (vscode) => {
    for (const document of vscode.workspace.textDocuments)
      if (document.isDirty && document.uri.scheme === 'file') await document.save();
  });

async function undoIn(name: string) {
  await ui.open(name);
  await chat.editor.page.locator('.editor-instance .monaco-editor .view-lines').first().click();
  await chat.editor.page.keyboard.press('Control+z');
}

beforeAll(async () => {
  const homeFiles = { '.mework/lsp.json': { options: { checkTimeout: 40_000 } } };
  chat = await startCopilotChat({ files: { ...FILES, 'tsconfig.json': TSCONFIG }, homeFiles });
  ui = workbenchOf(chat.editor);
});
afterAll(() => chat?.close());
beforeEach(async () => {
  await ui.reset();
  rmSync(file('lib'), { recursive: true, force: true });
  await chat.editor.write(FILES);
});

test('in agent mode the user is asked first, unsaved text is kept, and one undo takes it all back', async () => {
  const typed = `// unsaved\n${FILES['b.ts']}f(3);\n`;
  let wasAsked = false;
  const requests = await chat.turn(
    [
      // Sending a prompt saves every file, so the user types while the model thinks.
      async () => {
        await ui.open('b.ts');
        await ui.edit(typed);
        return { tool: 'lsp_edit', input: RENAME };
      },
    ],
    'Rename f.',
    async () => {
      const session = chat.editor.page.locator('.interactive-session');
      await expect.poll(() => session.innerText()).toContain('Rename f to total, wherever it is used.');
      expect([allOnDisk(), await inEditor('b.ts')]).toEqual([FILES, typed]);
      wasAsked = true;
    },
  );
  expect(wasAsked).toBe(true);
  expect(newsIn(requests[1])).toMatch(
    /^Renamed f to total \(3 files\)\n {2}b\.ts \(3 edits, in the editor only[^]*\nNo new errors/,
  );
  expect(allOnDisk()).toEqual({ ...named('total'), 'b.ts': FILES['b.ts'] });
  expect(await inEditor('b.ts')).toBe(typed.replace(/\bf\b/g, 'total'));

  await undoIn('b.ts');
  await expect
    .poll(() => Promise.all(['a.ts', 'b.ts', 'c.ts'].map(inEditor)))
    .toEqual([FILES['a.ts'].slice(1), typed, FILES['c.ts']]);
  await saveEach();
  await expect.poll(allOnDisk).toEqual({ ...FILES, 'b.ts': typed });
});

test('a preview asks nothing, and changes nothing', async () => {
  const requests = await chat.turn([{ tool: 'lsp_edit', input: { ...RENAME, preview: true } }], 'Show it.', () => {
    throw new Error('It asked');
  });
  expect(newsIn(requests[1])).toContain('+total(1);');
  expect(allOnDisk()).toEqual(FILES);
});

test('a move with its imports is one undo step too', async () => {
  const requests = await chat.turn([
    { tool: 'lsp_edit', input: { operation: 'moveFile', filePath: 'a.ts', newPath: 'lib/d.ts' } },
  ]);
  expect(newsIn(requests[1])).toMatch(/^Moved a\.ts to lib\/d\.ts \(3 files\)[^]*\nNo new errors/);
  expect([existsSync(file('a.ts')), onDisk('lib/d.ts')]).toEqual([false, FILES['a.ts']]);
  expect(onDisk('c.ts')).toBe(FILES['c.ts'].replace('./a', './lib/d'));

  await undoIn('b.ts');
  await expect.poll(() => existsSync(file('a.ts'))).toBe(true);
  await saveEach();
  await expect.poll(allOnDisk).toEqual(FILES);
});

test('a moved file keeps its unsaved text', async () => {
  const typed = `${FILES['b.ts']}// unsaved\n`;
  const requests = await chat.turn([
    async () => {
      await ui.open('b.ts');
      await ui.edit(typed);
      return { tool: 'lsp_edit', input: { operation: 'moveFile', filePath: 'b.ts', newPath: 'lib/b.ts' } };
    },
  ]);
  expect(newsIn(requests[1])).toMatch(/^Moved [^]*still unsaved\)\nNo new errors/);
  expect([onDisk('lib/b.ts'), await inEditor('lib/b.ts')]).toEqual([FILES['b.ts'], typed.replace('./a', '../a')]);
});

test('saving formats nothing, whatever the settings', async () => {
  const settings = ['editor.formatOnSave', 'files.trimTrailingWhitespace', 'files.insertFinalNewline'];
  for (const name of settings) await setting(name, true);
  await chat.turn([{ tool: 'lsp_edit', input: RENAME }]);
  for (const name of settings) await setting(name);
  expect(allOnDisk()).toEqual(named('total'));
});

test('a file with mixed line ends, which VS Code would rewrite, refuses the edit', async () => {
  const files = { ...FILES, 'mixed.ts': "import { f } from './a';\r\nf(1);\nf(2);\n" };
  await chat.editor.write(files);
  const requests = await chat.turn([{ tool: 'lsp_edit', input: RENAME }]);
  expect(newsIn(requests[1])).toMatch(/^Unavailable: Nothing was changed\. mixed\.ts has mixed line ends/);
  expect(mapValues(files, (_, name) => onDisk(name))).toEqual(files);
});
