import { expect, test } from 'vitest';
import { sandboxForTest } from '../support/sandbox';
import { findingsIn, T } from './agent';

test('sextant check compares the working tree with HEAD, or with --since', async () => {
  const sandbox = await sandboxForTest({ files: { ...T, 'c.ts': 'old;\n' }, options: { checkTimeout: 1 } });
  expect(await sandbox.cli(['check'])).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/^Incomplete: There is no baseline/),
  });
  sandbox.commit();
  expect(await sandbox.cli(['check'])).toMatchObject({
    code: 0,
    stdout: 'No new errors (checked 0 changed files; baseline: HEAD)\n',
  });

  // As Windows editors save it.
  sandbox.write({ 'a.ts': '\uFEFFexport function f(): void {}\r\n', 'c.ts': '\uFEFF\r\nold;\r\n' });
  const broken = await sandbox.cli(['check']);
  expect(broken.code).toBe(1);
  expect(findingsIn(broken.stdout)).toEqual(['b.ts:2 2554']);
  expect((await sandbox.cli(['checkEdits'])).stdout).toBe(broken.stdout);

  sandbox.commit();
  expect((await sandbox.cli(['check'])).code).toBe(0);
  const since = await sandbox.cli(['check', '--since', 'HEAD~1', '--json']);
  expect(since.code).toBe(1);
  expect(JSON.parse(since.stdout)).toMatchObject({
    status: 'ok',
    newErrors: 1,
    rows: [{ file: sandbox.path('b.ts'), line: 2 }],
  });
  expect(await sandbox.cli(['check', '--since', 'nope'])).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/^Unavailable: git knows no revision 'nope'/),
  });
});

test('changed code that no server claims is named, and a note is not', async () => {
  const sandbox = await sandboxForTest({ files: { 'A.scala': 'object A\n', 'notes.rst': 'A\n' } });
  sandbox.commit();
  sandbox.write({ 'notes.rst': 'B\n' });
  expect((await sandbox.cli(['check'])).code).toBe(0);
  sandbox.write({ 'A.scala': 'object {\n' });
  expect((await sandbox.cli(['check'])).stdout).toMatch(/^Incomplete: A\.scala went unchecked: no server claims/);
});

test('a client whose baseline was lost with the engine is told so', async () => {
  const sandbox = await sandboxForTest({ files: T });
  const connection = await sandbox.connect({ resumed: true });
  const { text } = await connection.sendRequest('sextant/query', { input: { operation: 'checkEdits' } });
  expect(text).toMatch(/^Incomplete: The engine restarted/);
});
