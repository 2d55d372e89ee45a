import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startEditor } from '../support/editor';
import { workbenchOf } from '../support/editor-workbench';

test('each folder of a multi-root workspace answers, has its own servers in the panel, and is trusted alone', async () => {
  const editor = await startEditor({
    open: 'both.code-workspace',
    files: {
      'both.code-workspace': { folders: [{ path: 'one' }, { path: 'two' }] },
      'one/a.ts': 'export function first() {}\n',
      'two/b.ts': 'export function second() {}\nsecond();\n',
      'two/.mework/lsp.json': { lspServers: { own: { command: 'node', extensionToLanguage: { '.x': 'x' } } } },
    },
  });
  onTestFinished(editor.close);
  const ui = workbenchOf(editor);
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
