import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { ActivityNotification, AgentStateRequest } from '../../src/engine/protocol';
import { parseHook } from '../../src/tools/hook-dialects';
import { Sandbox } from '../support/sandbox';
import { agentIn, findingsIn, T } from './agent';

const files = {
  ...T,
  'c.ts': "export const old: number = 'text';\n",
  'd.ts': 'export {};\n',
  'sub/e.ts': 'export {};\n',
};
const BREAKING = T['a.ts'].replace('number', 'string');
const options = { checkTimeout: 30_000 };
let sandbox: Sandbox;
let agent: Awaited<ReturnType<typeof agentIn>>;
let sessions = 0;

/** A verdict that misses a hook's 300 ms comes with a later one, so this collects until the engine has finished. */
async function told(first: Promise<string>, who = agent) {
  const texts = [await first];
  await expect
    .poll(async () => {
      texts.push(await who.read());
      return texts.join('');
    })
    .toContain('Sextant:');
  return texts.filter(Boolean).join('\n');
}

beforeAll(async () => {
  sandbox = await Sandbox.create({ files, options });
  await sandbox.ask('diagnostics');
});
beforeEach(async () => {
  for (const [file, text] of Object.entries(files)) if (sandbox.read(file) !== text) sandbox.write({ [file]: text });
  agent = await agentIn(sandbox, `session-${++sessions}`);
  await agent.prompt();
});
afterAll(() => sandbox.dispose());

test('a broken caller is told once, and handed back once', async () => {
  const text = await told(agent.write('a.ts', BREAKING));
  expect(text).toMatch(/^Sextant: (the|an earlier) edit was applied, and introduced 1 new error in 1 file\./);
  expect(findingsIn(text)).toEqual(['b.ts:2 2345']);
  expect(await agent.write('b.ts', `\n\n${T['b.ts']}`)).toBe('');
  const reason = await agent.stop();
  expect(reason).toMatch(/^Sextant: your edits left 1 new error open in 1 file\./);
  expect(findingsIn(reason)).toEqual(['b.ts:4 2345']);
  expect(await agent.read()).toBe('');
  expect(await agent.stop()).toBeUndefined();
});

test('a shell command counts, and an old error in its file does not', async () => {
  await agent.shell(() => sandbox.write({ 'c.ts': `nope;\n${files['c.ts']}` }));
  expect(findingsIn(await agent.stop())).toEqual(['c.ts:1 2304']);
});

test('a clean edit adds no text', async () => {
  expect(await agent.write('c.ts', `// A note.\n${files['c.ts']}`)).toBe('');
  expect(await agent.stop()).toBeUndefined();
  expect(await agent.read()).toBe('');
});

test('an import that the next edit uses leaves nothing to report', async () => {
  sandbox.write({ 'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"], "noUnusedLocals": true } }' });
  await agent.prompt();
  await agent.write('d.ts', "import { f } from './a';\n");
  await agent.write('d.ts', "import { f } from './a';\nf(1);\n");
  expect(await agent.stop()).toBeUndefined();
  expect(await agent.read()).toBe('');
});

test('an error that is made, fixed and made again is told again', async () => {
  expect(findingsIn(await told(agent.write('a.ts', BREAKING)))).toEqual(['b.ts:2 2345']);
  expect(await agent.write('a.ts', T['a.ts'])).toBe('');
  expect(findingsIn(await told(agent.write('a.ts', BREAKING)))).toEqual(['b.ts:2 2345']);
});

test('two conversations each hear of their own', async () => {
  const other = await agentIn(sandbox, 'other');
  await other.prompt();
  const mine = await told(agent.write('a.ts', BREAKING));
  const theirs = await told(
    other.shell(() => sandbox.write({ 'd.ts': 'export const x = nope;\n' })),
    other,
  );
  expect(findingsIn(mine)).toEqual(['b.ts:2 2345']);
  expect(findingsIn(theirs)).toEqual(['d.ts:1 2304']);
  expect(theirs).not.toContain('b.ts');
  expect(findingsIn(await agent.stop())).toEqual(['b.ts:2 2345']);
  expect(findingsIn(await other.stop())).toEqual(['d.ts:1 2304']);
  expect(await agent.read()).toBe('');
});

