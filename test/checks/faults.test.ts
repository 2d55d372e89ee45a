// What goes wrong in edit checks, against the TypeScript server that we ship.
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { DirtyNotification, QueryRequest } from '../../src/engine/protocol';
import { uriOf } from '../../src/workspace/uris';
import { Sandbox, sandboxForTest } from '../support/sandbox';
import { findingsIn, T } from './agent';

let sandbox: Sandbox;
let check: (input?: object) => Promise<string>;
const OLD = "const old: number = 'text';\n";

/** Writes the files, and takes them as the baseline of a new connection. */
async function begin(files: Record<string, string> = {}) {
  sandbox.write(files);
  const connection = await sandbox.connect();
  check = async (input) =>
    (await connection.sendRequest(QueryRequest, { input: { operation: 'checkEdits', ...input } })).text;
  expect(await check()).toMatch(/^No new errors \(checked 0 changed files; baseline: this connection at [\d:]+\)$/);
}

async function after(files: Record<string, string>) {
  sandbox.write(files);
  const text = await check();
  expect(text).toMatch(/^(No|\d+) new/);
  return findingsIn(text);
}

beforeAll(async () => {
  sandbox = await Sandbox.create({ files: T, options: { checkTimeout: 30_000 } });
  sandbox.commit();
});
beforeEach(async () => {
  sandbox.git('reset', '--hard');
  sandbox.git('clean', '-fd');
  await begin();
});
afterAll(() => sandbox.dispose());

test('20 breaks and fixes with no pause', async () => {
  for (let round = 0; round < 20; round++) {
    expect(await after({ 'b.ts': T['b.ts'].replace('1', "'x'") })).toEqual(['b.ts:2 2345']);
    expect(await after({ 'b.ts': T['b.ts'].replace('1', `${round}`) })).toEqual([]);
  }
});

