import { URI } from 'vscode-uri';

/** The path that a `file:` URI names, or undefined if it is malformed. Other text is a path already. */
export function pathFrom(written: string): string | undefined {
  try {
    return /^file:/i.test(written) ? URI.parse(written).fsPath : written;
  } catch {
    return undefined;
  }
}
