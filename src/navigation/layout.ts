// Which declaration holds a position, read from indentation. It spares a request for each file of an answer, so it
// speaks only where the layout leaves no doubt, and the server's outline decides the rest.
import type { Position } from 'vscode-languageserver-protocol';
import type { Source } from '../workspace/texts';
import { lineText } from '../workspace/words';

const LANGUAGES = /\.([cm]?[jt]sx?|pyi?|go|rs)$/;
const MAX_LINE = 300;
const MAX_LINES_UP = 1500;
const MODIFIERS =
  '(?:(?:export|default|declare|abstract|async|pub(?:\\(\\w+\\))?|unsafe|public|private|protected|static|override) )*';
/** What precedes an imported name, or a top-level declaration's own. */
const OUTSIDE = new RegExp(
  `^(?:(?:(?:import|from|use) |export (?:type )?[{*])[^;]*|${MODIFIERS}(?:function|class|interface|type|const|def|func|fn) )$`,
);
const FUNCTION = new RegExp(
  `^${MODIFIERS}(?:function\\*? |def |fn |func (?:\\((?:\\w+ )?\\*?(\\w+)[^)]*\\) )?)([\\w$]+) ?[(<[]`,
);
const CONSTANT = /^(?:export )?const ([\w$]+)(?::| =)/;
const CLASS = new RegExp(`^${MODIFIERS}class (?!extends)([\\w$]+)`);
const METHOD = new RegExp(`^${MODIFIERS}(?:def )?([\\w$]+)[(<]`);
/** Blank, a comment, or the end of a signature that began on an earlier line. */
const NO_HEADER = /^($|\/[/*]|\*|#|[)>\]][^;]*[{:]$|\}[:,)].*\{$)/;

/** The holder's qualified name; null if nothing holds the position; undefined if the layout does not tell. */
export function holderByLayout(file: string, source: Source, position: Position): string | null | undefined {
  const own = lineText(source, position.line);
  if (!LANGUAGES.test(file) || own.length > MAX_LINE) return undefined;
  if (OUTSIDE.test(own.slice(0, position.character))) return null;
  const headers = headersAbove(source, position.line, own.search(/\S/));
  const [outer, ...inner] = headers?.map(({ text }) => text) ?? [];
  if (outer === undefined || !isPlainCode(source, headers?.[0]?.line ?? 0, position)) return undefined;
  const type = CLASS.exec(outer)?.[1];
  const nested = [...inner.slice(type ? 1 : 0), own];
  if (nested.some((text) => /\b(function\*? [\w$]|def |fn |class )/.test(text))) return undefined;
  if (type) {
    const method = METHOD.exec(inner[0] ?? '')?.[1];
    return method && `${type}.${method}`;
  }
  const names = FUNCTION.exec(outer)?.slice(1) ?? (outer.includes('=>') ? CONSTANT.exec(outer)?.slice(1) : undefined);
  return names?.filter(Boolean).join('.');
}

/** The nearest line above at each smaller indentation, outermost first, if they reach the margin. */
function headersAbove(source: Source, from: number, indentation: number): { line: number; text: string }[] | undefined {
  const headers: { line: number; text: string }[] = [];
  let limit = indentation;
  for (let line = from - 1; limit > 0 && line >= Math.max(0, from - MAX_LINES_UP); line--) {
    const text = lineText(source, line);
    const indent = text.search(/\S/);
    if (indent >= limit || NO_HEADER.test(text.trim())) continue;
    // A header that closes all it opens holds nothing below it.
    if (/[;}]$/.test(text.trimEnd())) return undefined;
    headers.unshift({ line, text: text.trim() });
    limit = indent;
  }
  return limit === 0 ? headers : undefined;
}

/** Whether no string or comment that spans lines could have held the header. */
function isPlainCode(source: Source, line: number, end: Position): boolean {
  const text = source.getText({ start: { line, character: 0 }, end });
  const count = (mark: string): number => text.split(mark).length - 1;
  return ['`', '"""', "'''"].every((quote) => count(quote) % 2 === 0) && count('/*') === count('*/');
}
