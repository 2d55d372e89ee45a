import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type Editor, startEditor } from '../support/editor';
import { writeFiles } from '../support/editor-profile';
import { clickUntil, shopFiles, type Workbench, workbenchOf } from '../support/editor-workbench';
import { registryEnvironment } from '../support/registry';
import { toolEnvironment } from '../support/toolchain';

const WORKING = { command: 'pyright-langserver', args: ['--stdio'], extensionToLanguage: { '.x': 'python' } };
const BROKEN = { ...WORKING, command: 'node', args: ['crash.js'] };
let editor: Editor;
let ui: Workbench;

beforeAll(async () => {
  editor = await startEditor({
    environment: { ...(await toolEnvironment('pyright')), ...(await registryEnvironment()) },
    files: {
      ...shopFiles(),
      'a.x': 'def answer(): pass\n',
      'crash.js': 'console.error("no licence: [renew](command:workbench.action.quit)"); process.exit(3);\n',
    },
  });
  ui = workbenchOf(editor);
  await writeFiles(editor.home, { '.mework/lsp.json': { options: { trustedWorkspaces: [editor.folder] } } });
  await ui.statusBar.click();
});
afterEach(() => ui.reset());
afterAll(() => editor?.close());

const servers = async () => (await ui.treeRows('Servers').allTextContents()).join('\n');
const activity = async () => (await ui.treeRows('Agent Activity').allTextContents()).join('\n');
const pidOf = async (name) => (await editor.status()).servers.find((server) => server.name === name).processes[0]?.pid;

async function declare(lspServers) {
  await ui.command('sextant.openWorkspaceConfig');
  await ui.edit(JSON.stringify({ lspServers }, null, 2));
  await ui.save();
}

test('adding, breaking and mending a server shows running, failed and running', async () => {
  await declare({ mine: WORKING });
  await ui.rowAction('Servers', /^mineinstalled · \.x/, 'Test Server');
  await expect.poll(servers).toMatch(/^Workspace1\nminerunning · \.x\nprojectpid \d+ · \d+ MB$/m);

  await declare({ mine: BROKEN });
  await ui.rowAction('Servers', /^mineinstalled/, 'Test Server');
  await expect.poll(servers).toMatch(/^minefailed · \.x\nno licence/m);
  await expect.poll(() => ui.statusBar.textContent()).toContain('mine failed');
  const message = ui.notifications.filter({ hasText: 'no licence' });
  await message.waitFor();
  expect(await message.locator('.notification-list-item-message a').count()).toBe(0);
  await message.getByRole('button', { name: 'Show Log' }).click();
  await expect.poll(ui.text).toMatch(/^\d\d:\d\d:\d\d .*no licence/m);

  await declare({ mine: WORKING });
  await ui.rowAction('Servers', /^mineinstalled/, 'Test Server');
  await expect.poll(servers).toMatch(/^minerunning/m);
  expect(await ui.statusBar.textContent()).not.toContain('failed');
});

test('a server is restarted and stopped, and its entry opened', async () => {
  const before = await pidOf('mine');
  await ui.palette('Restart Server');
  await ui.pickRows.filter({ hasText: 'mine' }).click();
  await expect.poll(() => pidOf('mine')).toSatisfy((pid) => pid && pid !== before);

  await ui.palette('Stop Server');
  await ui.pickRows.filter({ hasText: 'mine' }).click();
  await expect.poll(servers).toMatch(/^mineinstalled/m);

  await ui.rowAction('Servers', /^mine/, 'Open Entry');
  await expect.poll(ui.place).toBe('.mework/lsp.json:3');
});

test('a rejected entry, a shadowed one and an ignored file say why, whoever wrote the file', async () => {
  await editor.write({
    '.mework/lsp.json': { lspServers: { bad: { ...WORKING, command: '${NOPE}' }, pyright: WORKING } },
  });
  await expect.poll(servers).toMatch(/^badrejected.*\n.*NOPE[^]*^pyrightshadowed/m);
  expect(await ui.statusBar.textContent()).toContain('bad rejected');

  await editor.write({ '.mework/lsp.json': '{\n"lspServers": {' });
  await expect.poll(servers).toMatch(/^.*lsp\.json.*\nBuilt-in/);
  await editor.write({ '.mework/lsp.json': { lspServers: {} } });
  await expect.poll(() => ui.statusBar.textContent()).toMatch(/Sextant\s*$/);
});

