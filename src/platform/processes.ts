import { spawn as spawnDirectly, type ChildProcessWithoutNullStreams } from 'node:child_process';
import path from 'node:path';
import { spawn } from 'cross-spawn';
import type { Environment } from './environment';

export interface Command {
  executable: string;
  args: string[];
  cwd: string;
  environment: Environment;
}

export interface ProcessTree {
  child: ChildProcessWithoutNullStreams;
  /** Ends the process and all that it started, at once. */
  kill(): void;
}

/** Starts a process whose whole tree ends when it does, when `kill` is called, and when we end in any way. */
export function spawnTree({ executable, args, cwd, environment }: Command): ProcessTree {
  const isWindows = process.platform === 'win32';
  const options = { cwd, env: environment, detached: !isWindows, windowsHide: true };
  // cross-spawn refuses a path that cmd.exe would misread, even for a program that needs no shell.
  const child = (/\.exe$/i.test(executable) ? spawnDirectly : spawn)(executable, args, options);
  const { pid } = child;
  if (!child.stdout) {
    // With no descriptor left Node makes no pipes, and its error event would end our own process.
    child.on('error', () => undefined);
    throw new Error('too many files are open');
  }
  if (pid === undefined) return { child, kill: () => undefined };
  const end = isWindows ? (): void => taskkill(pid) : guardGroup(pid);
  let ended = false;
  const kill = (): void => {
    if (!ended) end();
    ended = true;
  };
  child.once('exit', () => (isWindows ? (ended = true) : kill()));
  return { child, kill };
}

/** No handler of ours runs on SIGKILL, so a shell waits for our end of its pipe to close, then kills the group. */
function guardGroup(pid: number): () => void {
  const guard = spawnDirectly('/bin/sh', ['-c', `read line; kill -9 -${pid}`], {
    stdio: ['pipe', 'ignore', 'ignore'],
    cwd: '/',
    env: {},
    detached: true,
  });
  guard.on('error', () => undefined).unref();
  return () => {
    try {
      process.kill(-pid, 'SIGKILL');
    } catch {
      // The whole group has ended already.
    }
    guard.kill('SIGKILL');
  };
}

/** By its full path: Windows would look in the current folder first. */
export function taskkillCommand(pid: number, environment: Environment): [string, string[]] {
  const executable = path.win32.join(environment['SystemRoot'] ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  return [executable, ['/pid', String(pid), '/T', '/F']];
}

function taskkill(pid: number): void {
  spawnDirectly(...taskkillCommand(pid, process.env), { stdio: 'ignore', windowsHide: true, detached: true })
    .on('error', () => undefined)
    .unref();
}
