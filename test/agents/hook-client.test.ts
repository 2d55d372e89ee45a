// A hook that cannot work exits 0, prints nothing, and ends by itself.
import { once } from 'node:events';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createMessageConnection } from 'vscode-jsonrpc/node';
import { hooks } from '../../media/plugin/hooks/hooks.json';
import { AgentStateRequest, HelloNotification, HookRequest, StopWaitRequest } from '../../src/engine/protocol';
import { socketPath } from '../../src/platform/locations';
import { securePrivateFolder, tryConnect } from '../../src/platform/socket';
import { CLI, sandboxForTest, type Sandbox } from '../support/sandbox';
import { installCopy, PLUGIN, pointerIn, runHook } from './installation';
import { FILES, SHELL_CHANGE } from './signature-change';

const SILENT = { code: 0, stdout: '', stderr: '' };
const DIST = path.dirname(CLI);
/** The launcher alone, without the `|| true` that the plugin adds. */
const LAUNCHER = `/bin/sh '${PLUGIN}/launcher/sextant' hook`;

const payload = (sandbox: Sandbox, event = 'PreToolUse', more = {}) =>
  JSON.stringify({
    hook_event_name: event,
    session_id: 's',
    cwd: sandbox.folder,
    tool_name: 'Bash',
    tool_input: {},
    ...more,
  });

/** Stands where the engine would, and answers a hook with `reply`. */
async function fakeEngine(sandbox: Sandbox, reply: (socket) => unknown, stopWait = 0) {
  const hellos = [];
  const server = createServer((socket) => {
    const connection = createMessageConnection(socket, socket);
    connection.onNotification(HelloNotification, (hello) => void hellos.push(hello));
    connection.onRequest(StopWaitRequest, () => stopWait);
    connection.onRequest(HookRequest.method, () => reply(socket));
    connection.listen();
  });
  securePrivateFolder(socketPath(sandbox.home));
  await once(server.listen(socketPath(sandbox.home)), 'listening');
  onTestFinished(() => void server.close());
  return hellos;
}

describe('the launcher', () => {
  test.for([
    ['no pointer file', undefined],
    ['an empty pointer file', ''],
    ['garbage in the pointer file', '\0\xff $(exit 2)\n`\n'],
    ['no runtime', `/gone/code\n${DIST}\nwindow\n`],
    ['no installation', `${process.execPath}\n/gone/dist\nwindow\n`],
    ['a runtime that fails', `/bin/false\n${DIST}\nwindow\n`],
  ])('does nothing with %s', async ([, pointer]) => {
    const sandbox = await sandboxForTest();
    if (pointer !== undefined) sandbox.write({ [pointerIn(sandbox)]: pointer });
    expect(await runHook(LAUNCHER, { HOME: sandbox.home, PATH: '/gone' }, payload(sandbox))).toEqual(SILENT);
    expect(await tryConnect(socketPath(sandbox.home))).toBeUndefined();
  });

  test('is not missed when an update has removed the plugin', async () => {
    for (const [group] of Object.values(hooks)) {
      expect(await runHook(group.hooks[0].command, { CLAUDE_PLUGIN_ROOT: '/gone' }, '{}')).toEqual(SILENT);
    }
  });

  test('needs no Node on PATH, and uses the one there if the runtime is gone', async () => {
    const sandbox = await sandboxForTest();
    sandbox.write({ [pointerIn(sandbox)]: `${process.execPath}\n${DIST}\ncli\n` });
    await fakeEngine(sandbox, () => ({ heard: true }));
    const heard = { ...SILENT, stdout: '{"heard":true}\n' };
    expect(await runHook(LAUNCHER, { HOME: sandbox.home, PATH: '/gone' }, payload(sandbox))).toEqual(heard);
    sandbox.write({ [pointerIn(sandbox)]: `/gone/code\n${DIST}\nwindow\n` });
    expect(await runHook(LAUNCHER, sandbox.env, payload(sandbox))).toEqual(heard);
  });
});

