import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { Workspaces } from '../../src/workspace/workspaces';

export const grammars = path.resolve(import.meta.dirname, '../../node_modules/@vscode/tree-sitter-wasm/wasm');

/** Null deletes the file. */
export function writeFiles(root: string, files: Record<string, string | null>) {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(root, name);
    mkdirSync(path.dirname(file), { recursive: true });
    if (text === null) rmSync(file);
    else writeFileSync(file, text);
  }
}

export function git(root: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  return execFileSync('git', [...identity, ...args], { cwd: root, env: { PATH: process.env.PATH }, stdio: 'pipe' });
}

export function commitAll(root: string) {
  git(root, 'init', '-q');
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'A commit', '--allow-empty');
}

/** A temporary folder and its workspace, for the length of one test, with no engine. */
export function workspaceOf(files: Record<string, string>) {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'sextant-checks-')));
  writeFiles(root, files);
  const workspaces = new Workspaces(() => undefined);
  onTestFinished(() => {
    workspaces.dispose();
    rmSync(root, { recursive: true });
  });
  return { root, workspace: workspaces.at(root) };
}
