// The real Copilot CLI on a scripted model. Each test asserts on what the model was sent.
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCopilot } from '../support/copilot-cli';
import { sandboxForTest, type Sandbox, type SandboxOptions } from '../support/sandbox';
import { newsIn, type Step } from '../support/scripted-model';
import { PLUGIN, pointerIn } from './installation';
import {
  BROKEN_CALLER,
  CHANGE,
  expectToldOnceAndHandedBackOnce,
  FILES,
  FINISH,
  HANDED_BACK,
  SHELL_CHANGE,
} from './signature-change';

const WITH_PLUGIN = ['--plugin-dir', PLUGIN];
const edit = (sandbox: Sandbox, { from, to } = CHANGE, file = 'a.ts') => ({
  tool: 'edit',
  input: { path: sandbox.path(file), old_str: from, new_str: to },
});
const shell = () => ({ tool: 'bash', input: { command: SHELL_CHANGE, description: 'Change the signature' } });

async function project(options: SandboxOptions = {}) {
  // A loaded machine may need longer than the default to start a server.
  const sandbox = await sandboxForTest({ files: FILES, options: { checkTimeout: 40_000 }, ...options });
  sandbox.commit();
  return sandbox;
}

/** No Node is on this PATH: it holds only what the scripts' shell commands use. */
function turn(sandbox: Sandbox, script: Step[], args: string[] = []) {
  for (const program of ['bash', 'git', 'sed', 'rm']) {
    sandbox.link(`../bin/${program}`, sandbox.run('sh', '-c', `command -v ${program}`).trim());
  }
  const env = { HOME: sandbox.home, PATH: path.join(sandbox.top, 'bin') };
  return runCopilot({ cwd: sandbox.folder, env, script, args });
}

/** Stands for the time that a real model takes to think, in which the servers start and a check ends. */
const afterThinking = (sandbox: Sandbox, reply) => async () => {
  await sandbox.ask('checkEdits');
  await sandbox.ask('diagnostics', { filePath: 'a.ts' });
  return reply;
};
const look = (sandbox: Sandbox) => ({ tool: 'view', input: { path: sandbox.path('tsconfig.json') } });

describe.for([
  ['the plugin', 'status', WITH_PLUGIN],
  ['sextant setup', 'setup copilot', []],
  ['both the plugin and sextant setup', 'setup copilot', WITH_PLUGIN],
] as const)('with hooks from %s', ([, command, args]) => {
  test.for([
    ['an edit tool', edit],
    ['the shell', shell],
  ] as const)('a signature changed with %s is told once and handed back once', async ([, change]) => {
    const sandbox = await project();
    await sandbox.cli(command.split(' '));
    const script = [afterThinking(sandbox, change(sandbox)), afterThinking(sandbox, look(sandbox)), FINISH];
    expectToldOnceAndHandedBackOnce(await turn(sandbox, script, [...args]), 2);
  });
});

test('a model that edits and finishes at once, with no engine running, is still handed the error', async () => {
  const sandbox = await project();
  await sandbox.cli(['setup', 'copilot']);
  await sandbox.cli(['stop']);
  const news = (await turn(sandbox, [edit(sandbox), FINISH])).map(newsIn);
  expect(news.slice(2)).toEqual([expect.stringContaining(HANDED_BACK)]);
  expect(news[2]).toContain(BROKEN_CALLER);
});

test('what a subagent broke through the shell is handed back to the agent that sent it', async () => {
  const sandbox = await project();
  await sandbox.cli(['setup', 'copilot']);
  const input = {
    name: 'change',
    agent_type: 'general-purpose',
    description: 'Change',
    prompt: 'Change f.',
    mode: 'sync',
  };
  const news = (await turn(sandbox, [{ tool: 'task', input }, shell(), { say: 'Changed f.' }, FINISH])).map(newsIn);
  expect(news[3]).toContain('Changed f.');
  expect(news.slice(4)).toEqual([
    expect.stringContaining(`${HANDED_BACK} Fix it, or tell the user why not.\n${BROKEN_CALLER}`),
  ]);
});

test('a model that mends the caller finishes unhindered, and a clean edit adds no text', async () => {
  const sandbox = await project();
  await sandbox.cli(['setup', 'copilot']);
  const mend = edit(sandbox, { from: 'f(1)', to: "f('1')" }, 'b.ts');
  const requests = await turn(sandbox, [afterThinking(sandbox, edit(sandbox)), mend, FINISH]);
  expect(requests).toHaveLength(3);
  expect(newsIn(requests[2])).toContain(`File ${sandbox.path('b.ts')} updated`);
  expect(requests[2].messages.findLast(({ role }) => role === 'tool').content).not.toContain('Sextant');
});

test('the MCP server that setup registers answers the model, until it is removed', async () => {
  const sandbox = await project();
  await sandbox.cli(['setup', 'copilot']);
  const input = { operation: 'findReferences', symbol: 'f' };
  const requests = await turn(sandbox, [{ tool: 'sextant-lsp', input }]);
  expect(newsIn(requests[1])).toBe(await sandbox.ask('findReferences', input));
  expect(newsIn(requests[1])).toMatch(/^3 references to f in 2 files/);

  await sandbox.cli(['setup', 'copilot', '--remove']);
  sandbox.remove('../bin');
  const afterwards = await turn(sandbox, [edit(sandbox), FINISH]);
  expect(afterwards).toHaveLength(2);
  expect(JSON.stringify(afterwards[1].tools)).not.toContain('sextant-lsp');
});

test.for([
  ['no pointer file', async () => undefined],
  [
    'no runtime',
    async (sandbox: Sandbox) => sandbox.write({ [pointerIn(sandbox)]: '/gone/code\n/gone/dist\nwindow\n' }),
  ],
  [
    'a hung engine',
    async (sandbox: Sandbox) => {
      const { enginePid } = await sandbox.status();
      process.kill(enginePid, 'SIGSTOP');
      onTestFinished(() => void process.kill(enginePid, 'SIGCONT'));
    },
  ],
] as const)('with %s the edit goes through and the turn ends', async ([, prepare]) => {
  const sandbox = await project();
  await prepare(sandbox);
  const requests = await turn(sandbox, [edit(sandbox), FINISH], WITH_PLUGIN);
  expect(requests.slice(1).map(newsIn)).toEqual([`File ${sandbox.path('a.ts')} updated with changes.`]);
  expect(sandbox.read('a.ts')).toContain(CHANGE.to);
});

test('with a hung server the edit goes through and the turn ends', async () => {
  const sandbox = await project({ options: { checkTimeout: 1000 } });
  await sandbox.ask('diagnostics', { filePath: 'a.ts' });
  const [{ pid }] = await sandbox.processes('typescript-language-server');
  process.kill(pid, 'SIGSTOP');
  onTestFinished(() => void process.kill(pid, 'SIGCONT'));
  const requests = await turn(sandbox, [edit(sandbox), FINISH], WITH_PLUGIN);
  expect(requests.slice(1).map(newsIn)).toEqual([expect.stringContaining('updated with changes')]);
  expect(sandbox.read('a.ts')).toContain(CHANGE.to);
});
