import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startEditor } from '../support/editor';
import { workbenchOf } from '../support/editor-workbench';

test('a workspace entry runs only after Workspace Trust, and then only after a yes to the whole of it', async () => {
  const marker = {
    command: 'node',
    args: ['-e', "require('fs').writeFileSync('marker', '')"],
    env: { NOTE: '[click](command:workbench.action.quit)\u202e' },
    extensionToLanguage: { '.x': 'x' },
  };
  const editor = await startEditor({
    workspaceTrust: true,
    files: { 'a.x': 'x', '.mework/lsp.json': { lspServers: { marker } } },
  });
  onTestFinished(editor.close);
  const ui = workbenchOf(editor);
  const ask = () => editor.tool('lsp', { operation: 'documentSymbol', filePath: 'a.x' });
  const hasRun = () => existsSync(path.join(editor.folder, 'marker'));
  const prompt = ui.notifications.filter({ hasText: 'May the language server "marker"' });
  const shownEntries = () =>
    editor.run(({ window }) =>
      window.visibleTextEditors.flatMap(({ document }) =>
        document.uri.scheme === 'sextant-consent' ? document.getText() : [],
      ),
    );

  expect(await ask()).toMatch(/^Unavailable: .*not trusted/);
  await ui.command('workbench.trust.manage');
  await ui.grantTrust();
  await expect.poll(() => editor.status()).toMatchObject({ trusted: true });
  await ui.reset();
  await ui.open('a.x');

  for (const answer of await Promise.all([ask(), ask(), ask()])) expect(answer).toMatch(/^Unavailable: .*allows it/);
  await prompt.waitFor();
  const [shown, ...others] = await shownEntries();
  expect(others).toEqual([]);
  expect(shown).toContain('\\u202e');
  expect(JSON.parse(shown.slice(shown.indexOf('{')).replaceAll('↩\n', ''))).toEqual({ marker });
  expect(await ui.place()).toBe('a.x:1');
  await editor.page.screenshot({ path: 'test-results/consent.png' });

  await prompt.getByRole('button', { name: "Don't Allow" }).click();
  await expect.poll(ask).toMatch(/^Unavailable: .*declined/);
  await expect.poll(shownEntries).toEqual([]);
  expect(hasRun()).toBe(false);

  await ui.palette('Ask Again About Workspace Servers');
  await ui.notifications.filter({ hasText: 'Forgot 1 answer' }).waitFor();
  await ask();
  await prompt.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect.poll(async () => (await ask(), hasRun())).toBe(true);
});
