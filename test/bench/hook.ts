// What a hook with nothing to say costs over a bare Node start: `npm run build && npx tsx test/bench/hook.ts`.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { hooks } from '../../media/plugin/hooks/hooks.json';

const ROUNDS = 200;
const top = mkdtempSync(path.join(tmpdir(), 'sextant-bench-'));
const cwd = path.join(top, 'project');
const cli = path.resolve('dist/cli.js');
const env = { HOME: path.join(top, 'home'), PATH: '/usr/bin:/bin', CLAUDE_PLUGIN_ROOT: path.resolve('media/plugin') };

function time([command, ...args]: string[], event = 'PostToolUse') {
  const input = JSON.stringify({ hook_event_name: event, session_id: 's', cwd, tool_name: 'Bash', tool_input: {} });
  const start = performance.now();
  const { status, stderr } = spawnSync(command, args, { cwd, env, input });
  if (status !== 0) throw new Error(`${command} ended with ${status}: ${stderr}`);
  return performance.now() - start;
}

mkdirSync(cwd);
writeFileSync(path.join(cwd, 'a.ts'), 'export const a = 1;\n');
writeFileSync(path.join(top, 'empty.js'), '');
const ways = {
  'bare Node': [process.execPath, path.join(top, 'empty.js')],
  'sextant hook': [process.execPath, cli, 'hook'],
  "the plugin's command": ['/bin/sh', '-c', hooks.PostToolUse[0].hooks[0].command],
};
try {
  time([process.execPath, cli, 'diagnostics']);
  time(ways['sextant hook'], 'UserPromptSubmit');
  // Interleaved, so that a change in the machine's load falls on all alike.
  const rounds = Array.from({ length: ROUNDS }, () => Object.values(ways).map((way) => time(way)));
  for (const [index, name] of Object.keys(ways).entries()) {
    const times = rounds.map((round) => round[index]).sort((a, b) => a - b);
    console.log(`${name}: median ${times[ROUNDS / 2].toFixed(1)} ms, fastest ${times[0].toFixed(1)} ms`);
  }
} finally {
  time([process.execPath, cli, 'stop']);
  rmSync(top, { recursive: true, force: true });
}
