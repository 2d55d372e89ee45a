import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox, sandboxForTest } from '../support/sandbox';

const files = {
  'src/a.ts': '// A note on nothing.\nexport function f(n: number) { return n; }\nexport const value = 1;\n',
  'image.ts': new Uint8Array([0x89, 0x50, 0, 0, 1]),
  'tool.py': 'def only_python(): pass\n',
  'notes.xyz': 'text\n',
  '../secret.ts': 'export const secret = 1;\n',
};
let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await Sandbox.create({ files, trusted: false });
  sandbox.link('leak.ts', sandbox.path('../secret.ts'));
});
afterAll(() => sandbox.dispose());

test.each([
  ['no such file', 'hover', { filePath: 'a.ts', symbol: 'f' }, /There is no file a\.ts\. Did you mean src\/a\.ts\?/],
  ['no such symbol', 'findReferences', { symbol: 'absent' }, /No symbol absent in the workspace\. Try workspaceSymbol/],
  ['a word in a comment', 'findReferences', { symbol: 'nothing' }, /No symbol nothing in the workspace/],
  [
    'a symbol of another file',
    'hover',
    { filePath: 'src/a.ts', symbol: 'g' },
    /No symbol g in src\/a\.ts\. Leave out filePath/,
  ],
  [
    'a line far off',
    'hover',
    { filePath: 'src/a.ts', symbol: 'f', line: 40 },
    /within 5 lines .* The word is on line 2\./,
  ],
  ['no such line', 'hover', { filePath: 'src/a.ts', line: 40, character: 1 }, /ends at line 4/],
  ['no such character', 'hover', { filePath: 'src/a.ts', line: 2, character: 400 }, /has only 42 characters/],
  [
    'a position in a comment',
    'findReferences',
    { filePath: 'src/a.ts', line: 1, character: 7 },
    /knows no symbol at src\/a\.ts:1:7/,
  ],
  ['a folder', 'documentSymbol', { filePath: 'src' }, /src is a folder/],
  ['a binary file', 'documentSymbol', { filePath: 'image.ts' }, /image\.ts is binary/],
  ['a file outside', 'documentSymbol', { filePath: '../secret.ts' }, /is outside the workspace/],
  ['a link that leads outside', 'documentSymbol', { filePath: 'leak.ts' }, /is outside the workspace/],
  ['a file of no language', 'documentSymbol', { filePath: 'notes.xyz' }, /No language server .*lsp\.json/],
  ['a missing server', 'documentSymbol', { filePath: 'tool.py' }, /pyright is not installed.*sextant install pyright/],
  [
    'a name whose server is missing',
    'findReferences',
    { symbol: 'only_python' },
    /occurs in tool\.py\. pyright is not installed/,
  ],
  ['no target', 'findReferences', {}, /No target\. Give symbol/],
  ['half a position', 'findReferences', { filePath: 'src/a.ts', line: 2 }, /both line and character/],
  ['no query', 'workspaceSymbol', {}, /needs query/],
  ['the bases of a function', 'supertypes', { symbol: 'f' }, /f is not a class or an interface/],
  ['line 0', 'hover', { filePath: 'src/a.ts', line: 0, character: 1 }, /Bad input\. line: /],
  ['an unknown operation', 'explode', {}, /Bad input\. operation: .*findReferences/],
])('%s', async (_title, operation, input, cause) => {
  const text = await sandbox.ask(operation, input);
  expect(text).toMatch(/^Unavailable: [^\n]+$/);
  expect(text).toMatch(cause);
});

test('a name that only a file with a NUL holds is not denied', async () => {
  sandbox.write({ 'nul.ts': 'export const hidden = "\0";\n' });
  expect(await sandbox.ask('findReferences', { symbol: 'hidden' })).toMatch(
    /^(Incomplete|Unavailable): .*nul\.ts.* is binary/,
  );
});

test('fields filled with null or nothing are as good as absent', async () => {
  expect(await sandbox.ask('findReferences', { symbol: 'f', filePath: '', line: null })).toMatch(/^1 reference to f/);
});

test.each([
  [['findReferences', '--symbol', 'f'], 0],
  [['findReferences', '--symbol', 'absent'], 3],
  [['findReferences', '--root', 'nowhere', '--symbol', 'f'], 3],
  [['findReferences', '--line', 'two'], 2],
  [['explode'], 2],
  [['trust'], 3],
])('sextant %j exits %i, with no stack trace', async (args, code) => {
  const result = await sandbox.cli(args);
  expect(result.code).toBe(code);
  expect(result.stdout + result.stderr).toMatch(/\w/);
  expect(result.stdout + result.stderr).not.toMatch(/\n +at /);
});

test('a broken lsp.json is named, with its line, in the answer that it would have affected', async () => {
  const broken = await sandboxForTest({
    files: { 'a.xyz': 'x', '.mework/lsp.json': '{\n  "lspServers": {\n    "x": {,\n' },
  });
  expect(await broken.ask('documentSymbol', { filePath: 'a.xyz' })).toMatch(/^Unavailable: .*\.mework\/lsp\.json:3/);
});
