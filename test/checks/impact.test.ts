import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Impact } from '../../src/checks/impact/impact';
import { Parsers } from '../../src/checks/parsers';
import { grammars, workspaceOf, writeFiles } from './folder';

const impact = new Impact(new Parsers(grammars));

/** The other files that replacing `from` by `to` in one file can affect. Null deletes the file. */
async function affected(files: Record<string, string>, name: string, from: string, to: string | null) {
  expect(files[name]).toContain(from);
  const { root, workspace } = workspaceOf(files);
  const after = to === null ? null : files[name].replace(from, to);
  writeFiles(root, { [name]: after });
  await workspace.refresh();
  const change = { file: path.join(root, name), before: files[name], after: after ?? undefined };
  const found = await impact.of(workspace, [change], (file) => (file.endsWith('.json') ? undefined : 'server'));
  return [...found]
    .filter((file) => file !== change.file)
    .map((file) => path.parse(file).name)
    .sort()
    .join(' ');
}

describe('TypeScript', () => {
  const files = {
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "paths": { "@core": ["./lib/main.ts"] } } }',
    'lib/a.ts': [
      '// Says what it does.',
      'type Hidden = string;',
      'export function f(n: number): number { return n + 1; }',
      'export function inferred() { return 42; }',
      'export function procedure() { console.log("hi"); }',
      'export function viaHidden(h: Hidden): void {}',
      'export class Cart { size: number; constructor() { this.size = 7; } }',
    ].join('\n'),
    'lib/index.ts': "export * from './a';",
    'lib/inner/up.ts': "import { inferred } from '..';\ninferred();",
    'lib/main.ts': 'export default function main(x: number): void {}',
    'direct.ts': "import { f } from './lib/a.js';\nexport const typed: number = 1;\nexport const result = f(1);",
    'second.ts': "import { result } from './direct';\nresult;",
    'unrelated.ts': "import { typed } from './direct';\nexport function f() { return typed; }",
    'barrel.ts': "import { f as g, viaHidden } from './lib';\ng(1);",
    'space.ts': "import * as lib from './lib';\nnew lib.Cart();",
    'lazy.ts': "export async function load(): Promise<void> { await import('./lib/main'); }",
    'aliased.ts': "import run from '@core';\nrun(1);",
    'data.json': '{ "a": 1 }',
    'reader.ts': "import data from './data.json';\ndata.a;",
    'globals.d.ts': 'interface Array<T> { last: T }',
  };
  const everything = 'a aliased barrel direct globals.d index lazy main reader second space unrelated up';

  test.each([
    ['a comment', 'lib/a.ts', 'what it', 'all it', ''],
    ['the body of a typed function', 'lib/a.ts', 'n + 1', 'n + 2', ''],
    ['the body of one that returns nothing', 'lib/a.ts', '"hi"', '1', ''],
    ['the body of a constructor', 'lib/a.ts', '= 7', '= 8', ''],
    [
      'a signature, through a barrel and an inferred type',
      'lib/a.ts',
      'n: number',
      'n: 1',
      'barrel direct index second',
    ],
    ['an inferred return type', 'lib/a.ts', '42', '"42"', 'index up'],
    ['a type that is not exported', 'lib/a.ts', '= string', '= number', 'barrel index'],
    ['a member used through a namespace', 'lib/a.ts', 'size: number', 'size: 7', 'index space'],
    ['a removed `export *`', 'lib/index.ts', "* from './a'", '{}', 'barrel space up'],
    ['a default export', 'lib/main.ts', 'x: number', 'x: string', 'aliased lazy'],
    ['a deleted file', 'lib/a.ts', '', null, 'barrel direct index second space up'],
    ['broken syntax', 'direct.ts', 'f(1);', 'f(1;', 'second unrelated'],
    ['imported JSON', 'data.json', '"a"', '"b"', 'reader'],
    ['a global augmentation', 'globals.d.ts', 'last', 'first', everything.replace('globals.d ', '')],
    ['a compiler option', 'tsconfig.json', 'true', 'false', everything],
    ['the layout of tsconfig.json', 'tsconfig.json', '{ ', '{\n', ''],
  ])('%s', async (_, name, from, to, expected) => {
    expect(await affected(files, name, from, to)).toBe(expected);
  });
});

