import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ConsentRequest, ForgetConsentRequest } from '../../src/engine/protocol';
import { pidsIn } from '../support/processes';
import { type Sandbox, sandboxForTest } from '../support/sandbox';
import { FAKE, files, FINE, hover, hovering } from './fakes';

const STORE = '../home/.mework/sextant/consent.json';
const WAITING = /^Unavailable: The workspace's entry "fake" runs only once the user allows it in VS Code/;
const DECLINED = /^Unavailable: .* was declined\. .*Ask Again About Workspace Servers/;
const entry = (more = {}) => ({
  '.mework/lsp.json': JSON.stringify({ lspServers: { fake: hovering(undefined, more) } }),
});

async function windowOn(sandbox: Sandbox) {
  const connection = await sandbox.window();
  const prompts: { text: string; answer(allowed: boolean | null): void; isWithdrawn(): boolean }[] = [];
  connection.onRequest(
    ConsentRequest,
    ({ text }, token) =>
      new Promise((answer) => prompts.push({ text, answer, isWithdrawn: () => token.isCancellationRequested })),
  );
  const prompt = async (count: number) => {
    await expect.poll(() => prompts).toHaveLength(count);
    return prompts[count - 1];
  };
  return { connection, prompts, prompt };
}

test('one prompt for many calls and callers; a yes and a no outlive the engine, until they are forgotten', async () => {
  const sandbox = await sandboxForTest({ trusted: false, files: { ...files, ...entry({ env: { A: '${HOME}' } }) } });
  let window = await windowOn(sandbox);
  for (const answer of await Promise.all([1, 2, 3].map(() => hover(sandbox)))) expect(answer).toMatch(WAITING);
  expect((await sandbox.cli(['restart', 'fake'])).stdout).toMatch(WAITING);
  expect(await sandbox.ask('status')).toContain('asks for consent');
  expect(pidsIn(sandbox, FAKE)).toEqual([]);
  const first = await window.prompt(1);
  expect(JSON.parse(first.text)).toEqual({ fake: hovering(undefined, { env: { A: '${HOME}' } }) });
  first.answer(true);
  await expect.poll(() => hover(sandbox)).toMatch(FINE);
  expect(statSync(sandbox.path(STORE)).mode & 0o777).toBe(0o600);

  sandbox.write(entry({ env: { A: 'changed' } }));
  expect(await hover(sandbox)).toMatch(WAITING);
  (await window.prompt(2)).answer(false);
  await expect.poll(() => hover(sandbox)).toMatch(DECLINED);

  await sandbox.killEngine();
  window = await windowOn(sandbox);
  expect(await hover(sandbox)).toMatch(DECLINED);
  sandbox.write(entry({ env: { A: '${HOME}' } }));
  expect(await hover(sandbox)).toMatch(FINE);
  expect(window.prompts).toEqual([]);

  expect((await window.connection.sendRequest(ForgetConsentRequest, {})).text).toMatch(/^Forgot 2 answers/);
  expect(pidsIn(sandbox, FAKE)).toEqual([]);
  expect(await hover(sandbox)).toMatch(WAITING);
  await window.prompt(1);
});

test('edit checks say that consent is missing, and are whole once it is given', async () => {
  const adjustment = '{"lspServers": {"typescript-language-server": {"maxRestarts": 1}}}';
  const sandbox = await sandboxForTest({
    trusted: false,
    options: { checkTimeout: 60_000 },
    files: { 'a.ts': '', 'tsconfig.json': '{"compilerOptions": {"lib": ["es5"]}}', '.mework/lsp.json': adjustment },
  });
  const { prompt } = await windowOn(sandbox);
  await sandbox.ask('checkEdits');
  sandbox.write({ 'a.ts': 'nope;\n' });
  expect(await sandbox.ask('checkEdits')).toMatch(/^Incomplete: .*allows it in VS Code/);
  (await prompt(1)).answer(true);
  await expect.poll(() => sandbox.ask('checkEdits')).toMatch(/^1 new error/);
});

test('a yes to an entry that has changed since allows nothing, and a closed prompt stays away', async () => {
  const sandbox = await sandboxForTest({ trusted: false, files: { ...files, ...entry(), [STORE]: '{damaged' } });
  const { prompt, prompts } = await windowOn(sandbox);
  await hover(sandbox);
  const stale = await prompt(1);
  sandbox.write(entry({ env: { A: 'changed' } }));
  await hover(sandbox);
  const current = await prompt(2);
  expect(stale.isWithdrawn()).toBe(true);
  stale.answer(true);
  current.answer(null);
  for (let call = 0; call < 5; call++) expect(await hover(sandbox)).toMatch(WAITING);
  expect(prompts).toHaveLength(2);
});

test("trustedWorkspaces and the user's own entries need no consent, but a workspace's adjustment does", async () => {
  const later = '{"version": 2, "answers": {}}';
  const sandbox = await sandboxForTest({ files: { ...files, ...entry(), [STORE]: later } });
  const { prompt } = await windowOn(sandbox);
  expect(await hover(sandbox)).toMatch(FINE);
  sandbox.configure({ trusted: false, servers: { fake: hovering() } });
  expect(await hover(sandbox)).toMatch(WAITING);
  await prompt(1);
  sandbox.remove('.mework');
  expect(await hover(sandbox)).toMatch(FINE);
  sandbox.write({ '.github/lsp.json': '{"lspServers": {"fake": {"env": {"B": "1"}}}}' });
  expect(await hover(sandbox)).toMatch(WAITING);
  (await prompt(2)).answer(true);
  await expect.poll(() => hover(sandbox)).toMatch(FINE);
  expect(sandbox.read(STORE)).toBe(later);
});
