// What makes tools like ours confidently wrong, against real servers.
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { inputAt, placesIn, placesOf } from '../support/places';
import { sandboxForTest } from '../support/sandbox';
import { typescriptPackage } from '../support/toolchain';

const T = {
  'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"], "strict": true, "jsx": "preserve" } }',
  'a.ts': 'export function f(n: number) { return n; }\n',
  'b.ts': "import { f } from './a';\nf(1);\n",
};
const under = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]));
const many = (count: number, textOf: (index: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => textOf(index)));
const REFERENCES =
  "3 references to f in 2 files\na.ts\n  1:17 export function f(n: number) { return n; }\nb.ts\n  1:10 import { f } from './a';\n  2:1 f(1);";

describe('a cold server', () => {
  test.each([
    {
      server: 'typescript-language-server',
      tools: [],
      base: T,
      caller: (i: number) => [`c${i}.ts`, "import { f } from './a';\nf(2);\n"],
      total: 603,
    },
    {
      server: 'pyright',
      tools: ['pyright'],
      base: { 'a.py': 'def f(n): pass\n' },
      caller: (i: number) => [`c${i}.py`, 'from a import f\nf(2)\n'],
      total: 601,
    },
  ] as const)(
    '$server gives all 300 callers to three first calls at once, from one process',
    async ({ server, tools, base, caller, total }) => {
      const sandbox = await sandboxForTest({ tools: [...tools], files: { ...base, ...many(300, caller as never) } });
      const answers = await Promise.all([1, 2, 3].map(() => sandbox.cli(['findReferences', '--symbol', 'f'])));
      for (const { stdout } of answers)
        expect(stdout).toMatch(new RegExp(`^${total} references to f in 30[12] files\n`));
      const log = await (await sandbox.connection()).sendRequest<string[]>('sextant/log', { name: server });
      expect(log.filter((line) => / Starting \S+ --stdio in /.test(line))).toHaveLength(1);
    },
  );

  test('workspaceSymbol with only a query finds both languages', async () => {
    const files = { 'web/cart.ts': 'export function cartTotal() {}\n', 'api/cart.py': 'def cart_total(): pass\n' };
    const sandbox = await sandboxForTest({ files, tools: ['pyright'] });
    const text = await sandbox.ask('workspaceSymbol', { query: 'cart' });
    expect(text).toMatch(/^2 symbols matching cart in 2 files/);
    expect(placesIn(text)).toEqual(['api/cart.py:1:5', 'web/cart.ts:1:17']);
  });
});

test('a shell edit, a git checkout and a new file are each seen at once', async () => {
  const sandbox = await sandboxForTest({ files: T });
  const references = async () => placesIn(await sandbox.ask('findReferences', { symbol: 'f', filePath: 'b.ts' }));
  sandbox.commit();
  expect(await references()).toEqual(placesOf(T, 'f'));
  sandbox.run('sh', '-c', "{ printf '\\n\\n\\n'; cat b.ts; echo 'f(2);'; } > next && mv next b.ts");
  const edited = ['a.ts:1:17', 'b.ts:4:10', 'b.ts:5:1', 'b.ts:6:1'];
  expect(await references()).toEqual(edited);
  sandbox.git('checkout', '-qb', 'edited');
  sandbox.commit();
  sandbox.git('checkout', '-q', 'main');
  expect(await references()).toEqual(placesOf(T, 'f'));
  sandbox.git('checkout', '-q', 'edited');
  expect(await references()).toEqual(edited);
  sandbox.run('sh', '-c', `mkdir -p new/deep && echo "import { f } from '../../a';" > new/deep/c.ts`);
  expect(await references()).toEqual([...edited, 'new/deep/c.ts:1:10']);
  sandbox.run('rm', '-r', 'new');
  expect(await references()).toEqual(edited);
});

describe.each([{ typescript: 6 }, { typescript: 7 }])('other projects, on TypeScript $typescript', ({ typescript }) => {
  const packages = {
    'lib/tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"] } }',
    'lib/index.ts': 'export function f(n: number) { return n; }\nexport { f as g };\n',
    'app/tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"], "paths": { "lib": ["../lib/index.ts"] } } }',
    'app/main.ts': "import { f } from 'lib';\nexport function run() { f(1); }\n",
    'alias/tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"] } }',
    'alias/main.ts': "import { g } from '../lib';\ng(2);\n",
    'script.ts': "import { f } from './lib';\nf(3);\n",
  };
  test.each([
    { layout: 'under one root', marker: { 'package.json': '{}' } },
    { layout: 'each with a root of its own', marker: {} },
  ])('calls from projects that were never opened are found, $layout', async ({ marker }) => {
    const sandbox = await sandboxForTest({ files: { ...packages, ...marker } });
    if (typescript === 7) sandbox.link('node_modules/typescript', await typescriptPackage(7));
    const target = { filePath: 'lib/index.ts', line: 1, character: 17 };
    const references = await sandbox.ask('findReferences', target);
    expect(references).toMatch(/^\d+ references/);
    expect(placesIn(references), references).toEqual(
      expect.arrayContaining(['app/main.ts:2:25', 'alias/main.ts:2:1', 'script.ts:2:1']),
    );
    const calls = await sandbox.ask('incomingCalls', { symbol: 'f' });
    expect(placesIn(calls), calls).toEqual(['alias/main.ts:2:1', 'app/main.ts:2:25', 'script.ts:2:1']);
  });
});

