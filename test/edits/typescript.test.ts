import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Sandbox, sandboxForTest } from '../support/sandbox';
import { typescriptPackage } from '../support/toolchain';
import { edit, mapValues, textsOf, treeOf, TSCONFIG } from './project';

const usingLib = JSON.stringify({
  compilerOptions: {
    ...JSON.parse(TSCONFIG).compilerOptions,
    paths: { '@shop/lib': ['../lib/index.ts'], '@shop/lib/*': ['../lib/*'] },
  },
});
/** `§` is the function's name. */
const SPREAD = {
  'lib/price.ts': 'export function §(n: number) { return n; }\n',
  'lib/index.ts': "export { § } from './price';\nexport { § as cost } from './price';\n",
  'lib/again.ts': "import { § } from './index';\nexport { § };\n",
  'lib/use.ts':
    "import { § } from './again';\nimport { cost, § as own } from '.';\nexport const all = [§(1), cost(2), own(3)];\n",
  'app/main.ts':
    "import { § } from '@shop/lib';\nimport * as lib from '@shop/lib/price';\nexport const due = §(1) + lib.§(2);\n",
  'other/main.ts': "import { § } from '@shop/lib';\nexport const due = §(1);\n",
};
const named = (name: string) => mapValues(SPREAD, (text) => text.replaceAll('§', name));
const FILES = {
  ...named('price'),
  'lib/shapes.ts': `const width = 1;
export interface Box { height: number }
export const sizes = { width };
export function make(height: number): Box { return { height }; }
export function read({ height = 0 }: Box) { return height; }
export type Wide = string;
export type Named = { Label: Wide };
`,
  'lib/shadow.ts':
    'const rate = 1;\nexport function taxed(factor: number) {\n  return rate * factor;\n}\ninterface Sink { put(): void }\nclass Bin { put() {} }\nexport const sink: Sink = new Bin();\n',
  'lib/uses-library.ts': "import { pad } from 'pad';\nexport const padded = pad(parseInt('1'));\n",
  'lib/node_modules/pad/index.d.ts': 'export function pad(n: number): string;\n',
  'lib/tsconfig.json': TSCONFIG,
  'lib/package.json': '{}',
  // One more tsconfig under the same server, and a root of its own.
  'app/tsconfig.json': usingLib,
  'other/tsconfig.json': usingLib,
  'other/package.json': '{}',
};

describe.each([
  { title: 'one server', files: { ...FILES, 'package.json': '{}' }, typescript7: false },
  { title: 'a server for each root', files: FILES, typescript7: false },
  { title: 'TypeScript 7', files: { ...FILES, 'package.json': '{}' }, typescript7: true },
])('TypeScript edits with $title', ({ files, typescript7 }) => {
  let sandbox: Sandbox;
  let before: Record<string, string>;
  const rename = (input: object, newName: string) => edit(sandbox, 'rename', { ...input, newName });

  beforeAll(async () => {
    sandbox = await Sandbox.create({ files, options: { checkTimeout: 60_000 } });
    if (typescript7) sandbox.link('node_modules/typescript', await typescriptPackage(7));
    before = treeOf(sandbox.folder);
  });
  afterAll(() => sandbox?.dispose());

  test('a rename passes through re-exports into projects that were never opened, from a declaration or a use', async () => {
    expect(await rename({ symbol: 'price', filePath: 'lib/price.ts' }, 'amount')).toMatch(
      /^Renamed [^]*\nNo new errors/,
    );
    expect(textsOf(sandbox, SPREAD)).toEqual(named('amount'));
    expect(await rename({ filePath: 'other/main.ts', line: 2, character: 20 }, 'price')).toMatch(/^Renamed /);
    expect(treeOf(sandbox.folder)).toEqual(before);
  });

  test('imports in other projects follow a move', async () => {
    expect(await edit(sandbox, 'moveFile', { filePath: 'lib/price.ts', newPath: 'lib/Price.ts' })).toMatch(
      /^Moved [^]*\nNo new errors/,
    );
    expect(sandbox.read('app/main.ts')).toMatch(/lib\/Price'/);
    await edit(sandbox, 'moveFile', { filePath: 'lib/Price.ts', newPath: 'lib/price.ts' });
    expect(treeOf(sandbox.folder)).toEqual(before);
  });

  test.each([
    ['width', 1, 'breadth', '{ width: breadth }'],
    ['height', 2, 'depth', '({ depth: height = 0 }: Box)'],
    ['own', 3, 'mine', 'price as mine'],
    ['cost', 2, 'fee', '{ fee, price as own }'],
    ['Wide', 6, 'Label', '{ Label: Label }'],
  ])('renaming %s and back restores every byte', async (symbol, line, newName, between) => {
    const filePath = ['own', 'cost'].includes(symbol) ? 'lib/use.ts' : 'lib/shapes.ts';
    expect(await rename({ symbol, filePath, line }, newName)).toMatch(/^Renamed [^]*\nNo new errors/);
    expect(sandbox.read(filePath)).toContain(between);
    expect(await rename({ symbol: newName, filePath, line }, symbol)).toMatch(/^Renamed /);
    expect(treeOf(sandbox.folder)).toEqual(before);
  });

  test.each([
    ['rate', 'factor', /factor is in use, and lib\/shadow\.ts:3 would refer to something else/],
    ['factor', 'rate', /rate is in use, and lib\/shadow\.ts:3 would refer to something else/],
    ['rate', 'taxed', /would cause \d errors?: lib\/shadow\.ts:1 error|is in use/],
    ['Sink.put', 'push', /would cause 1 error: lib\/shadow\.ts:7 error Property 'push' is missing/],
    ['rate', 'a b', /is not a name/],
    ['rate', '1st', /would no longer parse/],
    ['rate', 'rate', /has that name already/],
    ['pad', 'fill', /installed package|cannot rename/],
    ['parseInt', 'toInt', /outside the workspace|cannot rename/],
  ])('renaming %s to %s is refused', async (symbol, newName, reason) => {
    const filePath = symbol.startsWith('pa') ? 'lib/uses-library.ts' : 'lib/shadow.ts';
    expect(await rename({ symbol, filePath }, newName)).toMatch(reason);
    expect(treeOf(sandbox.folder)).toEqual(before);
  });
});

test('a move names the files that still give the old path', async () => {
  const files = {
    'package.json': '{ "main": "./src/start.ts" }',
    'other/package.json': '{ "main": "./src/start.ts" }',
    'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"] } }',
    'src/mock.ts': "export const mocked = './start';\n",
    'src/word.ts': "export const word = 'start';\n",
    'src/start.ts': 'export {};\n',
  };
  const sandbox = await sandboxForTest({ files });
  const answer = await edit(sandbox, 'moveFile', { filePath: 'src/start.ts', newPath: 'src/begin.ts' });
  expect(answer).toContain('The old path is still in package.json, src/mock.ts.');
});