describe('declared types stop a change', () => {
  const user = (name: string, text: string) => ({
    [`${name}.ts`]: `import * as a from './a';\n${text}`,
    [`${name}_user.ts`]: `import { x } from './${name}';`,
  });
  const changed = (text: string) =>
    affected({ 'a.ts': 'export const f = (n: 1) => n;\nexport const g = 1;', ...user('b', text) }, 'a.ts', '1', '2');

  test.each([
    'export const x: Fn = a.f;',
    'export const x = (): number => a.f(1);',
    'export const x = a.f as Fn;',
    'export class x { y: Fn = a.f }',
    'export const x = a.g;\na.f(1);',
    "export const x = [a\n  .g, 'a'];\na.f(1);",
    "const f = a.f;\nexport const x = { f: 'f', g: a.g.f };",
  ])('%s', async (text) => expect(await changed(text)).toBe('b'));

  test.each([
    'export const x = a.f;',
    'export const x = a;',
    'export const x = a\n  .f;',
    "export const x = a['f'];",
    "export type x = (typeof a)['f'];",
    'export { a as x };',
    'export const x = [a.f] as const;',
    'export const x = a.f ?? {} as Fn;',
    'export const x = a.f || {} as any as Fn;',
    'export const x: typeof a.f = null!;',
    'const y: Fn | undefined = a.f;\nexport const x = y;',
    'const f = a.f;\nexport const x = { f };',
    'const f = [a.f];\nexport const x = [...f];',
    'const f = a.f(1);\nexport const x = `${f}` as const;',
  ])('but not in %s', async (text) => expect(await changed(text)).toBe('b b_user'));

  test('an import may stand anywhere, and look like an example', async () => {
    const files = {
      'a.ts': 'export const f = 1;',
      'late.ts': "const x = () => {\n  return f;\n};\nimport {\n  f\n} from\n  './a';",
      'spaced.ts': "import\n  * as a from './a';\na.f;",
      'required.ts': "import a = require('./a');\na.f;",
      'example.ts': "/**\n * import { f } from './a';\n */\nexport const f = 1;",
    };
    expect(await affected(files, 'a.ts', '1', '2')).toBe('late required spaced');
  });

  test('two folders of one name are both followed', async () => {
    const files = {
      'a/utils/index.ts': 'export const f = 1;',
      'b/utils/index.ts': "import { f } from '../../a/utils';\nexport default f;",
      'b/utils/inner.ts': "import value from '.';",
    };
    expect(await affected(files, 'a/utils/index.ts', '1', '2')).toBe('index inner');
  });
});

describe('Python modules of one name', () => {
  const files = {
    'shop/models.py': 'def f():\n    return 1\ndef g():\n    return 0\n',
    'blog/models.py': 'def f():\n    return 1\n',
    'shop/views.py':
      'from . import models\ndef uses_f():\n    return models.f()\ndef uses_g():\n    return models.g()\n',
    'shop/everything.py': 'from .views import *\n',
    'shop/renamer.py': 'from shop import models as tables\n',
  };

  test.each([
    ['from blog.models import f', false],
    ['from blog import models\nprint(models)', false],
    ['import blog.models\nblog.models.f()', false],
    ['from shop.views import uses_g', false],
    ['from shop.everything import uses_g', false],
    ['from shop.models import f', true],
    ['from models import f', true],
    ['import shop.models as m\nm.f()', true],
    ['from shop.views import uses_f', true],
    ['from shop.everything import *\nuses_f()', true],
    ['from shop.views import models\nmodels.f()', true],
    ['from shop import views\nviews.models.f()', true],
    ['from shop.everything import models\nmodels.f()', true],
    ['from shop.everything import *\nmodels.f()', true],
    ['from shop.renamer import tables\ntables.f()', true],
    ['from shop.models import (\n    g,  # not f()\n    f,\n)', true],
    ['from shop.models import g, \\\n    f', true],
    ['from shop.models \\\n    import f', true],
    ['from café.shop.models \\\n    import f', true],
    ['import os; from shop.models import f', true],
    ['x = 1; import shop.models as m\nm.f()', true],
    ['if True: from shop.models import f', true],
    ['def late():\r\n\tfrom shop.models import f\r\n', true],
    ['\ffrom shop.models import f', true],
    ['from.shop.models import f', true],
    ['"""Do not\nimport (any\n"""\nfrom shop.models import f\nprint()', true],
    ['from shop import models\n(models  # all\n  .f())', true],
  ])('%j', async (text, isReached) => {
    const found = await affected({ ...files, 'user.py': text }, 'shop/models.py', '1', '"1"');
    expect(found.split(' ').includes('user')).toBe(isReached);
  });
});

