import path from 'node:path';
import { parse } from 'jsonc-parser';
import * as z from 'zod';
import { ancestors } from '../../platform/paths';
import type { Workspace } from '../../workspace/workspace';
import { isFolderModule, moduleName } from './modules';

const targets = z.record(z.string(), z.unknown()).catch({});
const manifest = z
  .object({
    name: z.string().catch(''),
    exports: z.unknown().optional(),
    imports: targets,
    main: z.unknown().optional(),
    types: z.unknown().optional(),
  })
  .catch({ name: '', imports: {} });
const tsconfig = z.object({ compilerOptions: z.object({ paths: targets }) }).catch({ compilerOptions: { paths: {} } });

/** The other last names by which a script can be imported: its package's, or a key of `paths`, `exports` or `imports`. */
export async function aliasesOf(workspace: Workspace, file: string): Promise<string[]> {
  const read = (json: string): unknown => parse(workspace.text(json) ?? '');
  const candidates: [alias: string, target: unknown][] = [];
  for (const folder of ancestors(path.dirname(file), workspace.root)) {
    const { name, exports, imports, main, types } = manifest.parse(read(path.join(folder, 'package.json')));
    candidates.push(
      [name, [exports, main, types, 'index']],
      ...Object.entries({ ...targets.parse(exports), ...imports }),
    );
  }
  for (const json of await workspace.filesContaining('paths', (other) => other.endsWith('.json'))) {
    if (!/^[tj]sconfig/.test(path.basename(json))) continue;
    candidates.push(...Object.entries(tsconfig.parse(read(json)).compilerOptions.paths));
  }
  // A target may name the built file, so only last names are compared. A package's `index` lies in any folder.
  const isThisFile = (target: string): boolean =>
    moduleName(target) === moduleName(file) || (isFolderModule(target) && isFolderModule(file));
  return candidates
    .filter(([alias, target]) => /\w/.test(alias) && stringsIn(target).some(isThisFile))
    .map(([alias]) => moduleName(alias));
}

function stringsIn(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn);
}
