// How a symbol is passed on under another name, where a search for it would otherwise stop.
import path from 'node:path';
import type { Position } from 'vscode-languageserver-protocol';
import type { Source } from '../workspace/texts';
import { closingOf } from './brackets';

const NEARBY = 2000;

export function mayBeCommonJs(file: string): boolean {
  return /\.c?jsx?$/i.test(file);
}

function around(source: Source, position: Position): { offset: number; before: string; after: string } {
  const text = source.getText();
  const offset = source.offsetAt(position);
  return { offset, before: text.slice(Math.max(0, offset - 100), offset), after: text.slice(offset, offset + NEARBY) };
}

/** The word by which other files know the reference's symbol: the `g` of `f as g`, or a default export's module. */
export function aliasAt(file: string, source: Source, position: Position): string | undefined {
  const { before, after } = around(source, position);
  const alias = /^[\w$]+ as ([\w$]+)\s*(?:[,}\r\n]|$)/.exec(after)?.[1];
  if (alias !== 'default' && !/(export default (\w+\*? ){0,2}|module\.exports = )$/.test(before)) return alias;
  const { name, dir } = path.parse(file);
  return name === 'index' ? path.basename(dir) : name;
}

/** Whether the name is bound by `const f = require(…)` or `const { f } = require(…)`: an import, not a declaration. */
export function isRequired(source: Source, position: Position): boolean {
  return /^[\w$]+(?:[^{}();=]*\})?\s*=\s*require\(/.test(around(source, position).after);
}

/** Whether the name stands in the pattern of `const { f } = …`. */
export function isDestructured(source: Source, position: Position): boolean {
  return /^[^{}();]*\}\s*=(?![=>])/.test(around(source, position).after);
}

/** In `const f = require('./a').f`, the other `f`: TypeScript takes the two for unrelated symbols. */
function requiredTwin(source: Source, position: Position): Position | undefined {
  const { offset, before, after } = around(source, position);
  const toProperty = /^[\w$]+\s*=\s*require\([^()]*\)\.(?=[\w$]+[ \t]*(?:[;,\r\n]|\/\/|$))/.exec(after)?.[0];
  if (toProperty) return source.positionAt(offset + toProperty.length);
  const fromBinding = /(?<![\w$.])[\w$]+\s*=\s*require\([^()]*\)\.$/.exec(before)?.[0];
  const isWhole = /^[\w$]+[ \t]*(?:[;,\r\n]|\/\/|$)/.test(after);
  return fromBinding && isWhole ? source.positionAt(offset - fromBinding.length) : undefined;
}

/** TypeScript's search stops where CommonJS exports or imports a reference. This is where to take it up again. */
export function commonJsOnward(source: Source, position: Position): Position | undefined {
  const { offset, before, after } = around(source, position);
  const twin = requiredTwin(source, position);
  if (twin) return twin;
  if (isRequired(source, position)) return source.positionAt(offset + (/^[\w$]+\s*:\s*/.exec(after)?.[0].length ?? 0));
  const assignedTo = /(?<=\bexports\.)[\w$]+\s*=\s*$|(?<=\.)[\w$]+\s*=\s*(?:async\s+)?function[\s*]+$/.exec(
    before,
  )?.[0];
  if (assignedTo) return source.positionAt(offset - assignedTo.length);
  const key = /(?<=[{,\s])(?:[\w$]+\s*:\s*)?$/.exec(before)?.[0];
  const isExported = key !== undefined && /^[\w$]+\s*[,}]/.test(after) && isInExportsObject(source.getText(), offset);
  return isExported ? source.positionAt(offset - key.length) : undefined;
}

function isInExportsObject(text: string, offset: number): boolean {
  const start = text.lastIndexOf('module.exports', offset);
  const head = start < 0 ? undefined : /^module\.exports\s*=\s*\{/.exec(text.slice(start, start + 40))?.[0];
  return head !== undefined && (closingOf(text, start + head.length - 1) ?? 0) > offset;
}
