// How a symbol is passed on under another name, where a search for it would otherwise stop.
import path from 'node:path';
import type { Position } from 'vscode-languageserver-protocol';
import type { Source } from '../workspace/texts';
import { around } from '../workspace/words';
import { EXPORTED_WHOLE, isWholeExport } from './common-js-text';

/** The word by which other files know the reference's symbol: the `g` of `f as g`, or a default export's module. */
export function aliasAt(file: string, source: Source, position: Position): string | undefined {
  const { before, after } = around(source, position);
  const alias = /^[\w$]+ as ([\w$]+)\s*(?:[,}\r\n]|$)/.exec(after)?.[1];
  const isDefault = alias === 'default' || /export default (\w+\*? ){0,2}$/.test(before);
  if (!isDefault && !EXPORTED_WHOLE.test(before) && !isWholeExport(source, position)) return alias;
  const { name, dir } = path.parse(file);
  return name === 'index' ? path.basename(dir) : name;
}

/** The `g` of Python's `from m import f as g`, at which pyright's search for `f` stops. */
export function importedAs(source: Source, position: Position): Position | undefined {
  const { offset, after } = around(source, position);
  const toAlias = /^(\w+)[ \t]+as[ \t]+(?!\1\b)(?=\w)/.exec(after)?.[0];
  if (!toAlias) return undefined;
  const text = source.getText();
  const statement = text.slice(text.lastIndexOf('import', offset), offset).replace(/#.*/g, '');
  const isInImport = /^import(?:\s*\([\w\s,]*|(?:[\w \t.,]|\\\r?\n)*)$/.test(statement);
  return isInImport ? source.positionAt(offset + toAlias.length) : undefined;
}

/** Where the name is a key of a pattern, in a declaration or a parameter: the local that it binds. */
export function localInPattern(source: Source, position: Position): Position | undefined {
  const { offset, before, after } = around(source, position);
  const closes = /^[^{}();]*\}\s*(?:=(?![=>])|of\b|:[^=;(){}]*[=,)]|\)\s*(?:=>|[{:]))/.test(after);
  const key =
    closes && !/\?[\s(]*\{[^{}]*$/.test(before) && /[{,]\s*$/.test(before)
      ? /^(?:[\w$]+\s*:\s*)?(?=[\w$]+\s*[,}=])/.exec(after)?.[0]
      : undefined;
  return key === undefined ? undefined : source.positionAt(offset + key.length);
}
