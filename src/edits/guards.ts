// What an edit may never touch, whoever proposes it.
import { accessSync, constants } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { filesFor } from '../config/file';
import { ancestors, canonical, innermost } from '../platform/paths';
import { Unavailable } from '../platform/report';
import type { Scope } from '../servers/scope';
import { mainCheckoutOf } from '../workspace/checkouts';
import { statOf } from '../platform/stamp';

/** In any letter case, and as Windows also spells them: with trailing dots or spaces, a stream, or a short name. */
const GIT = /^(\.git|git~1)[. ]*(:.*)?$/i;
const CONFIG = /^(lsp(-config)?\.json|lsp(-co)?~\d\.jso)[. ]*(:.*)?$/i;
const INSTALLED = /^(node_modules|site-packages)$/i;

export function foldersOf({ folder, request }: Scope): string[] {
  return [folder, ...(request.otherFolders ?? [])];
}

/** Refuses a canonical path that no edit may create, change, move or delete. */
export function requireEditable(scope: Scope, file: string): void {
  const name = scope.display(file);
  const folders = foldersOf(scope);
  const folder = innermost(folders, file);
  if (folder === undefined) throw new Unavailable(`${name} is outside the workspace ${scope.folder}.`);
  const parts = path.relative(folder, file).split(path.sep);
  if (file.split(path.sep).some((part) => GIT.test(part))) throw new Unavailable(`${name} belongs to git.`);
  const configs = folders.flatMap((each) => filesFor(each, homedir())).map((origin) => canonical(origin.path));
  if (CONFIG.test(path.basename(file)) || configs.includes(file))
    throw new Unavailable(`${name} says which programs run, and no refactoring may change it.`);
  if (parts.some((part) => INSTALLED.test(part))) throw new Unavailable(`${name} belongs to an installed package.`);
  if (ancestors(file, folder).some((each) => each !== folder && mainCheckoutOf(each) !== undefined))
    throw new Unavailable(`${name} is in another git worktree.`);
}

export function requireWritable(scope: Scope, file: string): void {
  // The mode is looked at too, since root may write anything.
  if (((statOf(file)?.mode ?? 0) & 0o222) === 0 || !canWrite(file))
    throw new Unavailable(`${scope.display(file)} is read-only.`);
}

/** The folder that gains or loses this entry, or the nearest above it that exists, must allow that. */
export function requireWritableFolder(scope: Scope, file: string): void {
  const folder = ancestors(path.dirname(file)).find((each) => statOf(each)) ?? file;
  if (!statOf(folder)?.isDirectory()) throw new Unavailable(`${scope.display(folder)} is not a folder.`);
  requireWritable(scope, folder);
}

function canWrite(file: string): boolean {
  try {
    accessSync(file, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
