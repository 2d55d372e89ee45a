// One window, opened through a link, goes from Restricted Mode to trust to consent.
import { existsSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Editor, startEditor } from '../support/editor';
import { clickUntil, shopFiles, workbenchOf } from '../support/editor-workbench';

const marker = {
  command: 'node',
  args: ['-e', "require('fs').writeFileSync('marker', '')"],
  env: { NOTE: '[click](command:workbench.action.quit)\u202e' },
  extensionToLanguage: { '.x': 'x' },
};
const folder = mkdtempSync(path.join(tmpdir(), 'sextant-link-'));
const real = path.join(folder, 'real');
let editor: Editor;
let ui: ReturnType<typeof workbenchOf>;

beforeAll(async () => {
  symlinkSync(real, path.join(folder, 'link'));
  const own = {
    'a.x': 'x',
    'src/a.ts': '\nexport function first() {}\n',
    '.mework/lsp.json': { lspServers: { marker } },
  };
  const files = Object.entries({ ...shopFiles(), ...own }).map(([name, text]) => [`real/${name}`, text]);
  editor = await startEditor({ folder, open: 'link', workspaceTrust: true, files: Object.fromEntries(files) });
  ui = workbenchOf(editor);
});
afterAll(async () => {
  await editor?.close();
  rmSync(folder, { recursive: true });
});

const ask = () => editor.tool('lsp', { operation: 'documentSymbol', filePath: 'a.x' });
const hasRun = () => existsSync(path.join(real, 'marker'));

test('Restricted Mode answers from the shipped server, and trust takes effect with no reload', async () => {
  const hostPid = () => editor.run(() => process.pid);
  const before = await hostPid();
  expect(await editor.tool('lsp', { operation: 'findReferences', symbol: 'Cart.total' })).toContain('3 references');
  expect(await ask()).toMatch(/^Unavailable: .*not trusted/);
  expect(hasRun()).toBe(false);

  // A result opens under the window's spelling.
  await ui.palette('Go to Definition');
  await ui.answer('Go to Definition', 'first');
  await expect.poll(ui.place).toBe('src/a.ts:2');

  await ui.command('sextant.servers.focus');
  const notice = ui.treeRows('Servers').filter({ hasText: 'This folder is not trusted' });
  await clickUntil(notice, () => ui.trustButton.isVisible());
  await ui.grantTrust();
  await expect.poll(() => editor.status(real)).toMatchObject({ trusted: true });
  await expect.poll(() => ui.treeRows('Servers').allTextContents()).toContain('markerinstalled · .x');
  expect(await hostPid()).toBe(before);
});

test('in the trusted folder, a workspace entry runs only after a yes to the whole of it', async () => {
  const prompt = ui.notifications.filter({ hasText: 'May the language server "marker"' });
  const shownEntries = () =>
    editor.run(({ window }) =>
      window.visibleTextEditors.flatMap(({ document }) =>
        document.uri.scheme === 'sextant-consent' ? document.getText() : [],
      ),
    );

  await ui.reset();
  await ui.open('link/a.x');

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
