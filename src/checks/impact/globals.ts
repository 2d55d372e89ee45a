// A module's types may declare globals, or add to other modules. They count for all files while any one imports it.
import path from 'node:path';
import { ancestors } from '../../platform/paths';
import { statOf } from '../../platform/stamp';
import type { Workspace } from '../../workspace/workspace';
import type { Change } from '../changes';
import { familyOf } from './languages';
import { wordsOf } from './summary';

const IMPORT = /\b(from\s*|import\s*|(?:import|require)\s*\(\s*)['"]((?:@[\w.-]+\/)?[\w.-]+)(\/[^'"\n]*)?['"]/g;
const ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.d.ts', '/index.ts', '/index.d.ts'];

/** Files by their paths without an extension, and packages by name. A part that is imported for its effect counts apart. */
export function importsOf(file: string, text: string = ''): string[] {
  return [...text.matchAll(IMPORT)]
    .filter(({ index }) => !/^\s*(\*|\/\/)/.test(text.slice(text.lastIndexOf('\n', index) + 1, index)))
    .map(([, how = '', name = '', inside = '']) => {
      if (name.startsWith('.')) return path.resolve(file, '..', name + inside).replace(/\.[cm]?[jt]sx?$/, '');
      return how.trim() === 'import' ? name + inside : name;
    })
    .filter((module) => !/\.(s?css|less)$/.test(module));
}

/** A package is taken to, since its types may come from other packages in turn. */
function mayDeclareGlobals(workspace: Workspace, module: string, importer: string): boolean {
  if (path.isAbsolute(module)) {
    const files = ENDINGS.map((ending) => path.normalize(module + ending)).filter((file) =>
      workspace.files().has(file),
    );
    return files.some((file) => /^\s*declare\s+(global|module\s*['"])/m.test(workspace.text(file) ?? ''));
  }
  const name = module.split('/', module.startsWith('@') ? 2 : 1).join('/');
  const folders = [name, `@types/${name.replace('@', '').replace('/', '__')}`];
  return ancestors(path.dirname(importer)).some((above) =>
    folders.some((folder) => statOf(path.join(above, 'node_modules', folder))),
  );
}

/** Whether the changes add the workspace's first import of such a module, or remove its last. */
export async function togglesGlobals(workspace: Workspace, changes: readonly Change[]): Promise<boolean> {
  const importers = (side: 'before' | 'after'): Map<string, string> =>
    new Map(changes.flatMap(({ file, [side]: text }) => importsOf(file, text).map((each) => [each, file] as const)));
  const [before, after] = [importers('before'), importers('after')];
  const changed = new Set(changes.map(({ file }) => file));
  for (const [module, importer] of [...before, ...after]) {
    if (before.has(module) === after.has(module) || !mayDeclareGlobals(workspace, module, importer)) continue;
    const others = await workspace.filesContaining(
      wordsOf(module).at(-1) ?? module,
      (file) => familyOf(file) === 'script',
    );
    const isImporter = (file: string): boolean => importsOf(file, workspace.text(file)).includes(module);
    if (!others.some((file) => !changed.has(file) && isImporter(file))) return true;
  }
  return false;
}
