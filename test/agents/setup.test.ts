import { existsSync, lstatSync, statSync, chmodSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { hooks as pluginHooks } from '../../media/plugin/hooks/hooks.json';
import { CLI, sandboxForTest, type Sandbox } from '../support/sandbox';
import { installCopy, runHook } from './installation';

const CLAUDE = { servers: '../home/.claude.json', hooks: '../home/.claude/settings.json' };
const COPILOT = { servers: '../home/.copilot/mcp-config.json', hooks: '../home/.copilot/hooks/sextant.json' };
const launcherIn = (home: string) => path.join(home, '.mework/sextant/bin/sextant');
const json = (sandbox: Sandbox, file: string) => parse(sandbox.read(file).replace(/^\uFEFF/, ''));

const USERS_SERVERS = `{
  // Mine.
  "numStartups": 12345678901234567890,
  "mcpServers": { "notes": { "command": "notes", "args": ["--stdio"] } } // on one line
}
`;
const USERS_SETTINGS = `{
    "permissions": { "allow": ["Bash(ls)"] },
    "hooks": {
        "PostToolUse": [
            { "matcher": "Edit", "hooks": [{ "type": "command", "command": "fmt" }] }, // format
            /* more to come */
        ]
    }
}
`;

test.for([
  ['as they are', (text: string) => text],
  ['with a BOM and CRLF', (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
] as const)("adds to Claude Code's files %s, once, and gives them back byte for byte", async ([, saved]) => {
  const files = { [CLAUDE.servers]: saved(USERS_SERVERS), [CLAUDE.hooks]: saved(USERS_SETTINGS) };
  const sandbox = await sandboxForTest({ files });
  const texts = () => Object.keys(files).map((file) => sandbox.read(file));

  expect(await sandbox.cli(['setup', 'claude'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('is set up'),
  });
  expect(json(sandbox, CLAUDE.servers).mcpServers).toEqual({
    notes: { command: 'notes', args: ['--stdio'] },
    sextant: { type: 'stdio', command: launcherIn(sandbox.home), args: ['mcp'] },
  });
  const { hooks } = json(sandbox, CLAUDE.hooks);
  expect(Object.keys(hooks).sort()).toEqual(Object.keys(pluginHooks).sort());
  expect(hooks.PostToolUse).toEqual([
    { matcher: 'Edit', hooks: [{ type: 'command', command: 'fmt' }] },
    { hooks: [{ type: 'command', command: expect.stringContaining(launcherIn(sandbox.home)), timeout: 15 }] },
  ]);

  const afterFirst = texts();
  expect((await sandbox.cli(['setup', 'claude'])).stdout).toContain('already set up');
  expect(texts()).toEqual(afterFirst);
  expect((await sandbox.cli(['setup', 'claude', '--remove'])).stdout).toContain('is removed');
  expect(texts()).toEqual(Object.values(files));
});

test("creates Copilot CLI's files for the user alone, and takes its own away again", async () => {
  const sandbox = await sandboxForTest();
  expect((await sandbox.cli(['setup', 'copilot', '--remove'])).stdout).toContain('was not set up');
  expect(existsSync(sandbox.path('../home/.copilot'))).toBe(false);

  await sandbox.cli(['setup', 'copilot']);
  expect(JSON.parse(sandbox.read(COPILOT.servers))).toEqual({
    mcpServers: { sextant: { type: 'local', command: launcherIn(sandbox.home), args: ['mcp'], tools: ['*'] } },
  });
  expect(JSON.parse(sandbox.read(COPILOT.hooks))).toMatchObject({ version: 1, hooks: { Stop: [{ timeoutSec: 60 }] } });
  expect(statSync(sandbox.path(COPILOT.servers)).mode & 0o777).toBe(0o600);

  await sandbox.cli(['setup', 'copilot', '--remove']);
  expect(json(sandbox, COPILOT.servers)).toEqual({ mcpServers: {} });
  expect(existsSync(sandbox.path(COPILOT.hooks))).toBe(false);
});

test.for([
  ['copilot', 'COPILOT_HOME', ['mcp-config.json', 'hooks/sextant.json']],
  ['claude', 'CLAUDE_CONFIG_DIR', ['.claude.json', 'settings.json']],
] as const)('follows %s to its %s', async ([agent, variable, files]) => {
  const sandbox = await sandboxForTest();
  await sandbox.cli(['setup', agent], { env: { ...sandbox.env, [variable]: sandbox.path('moved') } });
  for (const file of files) expect(sandbox.read(`moved/${file}`)).toContain(launcherIn(sandbox.home));
});

test.for([
  ['{\n  "hooks": {\n    "Stop": [}\n}', /does not parse \(\w+ on line 3\)/],
  ['[]', /its content is not an object/],
  ['{ "hooks": { "Stop": {} } }', /"hooks.Stop" is not an array/],
  [Buffer.from('\uFEFF{}', 'utf16le'), /not valid for encoding utf-8/],
] as const)('refuses %j, and changes no file', async ([content, cause]) => {
  const sandbox = await sandboxForTest({ files: { [CLAUDE.hooks]: content } });
  const { code, stderr } = await sandbox.cli(['setup', 'claude']);
  expect([code, stderr]).toEqual([3, expect.stringMatching(cause)]);
  expect(stderr).toContain(`Unavailable: Cannot edit ${sandbox.path(CLAUDE.hooks)}`);
  expect(sandbox.read(CLAUDE.hooks)).toBe(content.toString());
  expect(existsSync(sandbox.path(CLAUDE.servers))).toBe(false);
});

test("keeps a link, a file's mode, and what the user added to our entries", async () => {
  const sandbox = await sandboxForTest({ files: { 'dotfiles/settings.json': '' } });
  chmodSync(sandbox.path('dotfiles/settings.json'), 0o664);
  sandbox.link(CLAUDE.hooks, sandbox.path('dotfiles/settings.json'));
  await sandbox.cli(['setup', 'claude']);
  expect(lstatSync(sandbox.path(CLAUDE.hooks)).isSymbolicLink()).toBe(true);
  expect(statSync(sandbox.path(CLAUDE.hooks)).mode & 0o777).toBe(0o664);

  const [servers, settings] = [json(sandbox, CLAUDE.servers), json(sandbox, CLAUDE.hooks)];
  Object.assign(servers.mcpServers.sextant, { env: { A: '1' }, command: launcherIn('/another/home') });
  settings.hooks.Stop[0].hooks.push({ type: 'command', command: 'beep' });
  sandbox.write({ [CLAUDE.servers]: JSON.stringify(servers), [CLAUDE.hooks]: JSON.stringify(settings) });
  await sandbox.cli(['setup', 'claude']);
  expect(json(sandbox, CLAUDE.servers).mcpServers.sextant).toMatchObject({
    env: { A: '1' },
    command: launcherIn(sandbox.home),
  });
  await sandbox.cli(['setup', 'claude', '--remove']);
  expect(json(sandbox, CLAUDE.hooks)).toEqual({ hooks: { Stop: [{ hooks: [{ type: 'command', command: 'beep' }] }] } });
});

test('leaves a server that the user named "sextant", and says so', async () => {
  const own = '{ "mcpServers": { "sextant": { "command": "node", "args": ["cli.js", "mcp"] } } }';
  const sandbox = await sandboxForTest({ files: { [COPILOT.servers]: own } });
  expect((await sandbox.cli(['setup', 'copilot'])).stdout).toContain('your own server named "sextant"');
  await sandbox.cli(['setup', 'copilot', '--remove']);
  expect(sandbox.read(COPILOT.servers)).toBe(own);
});

test('offers to trust the folder at a terminal only, and never the home folder', async () => {
  const sandbox = await sandboxForTest({ trusted: false });
  const atTerminal = (folder: string) =>
    sandbox.run('sh', '-c', `cd ${folder} && echo y | script -qec "node '${CLI}' setup copilot" /dev/null`);
  expect(await sandbox.cli(['setup', 'copilot'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('run "sextant trust"'),
  });
  expect(atTerminal('../home')).not.toContain('[y/N]');
  expect((await sandbox.status()).trusted).toBe(false);
  expect(atTerminal('.')).toContain(`Trust ${sandbox.folder}`);
  expect((await sandbox.status()).trusted).toBe(true);
});

test('what it registers follows an update, with no Node on PATH and any characters in the home folder', async () => {
  const sandbox = await sandboxForTest();
  const env = {
    HOME: path.join(sandbox.top, "it's $HOME `id` & 项目"),
    PATH: '/gone',
    CLAUDE_CONFIG_DIR: sandbox.folder,
  };
  const install = async (name: string, version: string) => {
    const dist = installCopy(sandbox, name);
    // The bundles that the launcher picks say which installation they are.
    sandbox.write({ [path.join(dist, 'hook.js')]: `console.log('${version}')` });
    await runHook(
      `'${process.execPath}' '${dist}/cli.js' setup claude && '${process.execPath}' '${dist}/cli.js' stop`,
      env,
      '',
    );
  };
  await install('sextant 1', 'first');
  const registered = [sandbox.read('.claude.json'), sandbox.read('settings.json')];
  const hook = json(sandbox, 'settings.json').hooks.Stop[0].hooks[0].command;
  const launcher = json(sandbox, '.claude.json').mcpServers.sextant.command;
  const version = () => runHook('exec "$LAUNCHER" --version', { ...env, LAUNCHER: launcher }, '');
  expect((await runHook(hook, env, '{}')).stdout).toBe('first\n');

  sandbox.remove('../sextant 1');
  expect(await runHook(hook, env, '{}')).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(await version()).toMatchObject({ code: 3, stderr: expect.stringContaining('moved or removed') });

  await install('sextant 2', 'second');
  expect([sandbox.read('.claude.json'), sandbox.read('settings.json')]).toEqual(registered);
  expect((await runHook(hook, env, '{}')).stdout).toBe('second\n');
  expect(await version()).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/) });
});
