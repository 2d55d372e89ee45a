// lsp.json's findings as a window and the command line get them from the built engine.
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  AddedServersNotification,
  QueryRequest,
  StatusRequest,
  WindowStateNotification,
} from '../../src/engine/protocol';
import { Sandbox } from '../support/sandbox';

let sandbox: Sandbox;
beforeAll(async () => void (sandbox = await Sandbox.create({ trusted: false })));
afterAll(() => sandbox.dispose());

const CAT = '"cat": { "command": "cat", "fileExtensions": { ".x": "x" } }';

async function openWindow(trusted = true) {
  const connection = await sandbox.connect({ client: 'window' });
  const problems = new Map();
  connection.onNotification(
    'textDocument/publishDiagnostics',
    ({ uri, diagnostics }) => void problems.set(uri, diagnostics),
  );
  const setTrust = (trusted) =>
    connection.sendNotification(WindowStateNotification, { folders: [sandbox.folder], trusted });
  await setTrust(trusted);
  const open = async (file, text) => {
    const uri = pathToFileURL(sandbox.path(file)).href;
    await connection.sendNotification('textDocument/didOpen', { textDocument: { uri, version: 1, text } });
    return uri;
  };
  /** The engine has handled all that came before a request when it answers it. */
  const messages = async (uri) => {
    await connection.sendRequest(StatusRequest, {});
    return problems.get(uri)?.map(({ message }) => message);
  };
  return { connection, open, messages, problems, setTrust };
}

test('a window gets findings and fixes for unsaved text in the four files, and in no other', async () => {
  const { connection, open, messages, problems } = await openWindow();
  for (const file of [
    '.mework/lsp.json',
    '.github/lsp.json',
    '../home/.mework/lsp.json',
    '../home/.copilot/lsp-config.json',
  ]) {
    const uri = await open(file, `{ ${CAT} }`);
    expect(await messages(uri)).toEqual([expect.stringContaining('no "lspServers"')]);
    const [{ range }] = problems.get(uri);
    const [action] = await connection.sendRequest('textDocument/codeAction', { textDocument: { uri }, range });
    const contentChanges = action.edit.changes[uri].map(({ range, newText }) => ({ range, text: newText }));
    await connection.sendNotification('textDocument/didChange', { textDocument: { uri, version: 2 }, contentChanges });
    expect(await messages(uri)).toEqual([]);
  }
  for (const file of ['lsp.json', 'other/lsp.json', '.copilot/lsp-config.json']) {
    expect(await messages(await open(file, '{'))).toBeUndefined();
  }
  connection.end();
});

test('findings follow trust and added servers, and go when the document closes', async () => {
  const { connection, open, messages, setTrust } = await openWindow(false);
  const uri = await open('.mework/lsp.json', '{ "lspServers": { "extra": { "enabled": false } } }');
  // The window before this one trusted the folder until the engine saw it close.
  await expect
    .poll(() => setTrust(false).then(() => messages(uri)))
    .toEqual([expect.stringContaining('trusted'), expect.stringContaining('no lower entry')]);
  await setTrust(true);
  expect(await messages(uri)).toHaveLength(1);
  const extra = { command: 'cat', extensionToLanguage: { '.x': 'x' } };
  await connection.sendNotification(AddedServersNotification, { servers: { extra } });
  expect(await messages(uri)).toEqual([]);
  await connection.sendNotification(AddedServersNotification, { servers: {} });
  expect(await messages(uri)).toHaveLength(1);
  await connection.sendNotification('textDocument/didClose', { textDocument: { uri } });
  expect(await messages(uri)).toEqual([]);
  connection.end();
});

test.each([
  [`{ "lspServers": { ${CAT} } }`, 0, 'No findings in draft.json'],
  [`\uFEFF{ "colour": 1,\r\n"lspServers": {} }`, 0, 'draft.json:1:3: warning: "colour" is not a known key'],
  [
    '{ "lspServers": {\n  "a": { "command": ["a"] } } }',
    1,
    'draft.json:2:21: error: Sextant ignores "a": "command" must be',
  ],
  ['{\n  "lspServers": {} "a": 1 }', 1, 'draft.json:2:20: error: Sextant ignores this file: a comma was expected.'],
])('sextant validate: %s', async (text, code, line) => {
  sandbox.configure({ trusted: true });
  sandbox.write({ 'draft.json': text });
  expect(await sandbox.cli(['validate', 'draft.json'])).toMatchObject({ code, stdout: expect.stringContaining(line) });
});

test("without a file it checks the folder's and the user's, and a missing file is unavailable", async () => {
  sandbox.write({ '.github/lsp.json': `{ ${CAT} }` });
  expect(await sandbox.cli(['validate'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /^\.github\/lsp.json:1:3: .*\n1 finding in \.github\/lsp.json, .*\.mework\/lsp.json\n$/,
    ),
  });
  expect(await sandbox.cli(['validate', 'nope.json'])).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/^Unavailable: There is no file/),
  });
});

test('a linter does not start in an untrusted checkout inside a trusted window, and the answer says so', async () => {
  const lint = {
    command: 'touch',
    args: [sandbox.path('marker')],
    extensionToLanguage: { ts: 'x' },
    diagnosticsOnly: true,
  };
  sandbox.configure({ trusted: false, servers: { lint } });
  sandbox.write({ 'cloned/a.ts': 'export {};\n', '.github/lsp.json': '{ "lspServers": {} }' });
  sandbox.git('init', '-q', 'cloned');
  const { connection } = await openWindow();
  const { text } = await connection.sendRequest(QueryRequest, {
    input: { operation: 'diagnostics', filePath: 'cloned/a.ts' },
  });
  expect(text).toMatch(/^Incomplete: The entry "lint" .* not trusted/);
  expect(existsSync(sandbox.path('marker'))).toBe(false);
  connection.end();
});
