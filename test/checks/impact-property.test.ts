import path from 'node:path';
import * as fc from 'fast-check';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { Impact } from '../../src/checks/impact/impact';
import { Parsers } from '../../src/checks/parsers';
import { grammars, workspaceOf, writeFiles } from './folder';

const FILES = 4;
const PER_FILE = 2;
/** Ways to declare `$name` from `$used`. */
const FORMS = [
  'const $name = $used;',
  'const $name = "text";',
  'const $name = 1;',
  'const $name: unknown = $used;',
  'const $name: string | number = $used;',
  'const $name: typeof $used = null!;',
  'const $name = $used as string;',
  'const $name = { key: $used } as const;',
  'const $name = { ...$used };',
  'const { key: $name } = $used;',
  'const $name = () => $used;',
  'const $name = (): number => $used;',
  'const $name = (given = $used): number => 1;',
  'const $name = $used();',
  'const $name = $used.key;',
  'const $name = new $used();',
  'function $name() { const local = $used; return local; }',
  'function $name() { const local = $used; return 1; }',
  'function $name(): string { return $used; }',
  'class $name { key = $used; }',
  'class $name { key: number = $used; }',
  'class $name { key; constructor() { this.key = $used; } }',
];
const IMPORTS = ['named', 'renamed', 'namespace', 'barrel'] as const;
const declaration = fc.record({ form: fc.constantFrom(...FORMS), back: fc.nat(2), how: fc.constantFrom(...IMPORTS) });
type Declared = typeof declaration extends fc.Arbitrary<infer T> ? T : never;

/** Each declaration uses one of the three before it, in its own file or another. */
function projectOf(declarations: Declared[]) {
  const files: Record<string, string> = {};
  for (const [index, { form, back, how }] of declarations.entries()) {
    const source = index - 1 - back;
    const [own, other] = [index, source].map((each) => Math.floor(each / PER_FILE));
    const [line, used] = {
      none: ['', source < 0 ? 'true' : `v${source}`],
      named: [`import { v${source} } from './m${other}';`, `v${source}`],
      renamed: [`import { v${source} as r${index} } from './m${other}';`, `r${index}`],
      namespace: [`import * as n${index} from './m${other}';`, `n${index}.v${source}`],
      barrel: [`import * as n${index} from './b${other}';`, `n${index}.v${source}`],
    }[source < 0 || own === other ? 'none' : how];
    const statement = form.replaceAll('$name', `v${index}`).replaceAll('$used', used);
    files[`m${own}.ts`] =
      `${files[`m${own}.ts`] ?? `// ${'Longer than a statement. '.repeat(9)}\n`}${line}\nexport ${statement}\n`;
    files[`b${own}.ts`] = `export * from './m${own}';\n`;
  }
  return files;
}

/** For each file, its errors and the type of each name in it, but for a whole module's. */
function meaningsIn(root: string, names: string[]) {
  const files = names.map((name) => path.join(root, name));
  const program = ts.createProgram(files, { strict: true, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  return files.map((file) => {
    const source = program.getSourceFile(file);
    const meaning = program.getSemanticDiagnostics(source).map(({ start, code }) => `${start} ${code}`);
    const visit = (node: ts.Node): void => {
      if (ts.isIdentifier(node)) meaning.push(checker.typeToString(checker.getTypeAtLocation(node)));
      ts.forEachChild(node, visit);
    };
    visit(source);
    return meaning.join('\n');
  });
}

test('no type or error changes in a file that an edit is said not to affect', async () => {
  const impact = new Impact(new Parsers(grammars));
  const { root, workspace } = workspaceOf({});
  const project = fc.array(declaration, { minLength: FILES * PER_FILE, maxLength: FILES * PER_FILE });
  let [reached, spared] = [0, 0];
  const property = fc.property(project, fc.nat(3), declaration, async (declarations, at, replacement) => {
    const [before, after] = [declarations, declarations.with(at, replacement)].map(projectOf);
    const names = Object.keys(before);
    const [old, now] = [before, after].map((files) => (writeFiles(root, files), meaningsIn(root, names)));
    await workspace.refresh();
    const edited = `m${Math.floor(at / PER_FILE)}.ts`;
    const change = { file: path.join(root, edited), before: before[edited], after: after[edited] };
    const affected = await impact.of(workspace, [change], () => 'server');
    const others = names.filter((name) => name !== edited);
    const changed = others.filter((name) => old[names.indexOf(name)] !== now[names.indexOf(name)]);
    expect(changed.filter((name) => !affected.has(path.join(root, name)))).toEqual([]);
    reached += changed.length;
    spared += others.filter((name) => name.startsWith('m') && !affected.has(path.join(root, name))).length;
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(Math.min(reached, spared)).toBeGreaterThan(100);
});