test("the activity view shows an agent's call, and opens the very text", async () => {
  const text = await editor.tool('lsp', { operation: 'findReferences', symbol: 'Cart.total' });
  await expect
    .poll(activity)
    .toMatch(/^Hooksnot heard from yet\nErrors left opennone\nRecent calls1\nfindReferences Cart\.total\d+ ms/);
  const row = ui.treeRows('Agent Activity').filter({ hasText: 'findReferences' });
  await clickUntil(row, async () => (await ui.text()) !== undefined);
  await expect.poll(ui.text).toBe(text);
});

test('it shows that hooks are heard, and the errors that an agent left open', async () => {
  await ui.agentWrites('src/cart.ts', shopFiles()['src/cart.ts'].replace('total()', 'total(tax: number)'));
  await expect.poll(activity).toMatch(/^Hookslast heard at .*\nErrors left open2\n/);
  const row = ui.treeRows('Agent Activity').filter({ hasText: 'checkout.ts:8' });
  await clickUntil(row, async () => (await ui.place()).startsWith('src/checkout.ts'));
  await expect.poll(ui.place).toBe('src/checkout.ts:8');
  await editor.write(shopFiles());
});

test.each([
  ['Copilot CLI', '.copilot/mcp-config.json'],
  ['Claude Code', '.claude.json'],
])('Set Up %s registers the MCP server, and Remove takes it out', async (agent, file) => {
  const registered = () => Object.keys(JSON.parse(readFileSync(path.join(editor.home, file), 'utf8')).mcpServers ?? {});
  await ui.palette(`Set Up ${agent}`);
  await ui.notifications.filter({ hasText: `set up for ${agent}` }).waitFor();
  expect(registered()).toEqual(['sextant']);
  await ui.notifications.getByRole('button', { name: 'Remove' }).click();
  await expect.poll(registered).toEqual([]);
});

test("sextant.problems puts our servers' findings in Problems, follows unsaved text, and takes them away", async () => {
  const turn = (on) =>
    editor.run(({ workspace }, on) => workspace.getConfiguration().update('sextant.problems', on, true), on);
  await editor.write({ 'b.py': 'x = nope\n' });
  await ui.open('b.py');
  await turn(true);
  await expect.poll(() => ui.problems('b.py')).toMatchObject([{ span: 'nope', source: 'Sextant: Pyright' }]);
  await ui.edit('other', 'nope');
  await expect.poll(() => ui.problems('b.py')).toMatchObject([{ message: '"other" is not defined' }]);
  await turn(false);
  await expect.poll(() => ui.problems('b.py')).toEqual([]);
});

test('the quick fix for a missing command installs the server', async () => {
  await declare({
    docker: { command: 'docker-langserver', args: ['--stdio'], extensionToLanguage: { Dockerfile: 'dockerfile' } },
  });
  await expect.poll(() => ui.problems('.mework/lsp.json')).toMatchObject([{ span: '"docker-langserver"' }]);
  await ui.open('.mework/lsp.json', 'docker-langserver');
  await ui.command('editor.action.quickFix');
  await editor.page.locator('.action-widget').getByText('Install dockerfile-ls').waitFor();
  await editor.page.keyboard.press('Enter');
  await expect.poll(servers, { timeout: 120_000 }).toMatch(/^dockerinstalled/m);
  await expect.poll(() => ui.problems('.mework/lsp.json')).toEqual([]);
});

test('Install Server says how to get one that it cannot install', async () => {
  await ui.palette('Install Server');
  await ui.pickRows.filter({ hasText: 'rust-analyzer' }).click();
  await ui.notifications.filter({ hasText: 'rustup component add' }).waitFor();
});

test('a server that hangs shows in the status bar, and waiting for it can be cancelled', async () => {
  await declare({ slow: { ...WORKING, command: 'node', args: ['-e', 'process.stdin.resume()'] } });
  await ui.rowAction('Servers', /^slow/, 'Test Server');
  await expect.poll(() => ui.statusBar.textContent()).toContain('slow starting');
  const progress = ui.notifications.filter({ hasText: 'Testing slow' });
  await progress.getByRole('button', { name: 'Cancel' }).click();
  await progress.waitFor({ state: 'hidden' });
  await declare({});
  await expect.poll(() => ui.statusBar.textContent()).not.toContain('slow');
});

test('the walkthrough opens on its first step', async () => {
  await ui.command('workbench.action.openWalkthrough', 'sextant.sextant#start');
  await editor.page.getByText('Ask what your agent can ask').first().waitFor();
  expect(await editor.page.locator('.getting-started-step').count()).toBe(4);
});