test('what the user breaks between tool calls is mentioned, and not handed back', async () => {
  sandbox.write({ 'd.ts': 'export const x = nope;\n' });
  expect(await told(agent.read())).toBe(
    'Sextant: Files changed meanwhile, perhaps not by you, which brought 1 new error in 1 file: d.ts.',
  );
  expect(await agent.stop()).toBeUndefined();
});

test('an error of an earlier turn stays known, and one that the user made since is old', async () => {
  await agent.write('a.ts', BREAKING);
  await agent.stop();
  await agent.stop();
  sandbox.write({ 'd.ts': 'export const x = nope;\n' });
  await agent.prompt();
  expect(await agent.stop()).toBeUndefined();
  await agent.prompt();
  await agent.write('b.ts', `${T['b.ts']}nope;\n`);
  expect(findingsIn(await agent.stop())).toEqual(['b.ts:2 2345', 'b.ts:3 2304']);
});

test('an agent that changes into a subfolder keeps its baseline', async () => {
  const call = { tool_name: 'Bash', tool_use_id: 'x', cwd: sandbox.path('sub') };
  await agent.hook('PreToolUse', call);
  sandbox.write({ 'a.ts': BREAKING });
  await agent.hook('PostToolUseFailure', call);
  expect(findingsIn(await agent.hook('Stop', { cwd: sandbox.path('sub') }))).toEqual(['b.ts:2 2345']);
});

test('an edit with no baseline before it is said to be unchecked', async () => {
  const late = await agentIn(sandbox, 'late');
  const call = { tool_name: 'Edit', tool_input: { file_path: sandbox.path('a.ts') } };
  expect(await late.hook('PostToolUse', call)).toMatch(/^Incomplete: Sextant has no baseline/);
  expect(await late.read()).toBe('');
});

test('thousands of errors give true totals in a short text', async () => {
  await agent.write('b.ts', T['b.ts'] + "f('x');\n".repeat(5000));
  const reason = await agent.stop();
  expect(reason).toContain('5000 new errors');
  expect(reason.length).toBeLessThan(4500);
  expect(reason).toMatch(/\n49\d\d more: /);
});

test.each([
  ['inform', true],
  ['off', false],
])('editChecks: %s', async (editChecks, informs) => {
  sandbox.configure({ options: { ...options, editChecks } });
  onTestFinished(() => sandbox.configure({ options }));
  const first = agent.write('a.ts', BREAKING);
  expect(findingsIn(await (informs ? told(first) : first))).toHaveLength(Number(informs));
  expect(await agent.stop()).toBeUndefined();
});