test('20 edits from clean to clean are each confirmed, and recheck no other file', async () => {
  for (let round = 0; round < 20; round++) {
    sandbox.write({ 'a.ts': `export function f(n: number) { String(${round}); }\n` });
    expect(await check()).toMatch(/^No new errors \(checked 1 changed file; /);
  }
});

test('a caller that was never opened breaks, and is mended by a revert', async () => {
  sandbox.write({ 'a.ts': T['a.ts'].replace('number', 'string') });
  expect((await check()).replace(/ at [\d:]+/, '')).toBe(
    [
      '1 new error in 1 file (checked 1 changed file and 1 that depends on it; baseline: this connection)',
      'b.ts',
      "  2:3 error Argument of type 'number' is not assignable to parameter of type 'string'. (ts 2345)",
    ].join('\n'),
  );
  expect(findingsIn(await check())).toEqual(['b.ts:2 2345']);
  expect(await after({ 'a.ts': T['a.ts'] })).toEqual([]);
});

test('a dependent of an edit that was undone is no longer counted', async () => {
  await after({ 'a.ts': T['a.ts'].replace('number', 'string'), 'c.ts': 'export {};\n' });
  sandbox.write({ 'a.ts': T['a.ts'] });
  expect(await check()).toMatch(/^No new errors \(checked 1 changed file; /);
});

test('a missing module is imported, created and deleted', async () => {
  expect(await after({ 'b.ts': `${T['b.ts']}import { g } from './c';\ng();\n` })).toEqual(['b.ts:3 2307']);
  expect(await after({ 'c.ts': 'export function g() {}\n' })).toEqual([]);
  sandbox.remove('c.ts');
  expect(await after({})).toEqual(['b.ts:3 2307']);
});

test('an old error moves down, and an identical one is added', async () => {
  await begin({ 'b.ts': `${T['b.ts']}f('x');\n` });
  const moved = `${'// A note.\n'.repeat(10)}${T['b.ts']}f('x');\n`;
  expect(await after({ 'b.ts': moved })).toEqual([]);
  expect(await after({ 'b.ts': `${moved}f(2);\nf('x');\n` })).toEqual(['b.ts:15 2345']);
});

test('an old error stays old in a renamed file, and in one whose import follows', async () => {
  await begin({ 'a.ts': T['a.ts'] + OLD, 'b.ts': `${T['b.ts']}f('x');\n` });
  sandbox.git('mv', 'a.ts', 'z.ts');
  expect(await after({})).toEqual(['b.ts:1 2307']);
  expect(await after({ 'b.ts': sandbox.read('b.ts').replace('./a', './z') })).toEqual([]);
});

test('fixed errors are counted, in dependents too', async () => {
  await begin({ 'b.ts': `${T['b.ts']}f('x');\nf('y');\n` });
  sandbox.write({ 'a.ts': T['a.ts'].replace('number', 'string') });
  expect(await check()).toMatch(/^1 new error in 1 file, 2 fixed \(/);
});

test('with much code to check, the number of fixed errors is a lower bound', async () => {
  await begin({ 'a.ts': `${T['a.ts']}${OLD}`, 'b.ts': `${T['b.ts']}f('x');\n${'// Padding.\n'.repeat(8000)}` });
  sandbox.write({ 'a.ts': T['a.ts'].replace('number', 'unknown') });
  expect(await check()).toMatch(/^No new errors, at least 1 fixed \(checked 1 changed file and 1 that/);
});

test('hundreds of dependents with old errors are each told apart, while other calls are answered', async () => {
  const users = Array.from({ length: 300 }, (_, index) => `user${index + 100}.ts`);
  const text = (index: number) => `import { f } from './a';\nf(${index % 3});\n${OLD}${'// Padding.\n'.repeat(30)}`;
  await begin(Object.fromEntries(users.map((name, index) => [name, text(index)])));
  sandbox.write({ 'a.ts': T['a.ts'].replace('number', '0 | 1') });
  let verdict: string;
  const checked = check().then((text) => (verdict = text));
  while (!verdict) expect(await sandbox.ask('hover', { filePath: 'a.ts', symbol: 'f' })).toContain('f(n: 0 | 1)');
  await checked;
  expect(verdict).toMatch(/^100 new errors in 100 files \(checked 1 changed file and 301 that/);
});

test('a fix is offered in a long file, whose old findings are asked for after its new ones', async () => {
  const padding = '// Padding.\n'.repeat(8000);
  await begin({ 'vat.ts': 'export const vat = 1;\n', 'long.ts': `export const old = lost;\n${padding}` });
  sandbox.write({ 'long.ts': `export const old = lost;\n${padding}export const due = vat;\n` });
  expect(await check()).toMatch(/^1 new error[^]*Cannot find name 'vat'.*\n {4}fix: Add import from ".\/vat"$/);
  sandbox.remove('long.ts');
});

test('a missing import comes with its fix', async () => {
  await begin({ 'tax.ts': 'export const tax = 1;\n' });
  sandbox.write({ 'b.ts': `${T['b.ts']}f(tax);\n` });
  expect(await check()).toContain(`Cannot find name 'tax'. (ts 2304)\n    fix: Add import from "./tax"`);
});

test.each([
  ['a global', 'declare const DEV: boolean;\n', 'export const a = DEV;\n'],
  ['a module', "declare module '*.svg';\n", "export { default } from './a.svg';\n"],
  ['an augmentation', 'export {};\ndeclare global { const DEV: boolean }\n', 'export const a = DEV;\n'],
])('deleting the file that declares %s, which nothing imports, breaks its users', async (_, declaration, use) => {
  await begin({ 'ambient.d.ts': declaration, 'ambient-user.ts': `${use}export ${OLD}` });
  sandbox.remove('ambient.d.ts');
  expect(await after({})).toEqual([expect.stringMatching(/^ambient-user.ts:1 /)]);
  sandbox.remove('ambient-user.ts');
});

test('a moved file that nothing imports keeps the old errors that its tsconfig gives it, and none counts as fixed', async () => {
  const files = {
    'tsconfig.json':
      '{ "compilerOptions": { "composite": true, "noUncheckedIndexedAccess": true, "paths": { "@lib": ["./used.ts"] } } }',
    'alone.ts': 'export const first: number = [1].slice()[0];\n',
    'used.ts': 'export const used = 1;\n',
    'user.ts': `import { used } from './used';\nexport ${OLD}`,
    'aliased.ts': "import { used } from '@lib';\n",
  };
  const own = await sandboxForTest({ files, options: { checkTimeout: 30_000 } });
  await own.ask('checkEdits', {});
  own.remove('alone.ts');
  own.remove('used.ts');
  own.write({ 'apart.ts': files['alone.ts'], 'needed.ts': files['used.ts'] });
  for (const name of ['user.ts', 'aliased.ts']) own.write({ [name]: files[name].replace(/\.\/used|@lib/, './needed') });
  expect(await own.ask('checkEdits', {})).toMatch(/^No new errors \(checked 4 changed files/);
});

test('removing the last import of a package takes its globals from files that never named it', async () => {
  const files = {
    'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"] } }',
    '.gitignore': 'node_modules\n',
    'node_modules/matchers/index.d.ts': 'export {};\ndeclare global { function toBeRound(): void }\n',
    'setup.ts': "import 'matchers';\nexport const ready = true;\n",
    'spec.ts': 'toBeRound();\nexport {};\n',
  };
  const own = await sandboxForTest({ files });
  await own.ask('checkEdits', {});
  own.write({ 'setup.ts': 'export const ready = true;\n' });
  expect(findingsIn(await own.ask('checkEdits', {}))).toEqual(['spec.ts:1 2304']);
});

test.each([
  [
    'a script becomes a module',
    'src/g.d.ts',
    'declare const given: number[];\n',
    'export {};\ndeclare const given: number[];\n',
  ],
  [
    'the last import of a file outside the project goes',
    'src/g.ts',
    "import '../outside';\nexport {};\n",
    'export {};\n',
  ],
])('globals are lost when %s', async (_, file, before, now) => {
  const files = {
    'tsconfig.json': '{ "include": ["src"] }',
    'outside.ts': 'export {};\ndeclare global { const given: number[] }\n',
    'src/user.ts': 'export const all = given;\n',
    [file]: before,
  };
  const own = await sandboxForTest({ files });
  await own.ask('checkEdits', {});
  own.write({ [file]: now });
  expect(findingsIn(await own.ask('checkEdits', {}))).toEqual(['src/user.ts:1 2304']);
});

test('a file that tsconfig.json extends counts as one, whatever its name', async () => {
  const base = (isOn: boolean) => `{ "compilerOptions": { "noUncheckedIndexedAccess": ${isOn} } }`;
  const files = {
    'tsconfig.json': '{ "extends": "./config/base.json" }',
    'config/base.json': base(false),
    'a.ts': `export const first: number = [1].slice()[0];\nexport ${OLD}`,
  };
  const own = await sandboxForTest({ files, options: { checkTimeout: 30_000 } });
  await own.ask('checkEdits', {});
  await own.ask('diagnostics', { filePath: 'a.ts' });
  own.write({ 'config/base.json': base(true) });
  expect(findingsIn(await own.ask('checkEdits', {}))).toEqual(['a.ts:1 2322']);
});

test('a stricter tsconfig.json brings new errors, and leaves the old ones old', async () => {
  await begin({
    'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"], "strict": false } }',
    'c.ts': `export function g(n) {}\n${OLD}`,
  });
  sandbox.write(T);
  expect(findingsIn(await check())).toEqual(['c.ts:1 7006']);
  expect(sandbox.git('status', '--short')).toBe('?? c.ts\n');
});

test('5,000 errors from one write', async () => {
  sandbox.write({ 'b.ts': T['b.ts'] + "f('x');\n".repeat(5000) });
  const text = await check();
  expect(text).toMatch(/^5000 new errors in 1 file /);
  expect(text.length).toBeLessThanOrEqual(8000);
  expect(text).toMatch(/offset=\d+$/);
  expect(findingsIn(await check({ offset: 4999 }))).toEqual(['b.ts:5002 2345']);
});

test("unsaved text counts; a diff view and another project's file do not", async () => {
  const window = await sandbox.window();
  const ask = async () => (await window.sendRequest(QueryRequest, { input: { operation: 'checkEdits' } })).text;
  const type = async (uri: string, text: string) => {
    await window.sendNotification('textDocument/didOpen', { textDocument: { uri, version: 1, text } });
    await window.sendNotification(DirtyNotification, { uri, dirty: true });
  };
  expect(await ask()).toContain("baseline: the window's opening");
  sandbox.write({ '../other/c.ts': OLD });
  await type(uriOf(sandbox.path('b.ts')).replace('file:', 'git:'), OLD);
  await type(uriOf(sandbox.path('../other/c.ts')), OLD + OLD);
  expect(await ask()).toMatch(/^No new errors \(checked 0 changed files/);
  await type(uriOf(sandbox.path('a.ts')), 'export function f() {}\n');
  expect(findingsIn(await ask())).toEqual(['b.ts:2 2554']);
  await window.sendNotification('textDocument/didClose', { textDocument: { uri: uriOf(sandbox.path('a.ts')) } });
  expect(findingsIn(await ask())).toEqual([]);
});

test('the first edit on a cold server, with no git, is not blamed for old errors', async () => {
  const cold = await sandboxForTest({ files: { ...T, 'b.ts': T['b.ts'] + OLD } });
  await cold.ask('checkEdits');
  expect(await cold.processes('typescript-language-server')).toEqual([]);
  cold.write({ 'b.ts': `${T['b.ts']}f();\n${OLD}` });
  expect(findingsIn(await cold.ask('checkEdits'))).toEqual(['b.ts:3 2554']);
});
