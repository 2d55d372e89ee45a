import { realpathSync } from 'node:fs';
import path from 'node:path';

type PlatformPath = typeof path.posix;

/** Whether `file` is `folder` or lies below it. Both are absolute and normalised. */
export function isInside(folder: string, file: string, { sep }: PlatformPath = path): boolean {
  return (
    file.startsWith(folder) && (file.length === folder.length || file[folder.length] === sep || folder.endsWith(sep))
  );
}

/** Of the folders that hold the file, the deepest. */
export function innermost(folders: readonly string[], file: string): string | undefined {
  return folders.filter((each) => isInside(each, file)).sort((a, b) => b.length - a.length)[0];
}

/** The one spelling of a path that the engine uses: links resolved, for as much of it as exists. */
export function canonical(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(canonical(parent), path.basename(file));
  }
}

/** `folder` and each folder above it, nearest first, ending with `limit` or the top of the file system. */
export function ancestors(folder: string, limit?: string): string[] {
  const parent = path.dirname(folder);
  return folder === limit || parent === folder ? [folder] : [folder, ...ancestors(parent, limit)];
}

/** How answers spell a file: relative, with forward slashes, inside the folder; else absolute. */
export function displayPath(folder: string, file: string, paths: PlatformPath = path): string {
  return isInside(folder, file, paths) ? paths.relative(folder, file).replaceAll(paths.sep, '/') || '.' : file;
}
