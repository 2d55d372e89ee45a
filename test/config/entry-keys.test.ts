// What an entry's keys and the options do to a running server, and what `which` and `status` say of them.
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { fakeServer } from '../support/fake-server';
import { Sandbox } from '../support/sandbox';

const FILE = 'outer/inner/a.fake';
let sandbox: Sandbox;

/** Its hover is what it was told, and each line of a file is a finding: an error if it says so, else a warning. */
const echoing = (entry: Record<string, unknown> = {}) =>
  fakeServer(({ connection, capabilities, texts, at }) => {
    const told = {};
    connection.onRequest('initialize', ({ rootUri, initializationOptions }) => {
      Object.assign(told, { rootUri, initializationOptions });
      return { capabilities: { ...capabilities, hoverProvider: true, diagnosticProvider: {} } };
    });
    connection.onNotification('workspace/didChangeConfiguration', (params) => void Object.assign(told, params));
    connection.onRequest('textDocument/hover', async () => {
      const items = ['a', 'a.b.c', 'd.e', 'missing'].map((section) => ({ section }));
      const sections = await connection.sendRequest('workspace/configuration', { items });
      return { contents: JSON.stringify({ ...told, sections }) };
    });
    connection.onRequest('textDocument/diagnostic', ({ textDocument }) => ({
      items: (texts.get(textDocument.uri) ?? '')
        .split('\n')
        .map((message, line) => ({ range: at(line, 0), message, severity: message === 'error' ? 1 : 2 })),
    }));
  }, entry);

async function toldWith(entry: Record<string, unknown>) {
  sandbox.configure({ servers: { fake: echoing(entry) } });
  return JSON.parse((await sandbox.ask('hover', { filePath: FILE, line: 1, character: 1 })).split('\n').at(-1));
}

beforeAll(async () => {
  sandbox = await Sandbox.create({ files: { [FILE]: 'old', 'outer/mark': '', 'outer/inner/mark': '' } });
});
afterAll(() => sandbox?.dispose());

test('options are sent with initialize, and settings after it and by section, nested or dotted', async () => {
  expect(await toldWith({ initializationOptions: { x: 1 }, settings: { 'a.b': { c: 2 }, d: { e: 3 } } })).toMatchObject(
    {
      initializationOptions: { x: 1 },
      settings: { a: { b: { c: 2 } }, d: { e: 3 } },
      sections: [{ b: { c: 2 } }, 2, 3, null],
    },
  );
});

test.each([
  [{}, '.'],
  [{ rootMarkers: ['mark'] }, 'outer'],
  [{ rootMarkers: ['mark'], workspaceFolder: 'outer/inner' }, 'outer/inner'],
])('with %j the root is %s', async (entry, root) => {
  expect(fileURLToPath((await toldWith(entry)).rootUri)).toBe(sandbox.path(root));
  const { code, stdout } = await sandbox.cli(['which', FILE]);
  expect(code).toBe(0);
  expect(stdout).toContain(`\nroot: ${sandbox.path(root)}\n`);
});

test('"diagnostics": false takes the findings away, and leaves navigation', async () => {
  expect(await toldWith({ diagnostics: false })).toHaveProperty('rootUri');
  expect(await sandbox.ask('diagnostics', { filePath: FILE })).toBe('Unavailable: "diagnostics" is off for fake.');
});

test.each([
  ['warning', /^1 new error and 1 new warning in/],
  ['error', /^1 new error in/],
])('with the severity "%s" a check gives %s', async (severity, headline) => {
  sandbox.configure({ servers: { fake: echoing() }, options: { severity, checkTimeout: 30_000 } });
  sandbox.write({ [FILE]: 'old\nerror\nwarning' });
  expect(await sandbox.ask('checkEdits')).toMatch(headline);
});

test.each([
  [['project'], 'No server starts in'],
  [5, 'No server starts until excludeRoots can be read'],
])('with excludeRoots %j, which and status say that no server starts', async (excludeRoots, reason) => {
  sandbox.configure({ servers: { fake: echoing() }, options: { excludeRoots } });
  expect(await sandbox.cli(['which', FILE])).toMatchObject({ code: 3, stdout: expect.stringContaining(reason) });
  expect(await sandbox.ask('status')).toContain(reason);
});

test('a key that is a whole name with an ending claims those files across the workspace, and no others', async () => {
  sandbox.write({ 'names/A.txt': 'error', 'names/CMakeLists.txt': 'error', 'names/z.txt': 'error' });
  await sandbox.ask('status');
  sandbox.configure({ servers: { fake: echoing({ extensionToLanguage: { 'CMakeLists.txt': 'cmake' } }) } });
  expect(await sandbox.ask('diagnostics')).toMatch(/^1 error in 1 file \(checked 1 file\)\nnames\/CMakeLists\.txt\n/);
  sandbox.write({ 'names/sub/CMakeLists.txt': 'error' });
  expect(await sandbox.ask('diagnostics')).toMatch(/^2 errors in 2 files \(checked 2 files\)/);
});

test('status shows the description that a built-in was given', async () => {
  sandbox.configure({ servers: { pyright: { description: 'For the backend' } } });
  expect(await sandbox.ask('status')).toMatch(/^pyright \(builtin\).*\n {2}For the backend$/m);
});
