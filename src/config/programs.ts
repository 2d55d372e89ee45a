import { existsSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { type Environment, searchPath } from '../platform/environment';
import { valueIn } from './variables';

/** The program at this path, with the extension that Windows needs. */
export function programAt(file: string, environment: Environment): string | undefined {
  // `which` throws and catches for each miss, which costs ten times as much as this test.
  if (process.platform !== 'win32' && !existsSync(file)) return undefined;
  return which.sync(file, { nothrow: true, pathExt: valueIn(environment, 'PATHEXT') }) ?? undefined;
}

export function pathFolders(environment: Environment): string[] {
  const folders = searchPath(environment).split(path.delimiter);
  return [...new Set(folders.map((folder) => folder.replace(/^"(.*)"$/, '$1')).filter(Boolean))];
}
