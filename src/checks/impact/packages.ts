// A package's types may declare globals, or add to other modules. They count for all files while any one imports it.
import path from 'node:path';
import { ancestors } from '../../platform/paths';
import { statOf } from '../../workspace/stamp';
import type { Workspace } from '../../workspace/workspace';
import type { Change } from '../changes';
import { familyOf } from './languages';
import { wordsOf } from './summary';

const IMPORT = /\b(from\s*|import\s*|(?:import|require)\s*\(\s*)['"]((?:@[\w.-]+\/)?\w[\w.-]*)(\/[^'"\n]*)?['"]/g;

/** The packages that a script imports, with the path inside where that is imported only for its effect. */
function packagesIn(text: string = ''): string[] {
  return [...text.matchAll(IMPORT)]
    .filter(({ index }) => !/^\s*(\*|\/\/)/.test(text.slice(text.lastIndexOf('\n', index) + 1, index)))
    .map(([, how = '', name = '', inside = '']) => (how.trim() === 'import' ? name + inside : name))
    .filter((specifier) => !/\.(s?css|less)$/.test(specifier));
}

function isInstalled(specifier: string, importer: string): boolean {
  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  const folders = [name, `@types/${name.replace('@', '').replace('/', '__')}`];
  return ancestors(path.dirname(importer)).some((above) =>
    folders.some((folder) => statOf(path.join(above, 'node_modules', folder))),
  );
}

/** Whether the changes add the workspace's first import of an installed package, or remove its last. */
export async function togglesPackage(workspace: Workspace, changes: readonly Change[]): Promise<boolean> {
  const importers = (side: 'before' | 'after'): Map<string, string> =>
    new Map(changes.flatMap((change) => packagesIn(change[side]).map((name) => [name, change.file] as const)));
  const [before, after] = [importers('before'), importers('after')];
  const changed = new Set(changes.map(({ file }) => file));
  for (const [name, importer] of [...before, ...after]) {
    if (before.has(name) === after.has(name) || !isInstalled(name, importer)) continue;
    const others = await workspace.filesContaining(wordsOf(name).at(-1) ?? name, isScript);
    if (!others.some((file) => !changed.has(file) && packagesIn(workspace.text(file)).includes(name))) return true;
  }
  return false;
}

function isScript(file: string): boolean {
  return familyOf(file) === 'script';
}
