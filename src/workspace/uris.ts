import { URI } from 'vscode-uri';
import { pathFrom } from '../platform/file-uri';
import { canonical } from '../platform/paths';

/** Resolving a longer one, folder by folder, could overflow the stack. */
const LONGEST_PATH = 4096;

export function uriOf(file: string): string {
  return URI.file(file).toString();
}

/** The canonical path of a `file:` URI, however a server spelled it. Undefined for other schemes, and if malformed. */
export function fileOf(uri: string): string | undefined {
  const file = /^file:/i.test(uri) ? pathFrom(uri) : undefined;
  return file === undefined || file.length > LONGEST_PATH ? undefined : canonical(file);
}