test.each([
  ['a module named index', { 'p/index.py': 'x = 1', 'user.py': 'from p.index import x' }, ['p/index.py', '1', '"1"']],
  [
    'a package under another name',
    {
      'p/__init__.py': 'from . import _impl as api',
      'p/_impl/__init__.py': 'from . import a',
      'p/_impl/a.py': 'x = 1',
      'user.py': 'from p import api\napi.a.x',
    },
    ['p/_impl/a.py', '1', '"1"'],
  ],
  [
    'a package in a variable',
    { 'p/__init__.py': 'from . import a', 'p/a.py': 'x = 1', 'user.py': 'import p\nlib = p\nlib.a.x' },
    ['p/a.py', '1', '"1"'],
  ],
  [
    'a submodule that its package no longer loads',
    { 'p/__init__.py': 'from .a import x', 'p/a.py': 'x = y = 1', 'user.py': 'import p\np.a.y' },
    ['p/__init__.py', 'from .a import x', 'x = 1'],
  ],
  [
    'a name that `import *` now replaces',
    { 'm.py': 'from a import *\nfrom b import x', 'user.py': 'from m import x' },
    ['m.py', 'from a import *\nfrom b import x', 'from b import x\nfrom a import *'],
  ],
  ['a type comment', { 'm.py': 'x = 1  # type: int\n', 'user.py': 'from m import x' }, ['m.py', 'int', 'object']],
  [
    'a type in a comment',
    { 'a.py': 'class T: ...', 'm.py': 'from a import *\nx = None  # type: T\n', 'user.py': 'from m import x' },
    ['a.py', 'T', 'U'],
  ],
  [
    'a default export that is reached late',
    {
      'a.ts': 'export const a = 1;',
      'b.ts': "export { a as b } from './a';",
      'c.ts': "export { b as c } from './b';",
      'm.ts': "export { a } from './a';\nimport { c } from './c';\nexport default c;",
      'user.ts': "import * as m from './m';\nm.default;",
    },
    ['a.ts', '1', '"1"'],
  ],
])('a change is followed through %s', async (_, files, [name, from, to]) => {
  expect((await affected(files, name, from, to)).split(' ')).toContain('user');
});

describe('Python', () => {
  const files = {
    'pkg/__init__.py': 'from .a import f\n',
    'pkg/a.py': [
      'import sys',
      'def f(n: int) -> int:',
      '    """Adds."""',
      '    return n + 1',
      'def inferred():',
      '    return 42',
      'class Cart:',
      '    def __init__(self) -> None:',
      '        self.size = 7',
      '',
    ].join('\n'),
    'pkg/sibling.py': 'from . import a\nprint(a.inferred())\n',
    'package_user.py': 'import os\nfrom pkg import f\nf(1)\n',
    'dotted.py': 'import pkg.a\ncart = pkg.a.Cart()\n',
    'second.py': 'from dotted import *\nprint(cart.size)\n',
    'local.py': 'def g() -> None:\n    from pkg.a import f\n    f(1)\n',
  };

  test.each([
    ['a docstring', 'Adds.', 'Sums.', ''],
    ['the body of an annotated function', 'n + 1', 'n + 2', ''],
    ['a new import', 'import sys', 'import sys, os', '__init__'],
    ['a signature', 'n: int', 'n: str', '__init__ local package_user'],
    ['an inferred return type', '42', '"42"', '__init__ sibling'],
    ['an attribute set in a method', 'self.size', 'self.count', '__init__ dotted second'],
    ['a deleted file', '', null, '__init__ dotted local package_user second sibling'],
  ])('%s', async (_, from, to, expected) => {
    expect(await affected(files, 'pkg/a.py', from, to)).toBe(expected);
  });
});

describe('a function whose type is inferred', () => {
  const files = {
    'a.py': 'def f(x):\n    log("in")\n    note = 1\n    a = 2\n    b = a\n    if x:\n        warn(3)\n    return b\n',
    'python_user.py': 'from a import f\nf(1)\n',
    'b.ts':
      'export function f(x?: 1) {\n  console.log(x);\n  const note = 1;\n  const a = 2;\n  check(x);\n  return [a, x];\n}\n',
    'script_user.ts': "import { f } from './b';\nf();\n",
  };

  test.each([
    ['a call on the way', 'a.py', '"in"', '"out"', ''],
    ['a local that is not returned', 'a.py', 'note = 1', 'pass; note = "1"', ''],
    ['a local that reaches the result', 'a.py', 'a = 2', 'a = "2"', 'python_user'],
    ['a call that may end a branch', 'a.py', 'warn(3)', 'stop(3)', 'python_user'],
    ['a new attribute', 'a.py', 'note = 1', 'x.note = 1', 'python_user'],
    ['logging', 'b.ts', 'log(x)', 'log(x, 1)', ''],
    ['a local that is not returned', 'b.ts', 'note = 1', 'note = "1"', ''],
    ['a local that reaches the result', 'b.ts', 'a = 2', 'a = "2"', 'script_user'],
    ['a call that may narrow the result', 'b.ts', 'check(x)', 'assertSet(x)', 'script_user'],
  ])('%s in %s', async (_, name, from, to, expected) => {
    expect(await affected(files, name, from, to)).toBe(expected);
  });
});

