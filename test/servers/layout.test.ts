import { expect, test } from 'vitest';
import { holderByLayout } from '../../src/navigation/layout';
import { sourceFrom } from '../../src/workspace/texts';
import { copyRealProject } from '../support/real-projects';
import { sandboxForTest } from '../support/sandbox';

test.each([
  ['a.ts', 'export function f(\n  n: number,\n): void {\n  if (n) {\n    $0g();\n  }\n}', 'f'],
  ['a.ts', 'class A {\n  private async run<T>() {\n    $0g();\n  }\n}', 'A.run'],
  ['a.ts', 'export const f = () => {\n  $0g();\n};', 'f'],
  ['a.ts', "import { $0g } from './g';", null],
  ['a.go', 'func (c *Cart[T]) Total() int {\n\treturn $0g()\n}', 'Cart.Total'],
  ['a.py', 'class A(B):\n    def run(self):\n        # A note.\n        $0g()', 'A.run'],
  ['a.rs', 'pub(crate) fn f<T>() {\n    $0g();\n}', 'f'],
  ['a.ts', 'export function f(a: $0A): void {', 'f'],
  ['a.ts', 'export function f(\n  a: A,\n): $0B {', 'f'],
  ['a.ts', 'export const f: {\n  (a: A): B\n} = dual(2, (a) =>\n  $0g(a))', 'f'],
  ['a.ts', 'type T =\n  | $0A\n  | B', 'T'],
  ['a.ts', 'interface I extends $0A {', 'I'],
  ['a.ts', 'interface I {\n  readonly a?: $0A;\n}', 'I.a'],
  ['a.ts', 'interface I {\n  readonly $0a: A;\n}', null],
  ['a.ts', 'interface I extends Op<{\n  a: $0A\n}> {}', 'I'],
  ['a.ts', 'const a = 1\n/**\n * See {@link $0b}.\n */', null],
  ['a.ts', 'class A {\n  /** See {@link $0b}. */\n  run() {}\n}', 'A'],
  ['a.ts', "import {\n  $0g,\n} from './g';", null],
  ['a.go', 'type Cart struct {\n\titems []$0Item\n}', 'Cart.items'],
  ['a.go', 'func f() {\n\tif a &&\n\t\t$0g(a) {\n\t}\n}', 'f'],
  ['a.py', 'class A(B):\n    kind = $0g()', 'A'],
  ['a.py', 'a = f(\n    $0g,\n)', null],
  ['a.ts', 'const a = 1, b = $0g();', undefined],
  ['a.ts', 'const a = 1,\n  b = $0g();', undefined],
  ['a.ts', 'const a = [\n    1,\n  ],\n  b = $0g();', undefined],
  ['a.ts', 'function a() {} const b = $0g();', undefined],
  ['a.ts', 'f(\n  1,\n); const b = $0g();', undefined],
  ['a.ts', 'const a = {\n  run() {\n    $0g();\n  },\n};', 'a.run'],
  ['a.ts', 'namespace N {\n  export interface I {\n    a: $0A;\n  }\n}', 'I.a'],
  ['a.ts', 'class A extends make({\n  run: $0g,\n}) {}', undefined],
  ['a.ts', 'class A {\n  #b() {\n    $0g();\n  }\n}', undefined],
  ['a.ts', 'class A {\n  a = 1\n  #b() {\n    run($0g);\n  }\n}', undefined],
  ['a.ts', 'const o = {\n  a: 1,\n  *b() {\n    $0g();\n  },\n};', undefined],
  ['a.ts', 'class A {\n  *[Symbol.iterator]() {\n    $0g();\n  }\n}', undefined],
  ['a.ts', 'function f() {\n  return `\nconst x = ${$0g()};\n`;\n}', undefined],
  ['a.ts', 'function f() {\n  return `\nimport x from ${$0g()};\n`;\n}', undefined],
  ['a.py', 'def f():\n    s = f"""\nx = {$0g()}\n"""', undefined],
  ['a.js', 'var a = f(1), b = $0g(2);', undefined],
  ['a.js', 'var a = require("a")\n  , b = $0g();', undefined],
  ['a.js', 'var a = function () {\n  x();\n}, b = function () {\n  $0g();\n};', undefined],
  ['a.js', 'const a = [\n  1\n], b = $0g();', undefined],
  ['a.js', 'const o = {\n  a: 1, b: $0g(),\n};', undefined],
  ['a.js', 'const o = {\n  a: function () {\n  }, b: function () {\n    $0g();\n  }\n};', undefined],
  ['a.ts', 'export default class implements I {\n  m() {\n    $0g();\n  }\n}', undefined],
  ['a.go', 'type T interface {\n\t$0A | B\n}', undefined],
  ['a.ts', 'const a: Map<A, B> = make<A, B>(<C, D>(c: C) => $0g(c));', 'a'],
  ['a.ts', 'function f() {}\n  $0g();', undefined],
  ['a.ts', 'function f() {\n  function inner() {\n    $0g();\n  }\n}', 'f.inner'],
  ['a.ts', 'function f() {\n  const text = `\nfunction quoted() {\n  `;\n  $0g();\n}', undefined],
  ['a.ts', 'function f() {\n/*\nfunction old() {\n  */\n  $0g();\n}', undefined],
])('%s: %j', (file, marked, expected) => {
  const source = sourceFrom(file, marked.replace('$0', ''));
  expect(holderByLayout(file, source, source.positionAt(marked.indexOf('$0')))).toBe(expected);
});

const indentOf = (line: string) => line.search(/\S/);

test.each([
  { project: 'rxjs', tools: [], folder: 'src/internal', ending: '.ts' },
  { project: 'requests', tools: ['pyright'], folder: '.', ending: '.py' },
  { project: 'x-mod', tools: ['gopls'], folder: '.', ending: '.go' },
] as const)("on $project, whatever holder the layout names, the server's outline has around that line", async (row) => {
  const sandbox = await sandboxForTest({ tools: [...row.tools] });
  await copyRealProject(row.project, sandbox.folder);
  let named = 0;
  for (const file of sandbox.run('find', row.folder, '-name', `*${row.ending}`).trim().split('\n')) {
    const source = sourceFrom(file, sandbox.read(file));
    const lines = source.getText().split('\n');
    const { rows = [] } = await sandbox.rows('documentSymbol', { filePath: file });
    const spans = rows.map(({ line, character, text }) => ({
      name: /^[\w$]*/.exec(lines[line - 1].slice(character - 1))![0],
      from: line,
      to: Number(/to line (\d+)\)$/.exec(text)?.[1] ?? line),
    }));
    for (const [line, text] of lines.entries()) {
      const holder = /^\s+\w/.test(text) && holderByLayout(file, source, { line, character: text.length - 1 });
      if (!holder) continue;
      named++;
      const around = spans.filter(({ from, to }) => from <= line + 1 && line + 1 <= to);
      // The tool's outline leaves out the functions that are declared inside another.
      const above = lines.slice(around.at(-1)?.from ?? line, line + 1);
      const holdsRest = (header: string, index: number) =>
        above
          .slice(index + 1)
          .every((each) => /^\s*($|[)\]#/]|\}.*\{$)/.test(each) || indentOf(each) > indentOf(header));
      const locals = above
        .filter(holdsRest)
        .map((each) => /^\s*(?:async )?(?:(?:def|function\*?) (\w+)|(\w+)[(<].*\{$)/.exec(each)?.slice(1).join(''));
      expect([...around.map(({ name }) => name), ...locals], `${file}:${line + 1}`).toContain(holder.split('.').at(-1));
    }
  }
  expect(named).toBeGreaterThan(500);
});