test("a window sees what was told and what is open, and its tool uses the prompt's baseline", async () => {
  const window = await sandbox.window();
  onTestFinished(() => window.dispose());
  const activity: string[] = [];
  window.onNotification(ActivityNotification, ({ text }) => void activity.push(text));
  await agent.write('sub/e.ts', 'export const x = unheardOf;\n');
  const reason = await agent.stop();
  const { openErrors, lastHookAt } = await window.sendRequest(AgentStateRequest, {});
  expect(openErrors.map(({ file }) => file)).toContain(sandbox.path('sub/e.ts'));
  expect(lastHookAt).toBeGreaterThan(0);
  expect(activity).toContain(reason);
  const { text } = await window.sendRequest('sextant/query', { input: { operation: 'checkEdits' } });
  expect(text).toMatch(/^1 new error in 1 file \(checked 1 changed file; baseline: the prompt at /);
});

describe('dialects', () => {
  const timestamp = '2026-01-01T00:00:00.000Z';
  const context = expect.stringContaining('b.ts\n  2:3 error');
  const block = { decision: 'block', reason: context };
  const inside = (hookEventName: string, fields: object) => ({ hookSpecificOutput: { hookEventName, ...fields } });

  /** Sends the hook until it brings the verdict. */
  const reply = (payload: object) => expect.poll(() => agent.send(payload), { timeout: 30_000 });

  test('Copilot in VS Code is told before its next tool, never after one', async () => {
    const tool_input = { filePath: sandbox.path('a.ts'), oldString: 'number', newString: 'string' };
    const edit = { timestamp, tool_name: 'replace_string_in_file', tool_input, tool_use_id: 'one' };
    expect(await agent.send({ hook_event_name: 'PreToolUse', ...edit })).toBeNull();
    expect(await agent.send({ hook_event_name: 'PostToolUse', ...edit, tool_response: '' })).toBeNull();
    // The editor saves after the hook.
    sandbox.write({ 'a.ts': BREAKING });
    const read = { hook_event_name: 'PreToolUse', timestamp, tool_name: 'read_file', tool_use_id: 'two' };
    await reply(read).toEqual(inside('PreToolUse', { additionalContext: expect.stringContaining('earlier edit') }));
    expect(await agent.send({ hook_event_name: 'Stop', timestamp })).toEqual(inside('Stop', block));
  });

  test('Copilot CLI is told at the top level, and our reason is no new prompt', async () => {
    const edit = { timestamp, tool_name: 'Edit', tool_input: { path: 'a.ts', old_str: 'number', new_str: 'string' } };
    await agent.send({ hook_event_name: 'PreToolUse', ...edit });
    sandbox.write({ 'a.ts': BREAKING });
    await reply({ hook_event_name: 'PostToolUse', ...edit, tool_result: {} }).toEqual({ additionalContext: context });
    const stop = { hook_event_name: 'Stop', timestamp, stop_reason: 'end_turn' };
    const handedBack = await agent.send(stop);
    expect(handedBack).toEqual(block);
    await agent.send({ hook_event_name: 'UserPromptSubmit', timestamp, prompt: handedBack.reason });
    await agent.write('d.ts', 'nope;\n');
    expect(await agent.send(stop)).toBeNull();
  });

  test('Claude Code, by its documented JSON', async () => {
    const common = { transcript_path: '/transcript.jsonl', permission_mode: 'default' };
    const tool_input = { file_path: sandbox.path('a.ts'), content: BREAKING };
    const edit = { ...common, tool_name: 'Write', tool_input, tool_use_id: 'toolu_01' };
    expect(await agent.send({ hook_event_name: 'SessionStart', ...common, source: 'resume' })).toBeNull();
    expect(await agent.send({ hook_event_name: 'PreToolUse', ...edit })).toBeNull();
    sandbox.write({ 'a.ts': BREAKING });
    const after = { hook_event_name: 'PostToolUse', ...edit, tool_response: { success: true } };
    await reply(after).toEqual(inside('PostToolUse', { additionalContext: context }));
    expect(await agent.send({ hook_event_name: 'Stop', ...common, stop_hook_active: false })).toEqual(block);
    expect(await agent.send({ hook_event_name: 'Stop', ...common, stop_hook_active: true })).toBeNull();
  });

  test.each([
    ['multi_replace_string_in_file', { replacements: [{ filePath: 'a' }, { filePath: 'b' }] }, ['a', 'b']],
    ['apply_patch', { input: '*** Begin Patch\r\n*** Update File: a\r\n*** Move to: b c\r\n' }, ['a', 'b c']],
    ['apply_patch', '*** Begin Patch\n*** Add File: a\n+x\n*** Delete File: b\n', ['a', 'b']],
    ['MultiEdit', { file_path: 'a', edits: [] }, ['a']],
    ['Read', { file_path: 'a' }, []],
    ['Edit', 7, []],
  ])('the files that %s names', (tool_name, tool_input, expected) => {
    expect(parseHook({ hook_event_name: 'PreToolUse', tool_name, tool_input }).event.call.files).toEqual(expected);
  });

  test('garbage gets no reply', async () => {
    expect(await agent.send({ hook_event_name: 'Notification' })).toBeNull();
    expect(
      await agent.send({ hook_event_name: 'Stop', cwd: sandbox.path('no/such/folder'), session_id: 7 }),
    ).toBeNull();
    for (const payload of [null, 'text', [], {}]) expect(parseHook(payload)).toBeUndefined();
  });
});