test('a file that may use the symbol, but that no server can read, is named', async () => {
  const sandbox = await sandboxForTest({
    files: { ...T, 'App.vue': '<script setup>\nimport { f } from "./a"; f(1)\n</script>\n' },
  });
  const text = await sandbox.ask('findReferences', { filePath: 'a.ts', symbol: 'f' });
  expect(text).toMatch(/^Incomplete: 1 file not searched \(App\.vue\): vue-language-server is not installed/);
  expect(text).toContain(REFERENCES);
});

test.each([
  { major: 7, detail: /^TypeScript 7\.\S+, the project's native server$/ },
  { major: 5, detail: /^TypeScript 5\.\S+, the project's$/ },
  { major: undefined, detail: /^TypeScript 6\.\S+, Sextant's$/ },
] as const)(
  'a project on TypeScript $major works unconfigured, and status names the compiler',
  async ({ major, detail }) => {
    const sandbox = await sandboxForTest({ files: T });
    if (major) sandbox.link('node_modules/typescript', await typescriptPackage(major));
    expect(await sandbox.ask('findReferences', { symbol: 'f' })).toBe(REFERENCES);
    const [process] = await sandbox.processes('typescript-language-server');
    expect(process.detail).toMatch(detail);
    expect(await sandbox.ask('status')).toContain(process.detail);
  },
);

test.each(['.', 'backend'])('a package in an inactive .venv under %s is resolved', async (folder) => {
  const sandbox = await sandboxForTest({
    tools: ['pyright', 'python'],
    files: { [`${folder}/app.py`]: 'from only_here import greet\ngreet()\n' },
  });
  sandbox.run('python3', '-m', 'venv', '--without-pip', `${folder}/.venv`);
  const module = path.join(folder, '.venv/lib/python3.12/site-packages/only_here.py');
  sandbox.write({ [module]: 'def greet(): pass\n' });
  expect(await sandbox.ask('goToDefinition', { symbol: 'greet' })).toBe(
    `1 definition of greet in 1 file\n${module}\n  1:5 def greet(): pass`,
  );
});

test('Go at the root, TypeScript in web/ and a Cargo workspace all answer, with one rust-analyzer', async () => {
  const crate = (name: string, source: string, dependencies = '') => ({
    [`rust/${name}/Cargo.toml`]: `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\n${dependencies}`,
    [`rust/${name}/src/lib.rs`]: source,
  });
  const files = {
    'go.mod': 'module example.test/m\n\ngo 1.22\n',
    'main.go': 'package main\n\nfunc serve() {}\nfunc main()  { serve() }\n',
    ...under('web', T),
    'rust/Cargo.toml': '[workspace]\nmembers = ["one", "two", "three"]\nresolver = "2"\n',
    ...crate('one', 'pub fn shared() {}\n'),
    ...crate('two', 'pub fn second() { one::shared() }\n', 'one = { path = "../one" }\n'),
    ...crate('three', 'pub fn third() { one::shared() }\n', 'one = { path = "../one" }\n'),
  };
  const sandbox = await sandboxForTest({ files, tools: ['gopls', 'rust-analyzer'] });
  for (const symbol of ['serve', 'f', 'shared']) {
    const text = await sandbox.ask('findReferences', { symbol });
    expect(text).toMatch(/^\d references/);
    expect(placesIn(text)).toEqual(placesOf(files, symbol));
  }
  expect(await sandbox.processes('rust-analyzer')).toMatchObject([{ root: sandbox.path('rust') }]);
});

test.each(['trees/next', '../next'])('a query stays in its own worktree, with the other at %s', async (other) => {
  const sandbox = await sandboxForTest({ files: T });
  sandbox.commit();
  sandbox.git('worktree', 'add', '-q', other);
  sandbox.write({ [`${other}/a.ts`]: '\nexport function f(n: number, more = 0) { return n + more; }\n' });
  expect(await sandbox.ask('findReferences', { symbol: 'f' })).toBe(REFERENCES);
  const theirs = await sandbox.rows('findReferences', { symbol: 'f', filePath: `${other}/b.ts` });
  expect(theirs.places).toEqual([`${other}/a.ts:2:17`, `${other}/b.ts:1:10`, `${other}/b.ts:2:1`]);
  const fromInside = await sandbox.cli(['goToDefinition', '--symbol', 'f'], { cwd: sandbox.path(other) });
  expect(placesIn(fromInside.stdout)).toEqual(['a.ts:2:17']);
  expect(await sandbox.ask('findReferences', { symbol: 'f' })).toBe(REFERENCES);
});

test('names that repeat, are decorated, or hold a $', async () => {
  const source = `declare function logged(name: string): any;
export class A {
  /** Calls run once. */
  @logged('run')
  run() {}
}
export class B {
  run() {}
}
const bar$x = 1, $x = 2;
export const sum = bar$x + $x;
export function outer() { const sum = new A().run(); return [sum, new B().run()]; }
`;
  const sandbox = await sandboxForTest({
    files: { 'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"] } }', 'a.ts': source },
  });
  const references = async (input: Record<string, unknown>) => placesIn(await sandbox.ask('findReferences', input));
  expect(await references({ symbol: 'A.run' })).toEqual(['a.ts:5:3', 'a.ts:12:47']);
  expect(await references({ symbol: 'B::run' })).toEqual(['a.ts:8:3', 'a.ts:12:75']);
  for (const input of [{}, { filePath: 'a.ts' }, { filePath: 'a.ts', line: 12 }]) {
    const ambiguous = await sandbox.ask('findReferences', { symbol: 'run', ...input });
    expect(ambiguous).toMatch(/^Ambiguous: 2 symbols match run/);
    expect(placesIn(ambiguous)).toEqual(['a.ts:5:3', 'a.ts:8:3']);
  }
  expect(await references({ symbol: '$x', filePath: 'a.ts', line: 11 })).toEqual(['a.ts:10:18', 'a.ts:11:28']);
  expect(await references({ symbol: 'sum', filePath: 'a.ts' })).toEqual(['a.ts:11:14']);
  const outline = placesIn(await sandbox.ask('documentSymbol', { filePath: 'a.ts' }));
  expect(outline).toHaveLength(9);
  for (const place of outline) expect(await references(inputAt(place))).toContain(place);
});

test('2,000 references and a line of 1 MB: true totals, bounded answers, every page reachable', async () => {
  const files = {
    ...T,
    ...many(20, (i) => [`c${i}.ts`, `import { f } from './a';\n${'f(2);\n'.repeat(99)}`]),
    'long.ts': `import { f } from './a';\nexport const long = ['${'x'.repeat(2 ** 19)}', f(3), '${'y'.repeat(2 ** 19)}'];\n`,
  };
  const sandbox = await sandboxForTest({ files });
  const pages = async (operation: string, symbol: string) => {
    const texts: string[] = [];
    for (let offset: string | undefined = '0'; offset; offset = /offset=(\d+)$/.exec(texts.at(-1)!)?.[1]) {
      texts.push(await sandbox.ask(operation, { symbol, offset: Number(offset) }));
      expect(texts.at(-1)!.length).toBeLessThanOrEqual(8000);
    }
    return texts;
  };
  const references = await pages('findReferences', 'f');
  for (const text of references) expect(text).toMatch(/^2005 references to f in 23 files\n/);
  expect(references.flatMap(placesIn)).toEqual(placesOf(files, 'f'));
  expect(references.join('\n')).not.toMatch(/^ +\d+:\d+ $/m);
  expect(references.at(-1)).toMatch(/…x+', f\(3\), 'y+…/);
  expect((await pages('readSymbol', 'long')).join('').match(/y/g)!.length).toBeGreaterThanOrEqual(2 ** 19);
});

test('odd folder names and links give the same answers', async () => {
  const sandbox = await sandboxForTest({ files: T, name: 'my 项目 #1 100%/[id]' });
  const link = path.join(sandbox.top, 'link');
  sandbox.link(link, sandbox.folder);
  expect(await sandbox.ask('findReferences', { symbol: 'f' })).toBe(REFERENCES);
  const throughLink = await sandbox.cli([
    'findReferences',
    '--root',
    link,
    '--file',
    `${link}/b.ts`,
    '--line',
    '2',
    '--character',
    '1',
  ]);
  expect(throughLink.stdout).toBe(`${REFERENCES}\n`);
  expect(await sandbox.processes('typescript-language-server')).toHaveLength(1);
});

test("TypeScript 7's errors are the compiler's errors, not warnings", async () => {
  const files = {
    'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"], "noUnusedLocals": true } }',
    'a.ts': 'const unused = 1;\nexport {};\n',
  };
  const sandbox = await sandboxForTest({ files });
  sandbox.link('node_modules/typescript', await typescriptPackage(7));
  expect(await sandbox.ask('diagnostics', { filePath: 'a.ts' })).toMatch(/^1 error[^]*1:7 error/);
});

test('pyright is not believed before it has listed a large project', async () => {
  const padding = many(6000, (i) => [`p${i % 600}/m${i}.py`, '']);
  const files = { 'a.py': 'def f(): pass\n', ...padding, 'z/last.py': 'from a import f\n' };
  const sandbox = await sandboxForTest({ files, tools: ['pyright'] });
  expect(await sandbox.ask('findReferences', { filePath: 'a.py', line: 1, character: 5 })).toMatch(/^2 references/);
});

test('valid .tsx has no errors', async () => {
  const view =
    'declare global { namespace JSX { interface IntrinsicElements { b: {} } } }\nexport const view = <b>1</b>;\n';
  const sandbox = await sandboxForTest({ files: { ...T, 'view.tsx': view } });
  expect(await sandbox.ask('diagnostics', { filePath: 'view.tsx' })).toMatch(/^(No|0) errors/i);
});
