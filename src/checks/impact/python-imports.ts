// What a Python file takes from other modules.
import path from 'node:path';
import { childrenOf, type SyntaxNode } from '../parsers';
import { isFolderModule, moduleName } from './modules';
import { inPackage, lastName } from './python-modules';
import { ANY, chainsIn, type Declaration, declaration, exportKey, WHOLE } from './summary';

/** A name that an import binds. */
export interface Binding {
  /** WHOLE for `import *`. */
  local: string;
  how: string;
  /** The module that it stands for, if it stands for one; for `import *`, the one that it empties. */
  target: string;
  /** Every module that the import loads. */
  loads: string[];
  needs: string[];
}

/** To the end of its line, or of its parentheses. */
const IMPORT_STATEMENT = /^[ \t\f]*(?:from[ \t]+[\w.]+[ \t]+)?import\b(?:[ \t]*\((?:[^#)]|#.*$)*\)|[^\r\n\\;]*$)/gm;
/** Where else an import can start: after other code on its line, or with a line that is continued. */
const OTHER_IMPORT = /(?:^|[:;])[ \t\f]*(?:lazy[ \t]+)?(?:import\b|from\b.*(?:\\|\bimport\b))/m;

/** The text's import statements alone, which are much quicker to parse; or all of it, if one may be left out. */
export function importsIn(text: string): string {
  if (OTHER_IMPORT.test(text.replace(IMPORT_STATEMENT, ''))) return text;
  return (text.match(IMPORT_STATEMENT) ?? []).map((statement) => `${statement.trim()}\n`).join('');
}

/** The modules on the way down a dotted path. */
function modulesAlong(names: string[]): string[] {
  return names.map((name, index) => inPackage(names[index - 1], name));
}

export function bindingsOf(node: SyntaxNode, file: string): Binding[] {
  const from = node.childForFieldName('module_name')?.text ?? '';
  const dots = /^[.\s]*/.exec(from)?.[0].replace(/\s/g, '').length ?? 0;
  const folders = dots > 0 ? path.resolve(file, '../'.repeat(dots)).split(path.sep).slice(-2) : [];
  const base = [...folders, ...from.split(/[.\s]+/).filter(Boolean)];
  const packages = modulesAlong(base).slice(dots > 0 ? Math.min(2, base.length - 1) : 0);
  const module = packages.at(-1);
  const present = (modules: string[]): string[] => modules.map((each) => exportKey(each, WHOLE));

  if (childrenOf(node).some(({ type }) => type === 'wildcard_import')) {
    return [{ local: WHOLE, how: node.text, target: module ?? '', loads: packages, needs: present(packages) }];
  }
  return node.childrenForFieldName('name').flatMap((item) => {
    const alias = item?.childForFieldName('alias')?.text;
    const names = childrenOf(alias ? item?.childForFieldName('name') : item).map(({ text }) => text);
    const modules = modulesAlong([...base, ...names]).slice(base.length);
    const needs = [...present([...packages, ...modules]), ...(module ? [exportKey(module, names[0] ?? '')] : [])];
    const target = (alias ? modules.at(-1) : modules[0]) ?? '';
    return [
      { local: alias ?? names[0] ?? '', how: `${from} ${item?.text}`, target, loads: [...packages, ...modules], needs },
    ];
  });
}

/** What a top-level import makes of its file. `condition` is the `if` or `try` that it is under. */
export function declarationsOf(
  { local, how, target, loads, needs }: Binding,
  condition: string,
  file: string,
): Declaration[] {
  const isRenamed = local !== WHOLE && lastName(target) !== local;
  const own = isFolderModule(file) ? loads.filter((each) => each === inPackage(moduleName(file), lastName(each))) : [];
  return [
    declaration(`${condition} ${how}`, { names: [local], mentions: [], needs, exports: [local] }),
    // Under another name, a module that is passed on could not be recognised by those who use it.
    ...(isRenamed ? [declaration('', { needs: chainNeeds([target]), exports: [local] })] : []),
    // A submodule that a package loads becomes one of its attributes, and a part of the package as a value.
    ...own.flatMap((module) => [
      declaration(`loads ${module}`, { mentions: [], exports: [lastName(module)] }),
      declaration('', { needs: [exportKey(module, ANY)], exports: [ANY] }),
    ]),
  ];
}

/** `a.b.c` stands on `b` of `a` and `c` of `b`; each may be a module, and the last may be used as a whole. */
function chainNeeds(chain: string[]): string[] {
  return modulesAlong(chain).flatMap((module, index) => [
    exportKey(module, WHOLE),
    exportKey(module, chain[index + 1] ?? ANY),
  ]);
}

/** What the text takes from the imported names. After `import *`, any name may be one. */
export function memberNeeds(text: string, bindings: ReadonlyMap<string, Binding[]>): string[] {
  const needs = chainsIn(text.replace(/\bfrom\s+[\w.]+\s+import\b/g, '')).flatMap(([local, ...members]) => [
    ...(bindings.get(local) ?? []).flatMap(({ target }) => chainNeeds([target, ...members])),
    ...(bindings.get(WHOLE) ?? []).flatMap(({ target }) => chainNeeds([target, local, ...members])),
  ]);
  return [...new Set(needs)];
}
