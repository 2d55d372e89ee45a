import { HookRequest } from '../../src/engine/protocol';
import type { Sandbox } from '../support/sandbox';

export const T = {
  'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"], "strict": true } }',
  'a.ts': 'export function f(n: number) {}\n',
  'b.ts': "import { f } from './a';\nf(1);\n",
};

/** The rows of an answer, each as `file:line code`. */
export function findingsIn(text: string | undefined) {
  let file = '';
  return (text ?? '').split('\n').flatMap((line) => {
    const row = /^ {2}(\d+):\d+ (?:error|warning) .*?(?:\(([^()]*)\))?$/.exec(line);
    if (!line.startsWith(' ')) file = line;
    return row ? [`${file}:${row[1]} ${row[2]?.split(' ').at(-1) ?? ''}`.trim()] : [];
  });
}

/** An agent whose hooks reach the sandbox's engine, in Claude Code's dialect. Each step gives what it was told. */
export async function agentIn(sandbox: Sandbox, session = 'one') {
  const connection = await sandbox.connect({ client: 'hook', root: undefined });
  let calls = 0;
  const send = (payload: object) =>
    connection.sendRequest(HookRequest, { payload: { session_id: session, cwd: sandbox.folder, ...payload } });
  const hook = async (hook_event_name: string, fields: object = {}): Promise<string | undefined> => {
    const reply = await send({ hook_event_name, ...fields });
    return reply?.reason ?? reply?.hookSpecificOutput?.additionalContext;
  };
  const tool = async (tool_name: string, tool_input: object, action: () => unknown) => {
    const call = { tool_name, tool_input, tool_use_id: `call-${++calls}` };
    const before = await hook('PreToolUse', call);
    await action();
    return [before, await hook('PostToolUse', call)].filter(Boolean).join('\n');
  };
  return {
    send,
    hook,
    prompt: (prompt = 'Go on.') => hook('UserPromptSubmit', { prompt }),
    write: (file: string, content: string) =>
      tool('Write', { file_path: sandbox.path(file), content }, () => sandbox.write({ [file]: content })),
    shell: (action: () => unknown) => tool('Bash', { command: 'make' }, action),
    read: () => tool('Read', { file_path: sandbox.path('a.ts') }, () => undefined),
    stop: () => hook('Stop'),
  };
}