test.each([
  ['a body', 'return 1;', 'return 2;', ''],
  ['a body that gains a declaration after it', 'return 1;', 'return 1; }\nexport function g(n: 1): void {', 'user'],
  ['a body that comments out the rest', 'return 1;', 'return 1; } /* {', 'user'],
  ['two statements', 'return 1; }\nexport function g(n: 2', 'return 2; }\nexport function g(n: 3', 'user'],
])('an edit of %s in a long file', async (_, from, to, expected) => {
  const a = `export function f(): number { return 1; }\nexport function g(n: 2): void {}\n/* ${'Padding. '.repeat(50)} */`;
  expect(await affected({ 'a.ts': a, 'user.ts': "import { g } from './a';" }, 'a.ts', from, to)).toBe(expected);
});

test('TypeScript that the grammar lacks does not widen a check', async () => {
  const source = [
    'export interface Box<in out A> {\n  (n: number): A\n  <B>(b: B): A\n}',
    'export function f(): number { return 1 }',
    'export function g(n: number): void {}',
  ].join('\n');
  const files = { 'a.ts': source, 'uses_f.ts': "import { f } from './a';", 'uses_g.ts': "import { g } from './a';" };
  expect(await affected(files, 'a.ts', 'g(n: number', 'g(n: string')).toBe('uses_g');
  const broken = { ...files, 'a.ts': `${source}\nconst = ;` };
  expect(await affected(broken, 'a.ts', 'return 1', 'return 2')).toBe('');
});

describe('other languages', () => {
  const files = {
    'a/a.go': 'package a\ntype T struct{}\nfunc (t T) Run(n int) int { return 1 }\n',
    'a/maker.go': 'package a\nfunc Make() T { return T{} }\n',
    'user.go': 'package main\nimport "m/a"\nfunc main() { a.Make().Run(1) }\n',
    'other.go': 'package main\nfunc other() {}\n',
    'Cart.java': 'class Cart { int total(int tax) { return 1; } }',
    'Shop.java': 'class Shop { void pay() { new Cart().total(1); } }',
    'base.h': 'int f(int n);',
    'middle.h': '#include "base.h"',
    'top.c': '#include <middle.h>',
    'apart.c': 'int base;',
  };

  test.each([
    ['a Go body', 'a/a.go', 'return 1', 'return 2', ''],
    ['a Go method', 'a/a.go', 'n int', 'n string', 'maker user'],
    ['a Java body', 'Cart.java', 'return 1', 'return 2', ''],
    ['a Java signature', 'Cart.java', 'int tax', '', 'Shop'],
    ['a C header', 'base.h', 'int n', 'void', 'middle top'],
    ['a C source', 'apart.c', 'int', 'long', ''],
  ])('%s', async (_, name, from, to, expected) => {
    expect(await affected(files, name, from, to)).toBe(expected);
  });

  test("a language with no grammar affects all of its server's files", async () => {
    expect(await affected({ 'a.lua': 'x = 1', 'b.lua': 'print(y)' }, 'a.lua', 'x', 'y')).toBe('b');
  });
});

describe("a package's types", () => {
  const files = {
    'node_modules/shared/index.d.ts': '',
    'node_modules/@types/scope__single/index.d.ts': '',
    'a.ts': "import { s } from 'shared';\nimport { t } from '@scope/single/part';\nimport { u } from 'absent';\n",
    'b.ts': "import { s } from 'shared/other';\n// import { t } from '@scope/single';\n",
  };
  test.each([
    ['its last import goes', "import { t } from '@scope/single/part';", '', 'b'],
    ['a part of it is first imported for its effect', 'import { u }', "import 'shared/globals';\nimport { u }", 'b'],
    ['another file still imports it', "import { s } from 'shared';", '', ''],
    ['it is not installed', "import { u } from 'absent';", '', ''],
    ['only a style sheet is added', 'import { u }', "import 'shared/theme.css';\nimport { u }", ''],
  ])('when %s', async (_, from, to, expected) => expect(await affected(files, 'a.ts', from, to)).toBe(expected));
});
