// gopls reports an import cycle in just one of its packages, which need not be the edited one.
import path from 'node:path';
import { ancestors } from '../../platform/paths';
import type { Workspace } from '../../workspace/workspace';
import type { Change } from '../changes';
import { familyOf } from './languages';

function importsIn(text: string = ''): string[] {
  const declarations = text.match(/^import\s*(\([^)]*\)|.*)/gm) ?? [];
  return declarations.flatMap((each) => [...each.matchAll(/"([^"\n]+)"/g)].map(([, name = '']) => name));
}

/** Whether the change adds an import of a package of its module that in turn, however indirectly, imports its own. */
export function closesCycle(workspace: Workspace, { file, before, after }: Change): boolean {
  const old = new Set(importsIn(before));
  const added = importsIn(after).filter((name) => !old.has(name));
  if (added.length === 0) return false;
  const own = path.dirname(file);
  const root = ancestors(own, workspace.root).find((folder) => workspace.files().has(path.join(folder, 'go.mod')));
  const module = root && /^module\s+"?([^\s"]+)/m.exec(workspace.text(path.join(root, 'go.mod')) ?? '')?.[1];
  if (!root || !module || /^package \w+_test\b/m.test(after ?? '')) return false;

  const foldersOf = (names: string[]): string[] =>
    names
      .filter((name) => `${name}/`.startsWith(`${module}/`))
      .map((name) => path.join(root, name.slice(module.length)));
  const sources = workspace.filesWhere((each) => familyOf(each) === 'go' && !each.endsWith('_test.go'));
  const packages = Map.groupBy(sources, (each) => path.dirname(each));
  const reached = new Set(foldersOf(added));
  for (const folder of reached) {
    const imports = (packages.get(folder) ?? []).flatMap((each) => importsIn(workspace.text(each)));
    for (const next of foldersOf(imports)) reached.add(next);
  }
  return reached.has(own);
}
