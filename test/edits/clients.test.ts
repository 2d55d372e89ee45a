import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { DirtyNotification, FolderRequest } from '../../src/engine/protocol';
import { render } from '../../src/tools/render';
import { CLI, Sandbox, sandboxForTest } from '../support/sandbox';
import { edit, textsOf, treeOf, TSCONFIG } from './project';

const FILES = {
  'src/a.ts': 'export function f(n: number) {\n  return n;\n}\nexport const one = 1;\n',
  'src/b.ts': "import { f, one } from './a';\n// Calls f.\nf(one);\n",
  'tsconfig.json': TSCONFIG,
};
let sandbox: Sandbox;

// Edits need no trust: they run none of the folder's code.
beforeAll(
  async () =>
    void (sandbox = await Sandbox.create({ files: FILES, trusted: false, options: { checkTimeout: 60_000 } })),
);
afterAll(() => sandbox?.dispose());
beforeEach(() => {
  sandbox.remove('src');
  sandbox.write(FILES);
});

test('over MCP lsp_edit is marked as writing, and its answer ends with the check', async () => {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: sandbox.folder, env: sandbox.env }),
  );
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
    ['lsp', true],
    ['lsp_edit', false],
  ]);
  const { content } = await client.callTool({
    name: 'lsp_edit',
    arguments: { operation: 'rename', symbol: 'f', newName: 'g' },
  });
  expect(content[0].text.split('\n')).toEqual([
    'Renamed f to g (2 files)',
    '  src/a.ts (1 edit)',
    '  src/b.ts (2 edits)',
    'The word f is still in src/b.ts: in comments, in strings, or as another symbol.',
    expect.stringMatching(/^No new errors \(checked 2 changed files/),
  ]);
});

test('the command line takes both paths from the current folder, and exits by the outcome', async () => {
  const move = ['moveFile', '--file', 'a.ts', '--new-path', 'lib/c.ts'];
  const cwd = sandbox.path('src');
  expect(await sandbox.cli([...move, '--preview'], { cwd: sandbox.folder })).toMatchObject({ code: 3 });
  sandbox.git('init', '-q');
  expect(await sandbox.cli(move, { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Moved src\/a\.ts to src\/lib\/c\.ts/),
  });
  expect(sandbox.read('src/b.ts')).toContain("from './lib/c'");
  expect(await sandbox.cli(['rename', '--symbol', 'f'])).toMatchObject({ code: 2 });
});

test('calls made side by side are each worked out on what the other left', async () => {
  await Promise.all([
    edit(sandbox, 'rename', { symbol: 'f', newName: 'longer' }),
    edit(sandbox, 'rename', { symbol: 'one', newName: 'unit' }),
  ]);
  expect(sandbox.read('src/b.ts')).toBe("import { longer, unit } from './a';\n// Calls f.\nlonger(unit);\n");
});

test("a file with unsaved text in a window refuses another client's edit", async () => {
  const window = await sandbox.window({ trusted: false });
  const uri = pathToFileURL(sandbox.path('src/b.ts')).href;
  await window.sendNotification('textDocument/didOpen', {
    textDocument: { uri, version: 1, text: `\n${FILES['src/b.ts']}` },
  });
  await window.sendNotification(DirtyNotification, { uri, dirty: true });
  await window.sendRequest(FolderRequest);
  for (const input of [
    { operation: 'rename', symbol: 'f', newName: 'g' },
    { operation: 'moveFile', filePath: 'src/b.ts', newPath: 'src/c.ts' },
  ])
    expect(await edit(sandbox, input.operation, input)).toMatch(
      /^Unavailable: Nothing was changed\. VS Code has unsaved changes in src\/b\.ts/,
    );
  expect(textsOf(sandbox, FILES)).toEqual(FILES);
  await window.sendNotification(DirtyNotification, { uri, dirty: false });
  await window.sendRequest(FolderRequest);
});

test('a rename is refused while a file that may use the name has no server', async () => {
  sandbox.write({ 'src/App.vue': "<script>import { f } from './a';</script>\n" });
  const before = treeOf(sandbox.folder);
  expect(await edit(sandbox, 'rename', { symbol: 'f', filePath: 'src/a.ts', newName: 'g' })).toMatch(
    /^Unavailable: Nothing was changed\..*App\.vue/,
  );
  expect(await edit(sandbox, 'moveFile', { filePath: 'src/a.ts', newPath: 'src/c.ts' })).toMatch(
    /^Unavailable: Nothing was changed\..*App\.vue/,
  );
  expect(treeOf(sandbox.folder)).toEqual(before);
});

test('a refactoring that makes a file makes none in a preview', async () => {
  const action = { filePath: 'src/a.ts', symbol: 'f', title: 'Move to a new file' };
  const before = treeOf(sandbox.folder);
  expect(await edit(sandbox, 'applyCodeAction', { ...action, preview: true })).toContain('--- /dev/null\n+++ src/f.ts');
  expect(treeOf(sandbox.folder)).toEqual(before);
  expect(await edit(sandbox, 'applyCodeAction', action)).toMatch(/^Applied[^]*src\/f\.ts \(created\)\nNo new errors/);
});

test('a title that stands for different edits is ambiguous, and for the same one is not', async () => {
  sandbox.write({
    'src/c.ts': 'export const two = one + one;\nconst cost = 1;\nexport const sum = [Cost,\n  Cost];\n',
  });
  const apply = (title: string) => edit(sandbox, 'applyCodeAction', { filePath: 'src/c.ts', title });
  expect(await apply("Change spelling to 'cost'")).toMatch(/^Ambiguous: [^]*\n {2}3:21 [^]*\n {2}4:3 /);
  expect(await apply('Add import from "./a"')).toMatch(/^Applied/);
});

test('a long answer stays within the limit, and never says to ask again', async () => {
  const caller = `import { f } from './a';\nexport const x = typeof f;\n`;
  sandbox.write(Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`src/caller-${index}.ts`, caller])));
  const rename = { symbol: 'f', filePath: 'src/a.ts', newName: 'g' };
  expect(await edit(sandbox, 'rename', { ...rename, preview: true })).toMatch(/ask again with offset=\d+$/);
  expect(await edit(sandbox, 'rename', { ...rename, offset: 9 })).toMatch(/^Unavailable: Nothing was changed\. offset/);
  expect(await edit(sandbox, 'rename', rename)).toMatch(
    /^Renamed f to g \(122 files\)[^]*and \d+ more\n[^]*No new errors/,
  );
  const rows = Array.from({ length: 500 }, (_, line) => ({ file: 'a.ts', line, character: 1, text: 'error' }));
  const rest = { room: 1000, advice: 'see checkEdits' };
  const { text } = render({ kind: 'found', headline: '500 errors', rows }, { gaps: [], display: String, rest });
  expect(text).toMatch(/^[^]{800,1000}$/);
  expect(text).toMatch(/more rows: see checkEdits$/);
});

test("clangd's refactorings arrive as a command, which needs a trusted folder", async () => {
  const files = { 'a.cpp': 'int f() {\n  auto n = 1;\n  return n;\n}\n' };
  const cpp = await sandboxForTest({ files, tools: ['clangd'], trusted: false });
  const action = { filePath: 'a.cpp', line: 2, title: 'Replace with deduced type' };
  expect(await edit(cpp, 'applyCodeAction', action)).toMatch(/^Unavailable: .*needs a trusted folder/);
  cpp.configure({ trusted: true });
  expect(await edit(cpp, 'applyCodeAction', action)).toMatch(/^Applied/m);
  expect(cpp.read('a.cpp')).toBe(files['a.cpp'].replace('auto', 'int'));
});
