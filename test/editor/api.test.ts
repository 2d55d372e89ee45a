import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkout } from '../support/build';
import { type Editor, startEditor } from '../support/editor';
import { isAlive } from '../support/sandbox';
import { toolEnvironment } from '../support/toolchain';

const ENTRY = { command: 'pyright-langserver', args: ['--stdio'], extensionToLanguage: { SConstruct: 'python' } };
const OUTLINE = { operation: 'documentSymbol', filePath: 'SConstruct' };
let editor: Editor;

beforeAll(async () => {
  editor = await startEditor({
    environment: await toolEnvironment('pyright'),
    extensions: [path.join(checkout, 'samples', 'extension')],
    files: { SConstruct: '\ndef build(): pass\n' },
  });
});
afterAll(() => editor?.close());

const api = (method: string, ...args: unknown[]) =>
  editor.run(
    async ({ extensions }, method, args) =>
      (await extensions.getExtension('sextant.sextant').activate())[method](...args),
    method,
    args,
  );
const added = async () => (await editor.status()).servers.filter(({ layer }) => layer === 'extension');

test('the sample extension adds a server, queries it and removes it', async () => {
  expect(await editor.run(({ commands }) => commands.executeCommand('sample.outline'))).toMatchObject({
    status: 'ok',
    rows: [{ file: path.join(editor.folder, 'SConstruct'), line: 2, character: 5 }],
  });
  expect(await added()).toEqual([]);
  expect(await api('query', OUTLINE)).toMatchObject({ status: 'unavailable', rows: [] });
});

test('an added server serves agents too, outlives the engine, and stops when it is removed', async () => {
  await api('addServer', 'scons', ENTRY);
  process.kill((await editor.status()).enginePid, 'SIGKILL');
  expect(await editor.tool('lsp', OUTLINE)).toContain('build');
  const [{ processes }] = await added();
  await api('removeServer', 'scons');
  await expect.poll(() => isAlive(processes[0].pid)).toBe(false);
});

test.each([
  ['scons', { command: 'x' }, /extensionToLanguage/],
  ['scons', null, /object/],
  ['two words', ENTRY, /name/],
])('addServer(%j, %j) rejects, and keeps what was there', async (name, entry, cause) => {
  await api('addServer', 'scons', ENTRY);
  await expect(api('addServer', name, entry)).rejects.toThrow(cause);
  expect(await added()).toMatchObject([{ name: 'scons', state: 'installed' }]);
});
