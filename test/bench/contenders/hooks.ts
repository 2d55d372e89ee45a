// The plugin's own command, run as a host runs it, in Claude Code's dialect.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import plugin from '../../../media/plugin/hooks/hooks.json';
import { checkout } from '../../support/build';
import type { Sandbox } from '../../support/sandbox';
import { CALL_TIMEOUT, type Contender, replyOf, together } from '../contender';
import { errorsIn, isFlagged } from './sextant';

/** Times a process from its start to its end. */
export function timeProcess(sandbox: Sandbox, [command, ...args]: string[], input = '') {
  const env = { ...sandbox.env, CLAUDE_PLUGIN_ROOT: path.join(checkout, 'media', 'plugin') };
  const start = performance.now();
  const { stdout, error } = spawnSync(command, args, {
    cwd: sandbox.folder,
    env,
    input,
    encoding: 'utf8',
    timeout: CALL_TIMEOUT,
  });
  if (error) throw error;
  return replyOf(performance.now() - start, stdout);
}

export function runHook(sandbox: Sandbox, session: string, event: keyof typeof plugin.hooks, fields: object = {}) {
  const payload = JSON.stringify({
    hook_event_name: event,
    session_id: session,
    cwd: sandbox.folder,
    prompt: 'Go on.',
    ...fields,
  });
  const { milliseconds, text: printed } = timeProcess(
    sandbox,
    ['/bin/sh', '-c', plugin.hooks[event][0].hooks[0].command],
    payload,
  );
  const output = JSON.parse(printed || '{}');
  const text: string = output.reason ?? output.hookSpecificOutput?.additionalContext ?? '';
  // A hook lists only the first of many errors, and says how many more there are.
  return { ...replyOf(milliseconds, text, errorsIn(text)), flagged: isFlagged(text) || /^\d+ more: /m.test(text) };
}

/** A verdict takes the hook after the edit and the one at the end of the turn, which waits for what is late. */
export const hooks: Contender = async (sandbox) => {
  // This starts the engine, and tells the launcher where Sextant is.
  await sandbox.cli(['status']);
  let turns = 0;
  return {
    knowsOldErrors: true,
    async check({ file, text }) {
      const session = `turn-${++turns}`;
      const call = { tool_name: 'Write', tool_use_id: session, tool_input: { file_path: sandbox.path(file) } };
      runHook(sandbox, session, 'UserPromptSubmit');
      runHook(sandbox, session, 'PreToolUse', call);
      sandbox.write({ [file]: text });
      return together([runHook(sandbox, session, 'PostToolUse', call), runHook(sandbox, session, 'Stop')]);
    },
    close: async () => undefined,
  };
};
