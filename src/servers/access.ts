// Which files the tools may read: the workspace's, links resolved, and those that a server pointed to.
import path from 'node:path';
import { canonical, isInside } from '../platform/paths';
import { pathFrom } from '../platform/file-uri';
import { Unavailable } from '../platform/report';
import type { Source } from '../workspace/texts';
import { fileOf } from '../workspace/uris';
import type { Scope } from './scope';
import type { Server } from './server';

/** A word that more files hold is a common one, and most of them are no hits. */
const MAX_READ_AHEAD = 100;

function mayRead(scope: Scope, file: string): boolean {
  if (isInside(scope.folder, file) || scope.request.otherFolders?.some((folder) => isInside(folder, file))) return true;
  const { pool } = scope.services;
  const root = pool.pointedAt.get(file);
  return root !== undefined && (isInside(scope.folder, root) || isInside(root, scope.folder));
}

/** The path behind a server's URI (or the URI, if it names no file), which may be read from now on if trust allows. */
export function followUri(scope: Scope, server: Server, uri: string): string {
  const spelled = uri.startsWith('file:') ? pathFrom(uri) : undefined;
  // A listed path has no link in it.
  const file = spelled !== undefined && scope.workspace.files().has(spelled) ? spelled : fileOf(uri);
  if (file === undefined) return uri;
  const isAllowed = server.context.trusted || server.plan.libraries.some((library) => isInside(library, file));
  if (isAllowed && !isInside(scope.folder, file)) scope.services.pool.pointedAt.set(file, server.root);
  return file;
}

/** A query reads each file once: a write meanwhile is noticed at its end. */
export function readIfAllowed(scope: Scope, file: string): Source | undefined {
  const known = scope.query?.sources.get(file);
  if (known) return known;
  const source = mayRead(scope, file) ? scope.workspace.texts.source(file) : undefined;
  return source && (scope.query?.sources.set(file, source) ?? source);
}

/** While a server searches, reads the files that its answer is likely to show. */
export async function readingAhead<T>(scope: Scope, files: string[], search: Promise<T>): Promise<T> {
  const unread = files.length <= MAX_READ_AHEAD ? [...files] : [];
  const readNext = (): void => {
    const file = unread.shift();
    if (file === undefined) return;
    // Its lines are found when one is first asked for.
    readIfAllowed(scope, file)?.positionAt(0);
    setImmediate(readNext);
  };
  setImmediate(readNext);
  return search.finally(() => (unread.length = 0));
}

/** A caller's path, or the one that its `file:` URI names, with links not resolved. */
export function writtenPath(written: string): string {
  if (/^(?!file:)[a-z][a-z+.-]+:\//i.test(written)) throw new Unavailable(`${written} is not a file on disk.`);
  const file = pathFrom(written);
  if (file === undefined) throw new Unavailable(`${written} is a malformed URI. Give a path.`);
  return file;
}

/** The canonical path of a `filePath` as a caller wrote it. It need not exist. */
export function resolvePath(scope: Scope, written: string): string {
  if (written.includes('\0')) throw new Unavailable('filePath holds a NUL character.');
  const file = canonical(path.resolve(scope.request.displayFolder ?? scope.folder, writtenPath(written)));
  if (!mayRead(scope, file)) throw new Unavailable(`${written} is outside the workspace ${scope.folder}.`);
  return file;
}

/** The text of a file that the caller named, or the reason that it has none. */
export function readNamed(scope: Scope, file: string): Source {
  const reading = scope.workspace.texts.read(file);
  if (reading.kind === 'text') return reading.source;
  if (reading.kind === 'unreadable') {
    throw new Unavailable(`${scope.display(file)} ${reading.reason}. Give the path of a source file.`);
  }
  const name = path.basename(file).toLowerCase();
  const namesakes = [...scope.workspace.files().keys()].filter((each) => path.basename(each).toLowerCase() === name);
  const next = namesakes.length > 0 ? `Did you mean ${scope.list(namesakes)}?` : `Paths start at ${scope.folder}.`;
  throw new Unavailable(`There is no file ${scope.display(file)}. ${next}`);
}
