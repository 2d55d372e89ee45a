import { chmod } from 'node:fs/promises';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type Editor, startEditor } from '../support/editor';
import { writeFiles } from '../support/editor-profile';
import { type Workbench, workbenchOf } from '../support/editor-workbench';
import { toolEnvironment } from '../support/toolchain';

const FILE = '.mework/lsp.json';
let editor: Editor;
let ui: Workbench;

beforeAll(async () => {
  const environment = await toolEnvironment('pyright', 'typescript-language-server');
  editor = await startEditor({
    environment,
    files: {
      '.mework/schema.json': '{}',
      'a.x': 'def answer(): pass\n',
      Dockerfile: 'def answer(): pass\n',
      'a.tsx': 'export const answer = <a />;\n',
    },
  });
  ui = workbenchOf(editor);
  await writeFiles(editor.folder, { 'tools/own': '#!/bin/sh\nexec pyright-langserver "$@"\n' });
  await chmod(path.join(editor.folder, 'tools/own'), 0o755);
  await ui.statusBar.waitFor();
});
afterEach(() => ui.reset());
afterAll(() => editor?.close());

const completions = () =>
  editor.run(async ({ commands, window, CompletionItemKind }) => {
    const { document, selection } = window.activeTextEditor;
    const { items } = await commands.executeCommand(
      'vscode.executeCompletionItemProvider',
      document.uri,
      selection.active,
    );
    return items.filter(({ kind }) => kind !== CompletionItemKind.Text).map(({ label }) => label.label ?? label);
  });

test.each(['Workspace', 'User'])(
  'Open %s lsp.json makes a valid file, where completion offers servers, then keys',
  async (layer) => {
    await ui.palette(`Open ${layer} lsp.json`);
    const file = path.join(layer === 'User' ? editor.home : editor.folder, FILE);
    await expect.poll(() => editor.run(({ window }) => window.activeTextEditor?.document.fileName)).toBe(file);
    await expect.poll(completions).toEqual(expect.arrayContaining(['gopls', 'zls']));
    expect(await ui.problems(file)).toEqual([]);

    await ui.edit('{ "lspServers": { "mine": { } } }');
    await ui.open(file, '} } }');
    await expect.poll(completions).toEqual(expect.arrayContaining(['command', 'extensionToLanguage', 'rootMarkers']));
  },
);

test.each(['lsp.json', 'other/lsp.json', '.github/lsp.json', '.mework/other.json', 'not.mework/lsp.json'])(
  '%s gets neither our completion nor our grammar',
  async (file) => {
    await editor.write({ [file]: '{ "lspServers": { } }' });
    await ui.open(file, '} }');
    expect(await completions()).toEqual([]);
    expect(await editor.run(({ window }) => window.activeTextEditor.document.languageId)).toBe('json');
  },
);

test('a key has hover text, and a variable its own colour', async () => {
  await ui.open(FILE);
  await ui.edit('{ "lspServers": { "s": { "command": "before${HOME}" } } }');
  await ui.open(FILE, 'command');
  await ui.command('editor.action.showHover');
  await editor.page.locator('.monaco-hover').getByText('never through a shell').waitFor();
  const tokenClass = (text) => editor.page.locator('.view-line span span', { hasText: text }).getAttribute('class');
  await expect.poll(async () => (await tokenClass('HOME')) === (await tokenClass('before'))).toBe(false);
});

const RUN = '"command": "pyright-langserver", "args": ["--stdio"]';
const X = '"extensionToLanguage": { ".x": "python" }';
const one = (keys, name = 's') => `{\n  // note\n  "lspServers": {\n    "${name}": { ${keys} } // note\n  }\n}\n`;

async function expectAnswer(filePath) {
  await ui.save();
  await writeFiles(editor.home, { [FILE]: { options: { trustedWorkspaces: [editor.folder] } } });
  expect(await editor.tool('lsp', { operation: 'documentSymbol', filePath })).toMatch(/^1 symbol[^]*answer/);
}

