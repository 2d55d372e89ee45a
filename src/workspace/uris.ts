import { URI } from 'vscode-uri';
import { canonical } from '../platform/paths';

export function uriOf(file: string): string {
  return URI.file(file).toString();
}

/** The canonical path of a `file:` URI, however a server spelled it. Undefined for other schemes, and if malformed. */
export function fileOf(uri: string): string | undefined {
  try {
    return /^file:/i.test(uri) ? canonical(URI.parse(uri).fsPath) : undefined;
  } catch {
    return undefined;
  }
}
