import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { type EditorOptions, startEditor } from '../support/editor';
import { clickUntil, shopFiles, workbenchOf } from '../support/editor-workbench';

async function open(options: EditorOptions) {
  const editor = await startEditor(options);
  onTestFinished(editor.close);
  return { editor, ui: workbenchOf(editor) };
}

test('through a link, Restricted Mode answers from the shipped server, and trust takes effect with no reload', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'sextant-link-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  symlinkSync(path.join(folder, 'real'), path.join(folder, 'link'));
  const marker = {
    command: 'node',
    args: ['-e', 'require("fs").writeFileSync("marker", "")'],
    extensionToLanguage: { '.x': 'x' },
  };
  const own = {
    'a.x': 'x',
    'src/a.ts': '\nexport function first() {}\n',
    '.mework/lsp.json': { lspServers: { marker } },
  };
  const files = Object.entries({ ...shopFiles(), ...own }).map(([name, text]) => [`real/${name}`, text]);
  const { editor, ui } = await open({ folder, open: 'link', workspaceTrust: true, files: Object.fromEntries(files) });
  const hostPid = () => editor.run(() => process.pid);
  const before = await hostPid();
  expect(await editor.tool('lsp', { operation: 'findReferences', symbol: 'Cart.total' })).toContain('3 references');
  expect(await editor.tool('lsp', { operation: 'documentSymbol', filePath: 'a.x' })).toMatch(/^Unavailable: .*trust/);
  expect(existsSync(path.join(folder, 'real', 'marker'))).toBe(false);

  // A result opens under the window's spelling.
  await ui.palette('Go to Definition');
  await ui.answer('Go to Definition', 'first');
  await expect.poll(ui.place).toBe('src/a.ts:2');

  await ui.command('sextant.servers.focus');
  const notice = ui.treeRows('Servers').filter({ hasText: 'This folder is not trusted' });
  await clickUntil(notice, () => ui.trustButton.isVisible());
  await ui.grantTrust();
  await expect.poll(() => editor.status(path.join(folder, 'real'))).toMatchObject({ trusted: true });
  await expect.poll(() => ui.treeRows('Servers').allTextContents()).toContain('markerinstalled · .x');
  expect(await hostPid()).toBe(before);
});

test('each folder of a multi-root workspace answers, has its own servers in the panel, and is trusted alone', async () => {
  const { editor, ui } = await open({
    open: 'both.code-workspace',
    files: {
      'both.code-workspace': { folders: [{ path: 'one' }, { path: 'two' }] },
      'one/a.ts': 'export function first() {}\n',
      'two/b.ts': 'export function second() {}\nsecond();\n',
      'two/.mework/lsp.json': { lspServers: { own: { command: 'node', extensionToLanguage: { '.x': 'x' } } } },
    },
  });
  const filePath = path.join(editor.folder, 'two/b.ts');
  expect(await editor.tool('lsp', { operation: 'findReferences', symbol: 'second', filePath })).toMatch(
    /^2 references/,
  );
  expect(await editor.tool('lsp', { operation: 'findReferences', symbol: 'second' })).toMatch(/^2 references/);
  await ui.command('sextant.servers.focus');
  const rows = () =>
    ui
      .treeRows('Servers')
      .allTextContents()
      .then((all) => all.filter((row) => /^(one$|two$|own)/.test(row)));
  await expect.poll(rows).toEqual(['one', 'two', 'owninstalled · .x']);

  await ui.open('two/b.ts');
  await ui.palette('Set Up Copilot CLI');
  await ui.notifications.getByRole('button', { name: 'Always Trust This Folder' }).click();
  await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Trust' }).click();
  await ui.notifications.filter({ hasText: 'is now trusted' }).waitFor();
  const { options } = JSON.parse(readFileSync(path.join(editor.home, '.mework/lsp.json'), 'utf8'));
  expect(options.trustedWorkspaces).toEqual([path.join(editor.folder, 'two')]);
});
