import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { checkout } from '../support/build';
import type { Sandbox } from '../support/sandbox';

export const PLUGIN = path.join(checkout, 'media', 'plugin');
export const pointerIn = (sandbox: Sandbox) => path.join(sandbox.home, '.mework', 'sextant', 'pointer');

/** A copy of the build, laid out as an installed extension. Gives its `dist`. */
export function installCopy(sandbox: Sandbox, name: string) {
  const folder = path.join(sandbox.top, name);
  cpSync(PLUGIN, path.join(folder, 'media', 'plugin'), { recursive: true });
  const filter = (file: string) => !/\.(map|vsix)/.test(path.basename(file));
  cpSync(path.join(checkout, 'dist'), path.join(folder, 'dist'), { recursive: true, filter });
  return path.join(folder, 'dist');
}

/**
 * Runs a hook's command as a host does, killing it at the shortest timeout that the plugin asks for.
 * Without `input`, stdin stays open.
 */
export async function runHook(command: string, env: Record<string, string>, input?: string | Buffer) {
  const shell = spawn('/bin/sh', ['-c', command], { env, cwd: PLUGIN, timeout: 15_000 });
  shell.stdin.on('error', () => undefined);
  if (input !== undefined) shell.stdin.end(input);
  const [[code], stdout, stderr] = await Promise.all([once(shell, 'exit'), text(shell.stdout), text(shell.stderr)]);
  return { code, stdout, stderr };
}
