// What the text around a name tells of its part in a CommonJS export or import.
import type { Position } from 'vscode-languageserver-protocol';
import type { Source } from '../workspace/texts';
import { around } from '../workspace/words';
import { closingOf } from './brackets';

/** What stands before a name that is all that its module exports. */
export const EXPORTED_WHOLE =
  /(?<=\bmodule\.)exports\s*=\s*(?:exports\s*=\s*)?(?:(?:async\s+)?function[\s*]+|class\s+)?$/;

export function mayBeCommonJs(file: string): boolean {
  return /\.c?jsx?$/i.test(file);
}

/** Whether the place is in the `module.exports` of `module.exports = …`. */
export function isWholeExport(source: Source, position: Position): boolean {
  const { before, after } = around(source, position);
  return /^module\.exports\s*=(?!=)/.test((/\bmodule\.\w*$/.exec(before)?.[0] ?? '') + after);
}

/** Whether the name is a member, or is taken from an object or a module. Another file can use an export in no other way. */
export function mayNameExport(source: Source, position: Position): boolean {
  const { before, after } = around(source, position);
  const isImported = /^[^{}();]*(\}\s*)?\bfrom\s*['"]/.test(after);
  return before.endsWith('.') || isImported || isDestructured(source, position) || isRequired(source, position);
}

/** Whether the name is bound by `const f = require(…)` or `const { f } = require(…)`: an import, not a declaration. */
export function isRequired(source: Source, position: Position): boolean {
  return /^[\w$]+(?:[^{}();=]*\})?\s*=\s*require\(/.test(around(source, position).after);
}

/** Whether the name is bound by `const { f } = require(…)`, from a file of the project. */
export function isOwnImport(source: Source, position: Position): boolean {
  return /^[^{}();=]*\}\s*=\s*require\(\s*['"]\./.test(around(source, position).after);
}

/** Whether the name is all of an argument, a property's value or what is assigned. */
export function isValue(source: Source, position: Position): boolean {
  return /^[\w$]+(\s*[,;})]|[ \t]*[\r\n])/.test(around(source, position).after);
}

/** Whether a file may export what it has imported at `binding`. It cannot if it only calls it, or reads its members. */
export function mayPassOn(source: Source, binding: Position, mentions: Position[]): boolean {
  const text = source.getText();
  const isKept = (mention: Position): boolean =>
    mention.line === binding.line && mention.character === binding.character
      ? /(\b(const|let|var)|[{,:])\s*$/.test(around(source, mention).before)
      : /^[\w$]+(\(|\.[\w$]|['"])/.test(around(source, mention).after);
  return /\bexport\b/.test(text) || (/\bexports\b/.test(text) && !mentions.every(isKept));
}

/** Whether the name stands in the pattern of `const { f } = …`. */
export function isDestructured(source: Source, position: Position): boolean {
  return /^[^{}();]*\}\s*=(?![=>])/.test(around(source, position).after);
}

/** Whether the place is a module's path that is bound to a name, or that only a part is taken from. */
export function isPassingPath(source: Source, position: Position): boolean {
  const { before, after } = around(source, position);
  if (/([=:]\s*require\(|\bfrom\s*)['"]$/.test(before)) return !/^[^'"]*['"]\)\(/.test(after);
  return /\brequire\(['"]$/.test(before) && /^[^'"]*['"]\)\./.test(after);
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

/** From the `f` of `module.exports = f` to `exports`, whose references are module paths; and from a path to its name. */
export function wholeModuleOnward(source: Source, position: Position): Position | undefined {
  const { offset, before, after } = around(source, position);
  const isWhole = /^[\w$]+[ \t]*(?:[;\r\n]|\/\/|$)/.test(after) || /(function[\s*]|class\s)\s*$/.test(before);
  const back = isWhole
    ? EXPORTED_WHOLE.exec(before)
    : /^[^'"\n]*['"](?!\)[.([])/.test(after)
      ? /(?<![\w$])[\w$]+(?:\s*[=:]\s*require\(|\s+from\s*)['"]$/.exec(before)
      : undefined;
  return back ? source.positionAt(offset - back[0].length) : undefined;
}

function isInExportsObject(text: string, offset: number): boolean {
  const heads = [...text.slice(0, offset).matchAll(/\bmodule\.exports\s*=\s*(?:Object\.(?:freeze|seal)\(\s*)?\{/g)];
  const head = heads.at(-1);
  return head !== undefined && (closingOf(text, head.index + head[0].length - 1) ?? Infinity) > offset;
}
