// Which declaration holds a position, read from indentation. It spares a request for each file of an answer, so it
// speaks only where the layout leaves no doubt, and the server's outline decides the rest.
import type { Position } from 'vscode-languageserver-protocol';
import type { Source } from '../workspace/texts';
import { lineText } from '../workspace/words';
import { isGo, isPython } from './languages';

const LANGUAGES = /\.([cm]?[jt]sx?|pyi?|go|rs)$/;
const MAX_LINE = 300;
const MAX_LINES_UP = 1500;
const MODIFIERS =
  '(?:(?:export|default|declare|abstract|async|pub(?:\\(\\w+\\))?|unsafe|public|private|protected|static|override|readonly) )*';
const RECEIVER = '(?:\\((?:\\w+ )?\\*?(\\w+)[^)]*\\) )?';
/** What precedes an imported name, or a top-level declaration's own. */
const OUTSIDE = new RegExp(
  `^(?:(?:(?:import|from|use) |export (?:type )?[{*])[^;]*|${MODIFIERS}(?:function\\*?|class|interface|type|const|let|var|def|func|fn) |func ${RECEIVER})$`,
);
const FUNCTION = new RegExp(`^${MODIFIERS}(?:function\\*? |def |fn |func ${RECEIVER})([\\w$]+) ?[(<[]`);
const VALUE = new RegExp(`^${MODIFIERS}(?:const|let|var|type) ([\\w$]+)(?:[:<]| =)`);
const TYPE = new RegExp(
  `^${MODIFIERS}(?:(?:class|interface) (?!extends)([\\w$]+)|type (\\w+)(?:\\[.*\\])? (?:struct|interface) \\{$)`,
);
const MEMBER = new RegExp(`^(${MODIFIERS}(?:def |[gs]et )?)([\\w$]+)[?!]?(?:[(<:]| =)`);
const GO_MEMBER = /^()(\w+)(?:\(|\s+[^\s/`])/;
/** Each is listed in the outline by a name of its own. */
const NESTED = /\b(function\*? [\w$]|def |fn |class )/;
const OBJECT_METHOD = /^(?!(?:if|for|while|switch|catch|function)\b)(?:async |[gs]et |\*)?[\w$[\].]+(?:<.*>)?\(.*\{$/;
/** Another statement may have begun. */
const SECOND = /[;}]/;
const IMPORT_LIST = /^(from \S+ import \(|import (type )?\{)$/;
/** Its brace opens the body, and not an argument of its base. */
const OPENS_BODY = /([^<(,=&| ] ?\{|:)$/;
const DOC_LINK = /^\s*(\/\*)?\*(?:[^*]|\*(?!\/))*\{@link\w* [^}]*$/;
const COMMENT = /^($|\/[/*]|\*|#)/;
/** It closes what an earlier line opened, and opens more. */
const CONTINUATION = /^[)>\]}][^;]*(?:[{([<:=]|=>)$/;

interface Header {
  line: number;
  text: string;
}

/** The holder's qualified name; null if nothing holds the position; undefined if the layout does not tell. */
export function holderByLayout(file: string, source: Source, position: Position): string | null | undefined {
  const own = lineText(source, position.line);
  if (!LANGUAGES.test(file) || own.length > MAX_LINE) return undefined;
  const before = own.slice(0, position.character);
  if (OUTSIDE.test(before)) return null;
  if (DOC_LINK.test(before)) return holderOfComment(file, source, position.line);
  const indentation = own.search(/\S/);
  const isContinued = /^\s*[)>\]}]/.test(own);
  const above = headersAbove(source, position.line, indentation + Number(isContinued));
  if (!above || !isPlainCode(source, above[0]?.line ?? position.line, position)) return undefined;
  const chain = [...above.map(({ text }) => text), ...(isContinued ? [] : [own.trim()])];
  const [outer = '', ...inner] = chain;
  if (IMPORT_LIST.test(outer) && inner.length === 1) return null;
  if (indentation === 0 && SECOND.test(before.slice(Number(isContinued)))) return undefined;

  const type = TYPE.exec(outer)?.slice(1).join('');
  const nested = [...inner.slice(type ? 1 : 0), ...(isContinued ? [own] : [])];
  if (nested.some((text) => NESTED.test(text))) return undefined;
  if (type === undefined) return FUNCTION.exec(outer)?.slice(1).filter(Boolean).join('.') ?? valueIn(file, chain);
  if (inner[0] === undefined) return before.includes('{') ? undefined : type;
  if (!OPENS_BODY.test(outer)) return /\binterface /.test(outer) ? type : undefined;
  if (inner[0].startsWith('/**')) return type;
  const member = memberIn(file, inner[0], inner.length === 1 && !isContinued ? position.character - indentation : -1);
  return member && [type, ...member].join('.');
}

/** A doc comment belongs to what holds the declaration below it. */
function holderOfComment(file: string, source: Source, from: number): string | null | undefined {
  for (let line = from; line >= 0; line--) {
    const text = lineText(source, line);
    const character = text.search(/\S/);
    if (text.startsWith('/**', character))
      return character === 0 ? null : holderByLayout(file, source, { line, character });
    if (text[character] !== '*') break;
  }
  return undefined;
}

/** No name for what the type holds directly; null for a member's own name. `character` is -1 on a later line. */
function memberIn(file: string, header: string, character: number): string[] | null | undefined {
  const [, modifiers = '', name] = (isGo(file) ? GO_MEMBER : MEMBER).exec(header) ?? [];
  if (name === undefined || SECOND.test(header.slice(0, Math.max(0, character)))) return undefined;
  if (character === modifiers.length) return null;
  if (isPython(file) && !modifiers.includes('def ')) return /^\w+ ?[:=]/.test(header) ? [] : undefined;
  return [name];
}

/** The variable or type alias that the lines belong to. An object's members have names of their own. */
function valueIn(file: string, [outer = '', ...inner]: string[]): string | null | undefined {
  if (isPython(file)) return /^\w+ = /.test(outer) ? null : undefined;
  const name = VALUE.exec(outer)?.[1];
  if (/, *[\w$]+ *=(?!>)/.test(outer.replace(/\(.*\)|<.*>/g, ''))) return undefined;
  if (outer.endsWith('=> {') || inner.length === 0) return name;
  const mayHoldOthers = /(,|= ([\w$.]+\()?\{)$/.test(outer) || /^[\w$]+ = /.test(inner[0] ?? '');
  return mayHoldOthers || inner.some((text) => OBJECT_METHOD.test(text)) ? undefined : name;
}

/** The nearest line above at each smaller indentation, outermost first, if they reach the margin. */
function headersAbove(source: Source, from: number, indentation: number): Header[] | undefined {
  const headers: Header[] = [];
  let limit = indentation;
  for (let line = from - 1; limit > 0 && line >= Math.max(0, from - MAX_LINES_UP); line--) {
    const whole = lineText(source, line);
    const indent = whole.search(/\S/);
    const text = whole.trim();
    if (indent >= limit || COMMENT.test(text)) continue;
    if (CONTINUATION.test(text)) {
      limit = indent + 1;
      continue;
    }
    // A header that closes all it opens holds nothing below it.
    if (/[;}]$/.test(text)) return undefined;
    headers.unshift({ line, text });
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
