// Edits that break a file which does not use what they changed, or not in plain sight.
import { expect, test } from 'vitest';
import { sandboxForTest } from '../support/sandbox';
import type { ToolName } from '../support/toolchain';
import { findingsIn } from './agent';

const MODULE = { 'go.mod': 'module m\n\ngo 1.22\n' };
const SIBLINGS = {
  'app/pyproject.toml': '[tool.pyright]\nextraPaths = ["../lib"]\n',
  'app/a.py': 'from core import size\nsize()\n',
  'lib/pyproject.toml': '[project]\nname = "lib"\n',
  'lib/core.py': 'def size(): return 1\n',
};

interface Case {
  title: string;
  tools: ToolName[];
  files: Record<string, string>;
  /** Null deletes the file. */
  edit: Record<string, string | null>;
  broken: RegExp;
}
const cases: Case[] = [
  {
    title: 'a Go import that closes a cycle',
    tools: ['gopls'],
    files: {
      ...MODULE,
      'a/a.go': 'package a\n\nimport "m/b"\n\nfunc A() { b.B() }\n',
      'b/b.go': 'package b\n\nimport "m/c"\n\nfunc B() { c.C() }\n',
      'c/c.go': 'package c\n\nfunc C() {}\n',
    },
    edit: { 'c/c.go': 'package c\n\nimport "m/a"\n\nfunc C() { a.A() }\n' },
    broken: /^[abc]\/[abc]\.go:3/,
  },
  {
    title: 'a signature in a Python project beside its user',
    tools: ['pyright'],
    files: SIBLINGS,
    edit: { 'lib/core.py': 'def size(n): return n\n' },
    broken: /^app\/a.py:2 /,
  },
  {
    title: 'a deleted module there',
    tools: ['pyright'],
    files: SIBLINGS,
    edit: { 'lib/core.py': null },
    broken: /^app\/a.py:1 /,
  },
  {
    title: 'a signature in a TypeScript package beside its user',
    tools: [],
    files: {
      'app/package.json': '{}',
      'app/tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"] } }',
      'app/a.ts': "import { size } from '../lib/core';\nsize();\n",
      'lib/package.json': '{}',
      'lib/tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"] } }',
      'lib/core.ts': 'export function size() {}\n',
    },
    edit: { 'lib/core.ts': 'export function size(n: number) {}\n' },
    broken: /^app\/a.ts:2 /,
  },
  {
    title: 'a new package that hides a module',
    tools: ['pyright'],
    files: { 'a.py': 'from u import f\nf()\n', 'u.py': 'def f(): ...\n' },
    edit: { 'u/__init__.py': 'other = 1\n' },
    broken: /^a.py:1 /,
  },
  {
    title: "a change to the project's own builtins",
    tools: ['pyright'],
    files: { 'a.py': 'tr("x")\n', '__builtins__.pyi': 'def tr(s: str) -> str: ...\n' },
    edit: { '__builtins__.pyi': 'def tr(s: int) -> str: ...\n' },
    broken: /^a.py:1 /,
  },
];

test.each(cases)('$title', async ({ tools, files, edit, broken }) => {
  const sandbox = await sandboxForTest({ tools, files, options: { checkTimeout: 30_000 } });
  await sandbox.ask('checkEdits');
  expect(await sandbox.ask('diagnostics')).toMatch(/^No errors/);
  for (const [name, text] of Object.entries(edit)) {
    if (text === null) sandbox.remove(name);
    else sandbox.write({ [name]: text });
  }
  const answer = await sandbox.ask('checkEdits');
  expect(answer).toMatch(/^\d+ new error/);
  expect(findingsIn(answer)[0], answer).toMatch(broken);
});