/** Waits out a fault first, so that an empty Problems is known to be about the text that follows. */
async function expectNoProblems(text) {
  await ui.edit(one(`${RUN}, ${X}, "sentinel": 1`));
  await expect.poll(() => ui.problems(FILE)).toMatchObject([{ span: '"sentinel"' }]);
  await ui.edit(text);
  await expect.poll(() => ui.problems(FILE)).toEqual([]);
}

test.each([
  ["Copilot CLI's spelling", one(`${RUN}, "fileExtensions": { ".x": "python" }`)],
  ['$schema and _comment', `{ "$schema": "./schema.json", "_comment": "", "lspServers": { "s": { ${RUN}, ${X} } } }`],
  ['a trailing comma', one(`${RUN}, ${X},`)],
  ['a Dockerfile key', one(`${RUN}, "extensionToLanguage": { "Dockerfile": "python" }`), 'Dockerfile'],
  ['a relative command', one(`"command": "./tools/own", "args": ["--stdio"], ${X}`)],
  ['an empty default', one(`"command": "pyright-langserver\${NOPE:-}", "args": ["--stdio"], ${X}`)],
  ['an override with no command', one('"requestTimeout": 60000', 'typescript-language-server'), 'a.tsx'],
])('%s just works', async (_, text, asks = 'a.x') => {
  await ui.open(FILE);
  await expectNoProblems(text);
  await expectAnswer(asks);
});

// «» marks the span of the one message.
test.each([
  ['a bare map', `{\n  // note\n  «"s"»: { ${RUN}, ${X} } // note\n}\n`],
  ...['servers', 'languages', 'languageServers'].map((key) => [
    key,
    one(`${RUN}, ${X}`).replace('"lspServers"', `«"${key}"»`),
  ]),
  ["a plugin's root", one(`"command": «"\${CLAUDE_PLUGIN_ROOT}/tools/own"», "args": ["--stdio"], ${X}`)],
  ['command as an array', one(`"command": «["pyright-langserver", "--stdio"]», ${X}`)],
  ['arguments in the command', one(`"command": «"pyright-langserver --stdio"», ${X}`)],
  ['a misspelt key', one(`"command": "pyright-langserver", «"arg"»: ["--stdio"], ${X}`)],
  [
    '.tsx as typescript',
    one('"command": "typescript-language-server", "args": ["--stdio"], "fileExtensions": { ".tsx": «"typescript"» }'),
    'a.tsx',
  ],
])('%s gets one message, and a quick fix that leaves a working file', async (_, marked, asks = 'a.x') => {
  const span = /«(.*)»/.exec(marked)[1];
  await ui.open(FILE);
  await ui.edit(marked.replace(/[«»]/g, ''));
  await expect.poll(() => ui.problems(FILE)).toMatchObject([{ span, source: 'Sextant' }]);

  await ui.open(FILE, span);
  await ui.command('editor.action.codeAction', { kind: 'quickfix', preferred: true, apply: 'first' });
  await expect.poll(() => ui.problems(FILE)).toEqual([]);
  expect((await ui.text()).match(/note/g)).toHaveLength(2);
  await expectAnswer(asks);
});

test('a duplicate name is not listed by us as well as by VS Code', async () => {
  await ui.open(FILE);
  await ui.edit(`{ "lspServers": { "s": { ${RUN}, ${X} }, "s": { ${RUN}, ${X}, "sentinel": 1 } } }`);
  const listed = async () =>
    (await ui.problems(FILE)).map(({ span, source }) => `${span} ${source === 'Sextant'}`).sort();
  await expect.poll(listed).toEqual(['"s" false', '"s" false', '"sentinel" true']);
});

test("Copilot CLI's file gets our findings, and none for its own keys", async () => {
  await ui.open('.github/lsp.json');
  await ui.edit(
    '{ "lspServers": { "c": { "command": "absent", "fileExtensions": { ".c": "c" }, "spawnTimeoutMs": 1 } } }',
  );
  await expect.poll(() => ui.problems('.github/lsp.json')).toMatchObject([{ span: '"absent"', source: 'Sextant' }]);
});