describe('sextant hook', () => {
  const HOOK = `exec node '${CLI}' hook`;

  test.for([
    ['nothing', ''],
    ['text', 'hello'],
    ['bytes', Buffer.from([0xff, 0xfe, 0, 1])],
    ['cut JSON', '{"hook_event_name": "Pre'],
    ['null', 'null'],
    ['JSON of another shape', '[{"hook_event_name": 1}]'],
    ['more than it will read', Buffer.alloc(40_000_000, ' ')],
    ['no end', undefined],
  ] as const)('starts no engine for %s on stdin', async ([, input]) => {
    const sandbox = await sandboxForTest();
    expect(await runHook(HOOK, sandbox.env, input)).toEqual(SILENT);
    expect(await tryConnect(socketPath(sandbox.home))).toBeUndefined();
  });

  test('starts no engine for a window with no folder', async () => {
    const sandbox = await sandboxForTest();
    expect(await runHook(`cd && ${HOOK}`, sandbox.env, '{"hook_event_name":"SessionStart"}')).toEqual(SILENT);
    expect(await tryConnect(socketPath(sandbox.home))).toBeUndefined();
  });

  test('starts the engine, which outlives it', async () => {
    const sandbox = await sandboxForTest();
    expect(await runHook(HOOK, sandbox.env, payload(sandbox, 'SessionStart'))).toEqual(SILENT);
    await expect.poll(async () => (await tryConnect(socketPath(sandbox.home)))?.destroy()).toBeDefined();
  });

  test('gives up on an engine that cannot start', async () => {
    const sandbox = await sandboxForTest();
    const dist = installCopy(sandbox, 'broken');
    rmSync(path.join(dist, 'engine.js'));
    expect(await runHook(`exec node '${dist}/cli.js' hook`, sandbox.env, payload(sandbox))).toEqual(SILENT);
  });

  test('gives up on a hung engine at every event, however long checkTimeout is', async () => {
    const sandbox = await sandboxForTest({ options: { checkTimeout: 50_000 } });
    const { enginePid } = await sandbox.status();
    process.kill(enginePid, 'SIGSTOP');
    onTestFinished(() => void process.kill(enginePid, 'SIGCONT'));
    const events = Object.keys(hooks);
    const results = await Promise.all(events.map((event) => runHook(HOOK, sandbox.env, payload(sandbox, event))));
    expect(results).toEqual(events.map(() => SILENT));
  });

  test('what a hook gave up waiting for is told by the next', async () => {
    const sandbox = await sandboxForTest({ files: FILES });
    // VS Code's dialect, in which the hook after a tool tells nothing.
    const call = { timestamp: '', tool_use_id: '1' };
    const hook = (event: string) => runHook(HOOK, sandbox.env, payload(sandbox, event, call));
    const { enginePid } = await sandbox.status();
    for (const event of ['UserPromptSubmit', 'PreToolUse']) await hook(event);
    sandbox.run('sh', '-c', SHELL_CHANGE);
    await hook('PostToolUse');
    const connection = await sandbox.connection();
    await expect.poll(async () => (await connection.sendRequest(AgentStateRequest, {})).openErrors).toHaveLength(1);

    process.kill(enginePid, 'SIGSTOP');
    const late = await hook('PreToolUse').finally(() => process.kill(enginePid, 'SIGCONT'));
    expect(late).toEqual(SILENT);
    await expect.poll(async () => (await hook('PreToolUse')).stdout).toContain('ts 2345');
  });

  test.for([
    ['dies', (socket) => socket.destroy()],
    ['answers with garbage', (socket) => new Promise(() => socket.write('garbage\r\n\r\n'))],
    ['answers with an error', () => Promise.reject(new Error('broken'))],
    ['never answers', () => new Promise(() => undefined)],
  ] as const)('says nothing when the engine %s', async ([, reply]) => {
    const sandbox = await sandboxForTest();
    await fakeEngine(sandbox, reply);
    expect(await runHook(HOOK, sandbox.env, payload(sandbox, 'Stop'))).toEqual(SILENT);
  });

  test('waits for a slow verdict at the end of a turn, for longer than at any other event', async () => {
    const sandbox = await sandboxForTest();
    let giveVerdict;
    const verdict = new Promise((resolve) => (giveVerdict = resolve));
    await fakeEngine(sandbox, () => verdict, 12_000);
    const atStop = runHook(HOOK, sandbox.env, payload(sandbox, 'Stop'));
    expect(await runHook(HOOK, sandbox.env, payload(sandbox, 'UserPromptSubmit'))).toEqual(SILENT);
    giveVerdict({ decision: 'block' });
    expect(await atStop).toEqual({ ...SILENT, stdout: '{"decision":"block"}\n' });
  });

  test("works in the payload's folder, takes a BOM and further arguments, and replies in ASCII", async () => {
    const sandbox = await sandboxForTest();
    const reply = { additionalContext: '项目 😀'.repeat(20_000) };
    const hellos = await fakeEngine(sandbox, () => reply);
    const { code, stdout } = await runHook(`${HOOK} --new x`, sandbox.env, `\uFEFF${payload(sandbox)}\r\n`);
    expect([code, JSON.parse(stdout)]).toEqual([0, reply]);
    expect(stdout).toMatch(/^[ -~]+\n$/);
    expect(hellos).toMatchObject([{ client: 'hook', cwd: sandbox.folder }]);
  });
});

describe('the pointer file', () => {
  test("names the command line, and is the user's alone", async () => {
    const sandbox = await sandboxForTest();
    await sandbox.cli(['status']);
    expect(readFileSync(pointerIn(sandbox), 'utf8')).toBe(`${process.execPath}\n${DIST}\ncli\n`);
    expect(statSync(pointerIn(sandbox)).mode & 0o777).toBe(0o600);
  });

  test('stays with the extension for as long as that is installed', async () => {
    const sandbox = await sandboxForTest();
    const extension = path.join(sandbox.top, 'extension');
    const pointer = `${process.execPath}\n${extension}\nwindow\n`;
    sandbox.write({ [pointerIn(sandbox)]: pointer, [path.join(extension, 'hook.js')]: '' });
    await sandbox.cli(['status']);
    expect(sandbox.read(pointerIn(sandbox))).toBe(pointer);
    sandbox.remove(extension);
    await sandbox.cli(['status']);
    expect(sandbox.read(pointerIn(sandbox))).toContain(DIST);
  });
});
