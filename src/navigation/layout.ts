// Which declaration holds a position, read from indentation. It spares a request for each file of an answer, so it
// speaks only where the layout leaves no doubt, and the server's outline decides the rest.
import type { Position } from 'vscode-languageserver-protocol';
import type { Source } from '../workspace/texts';
import { lineText } from '../workspace/words';
import { hasEnded } from './brackets';
import { isGo, isPython, isScript } from './languages';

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
  `^${MODIFIERS}(?:(?:class|interface) (?!extends|implements)([\\w$]+)|type (\\w+)(?:\\[.*\\])? (?:struct|interface) \\{$)`,
);
const MEMBER = new RegExp(`^(${MODIFIERS}(?:def |[gs]et )?)([\\w$]+)[?!]?(?:[(<:]| =)`);
const GO_MEMBER = /^()(\w+)(?:\(|\s+[^\s/`|])/;
const NAMESPACE = new RegExp(`^${MODIFIERS}namespace ([\\w$]+) \\{$`);
const OBJECT_METHOD =
  /^(?!(?:if|for|while|switch|catch|function|async)[(<])(?:async |[gs]et |\*)?([\w$]+)(?:<.*>)?\([^()'"`]*\)(?:: [^=]+)? \{$/;
/** Another statement may have begun. */
const SECOND = /[;}]/;
const IMPORT_LIST = /^(from \S+ import \(|import (type )?\{)$/;
/** Its brace opens the body, and not an argument of its base. */
const OPENS_BODY = /([^<(,=&| ] ?\{|:)$/;
const DOC_LINK = /^\s*(\/\*)?\*(?:[^*]|\*(?!\/))*\{@link\w* [^}]*$/;
/** In a script `#` and `*` also begin a method's name. */
const COMMENT = /^($|\/[/*]|\*(\s|\/|$))/;
const QUOTES = /`|"""|'''/g;
/** It closes what an earlier line opened, and opens more. */
const CONTINUATION = /^(?![)>\]}]+,)[)>\]}][^;]*(?:[{([<:=]|=>)$/;

/** The offsets of the quotes that can span lines. */
const quotes = new WeakMap<Source, number[][]>();

interface Header {
  line: number;
  text: string;
  /** What precedes the position, if it is on this line. */
  lead?: string;
}

/** The holder's qualified name; null if nothing holds the position; undefined if the layout does not tell. */
export function holderByLayout(file: string, source: Source, position: Position): string | null | undefined {
  const own = lineText(source, position.line);
  if (!LANGUAGES.test(file) || own.length > MAX_LINE) return undefined;
  const before = own.slice(0, position.character);
  if (DOC_LINK.test(before)) return holderOfComment(file, source, position.line);
  if (mayBeQuoted(source, position)) return undefined;
  if (OUTSIDE.test(before)) return null;
  const isContinued = /^\s*[)>\]}]/.test(own);
  const above = headersAbove(file, source, position.line, own.search(/\S/) + Number(isContinued));
  if (!above || (isContinued && before.includes(';'))) return undefined;
  const last = isContinued ? [] : [{ line: position.line, text: own.trim(), lead: before.trimStart() }];
  const headers = [...above, ...last];
  const since = ({ line }: Header): string => source.getText({ start: { line, character: 0 }, end: position });
  if (!headers[0] || mayBeQuoted(source, { line: headers[0].line, character: 0 })) return undefined;
  const code = since(headers[0]);
  if (code.split('/*').length !== code.split('*/').length) return undefined;
  // A variable or a member may be the first of a list.
  const listed = isScript(file) ? headers.filter((header, index) => mayHaveSibling(header, headers[index - 1])) : [];
  const names = listed.some((header) => hasEnded(since(header))) ? undefined : namesIn(file, headers);
  return names && names.slice(-2).join('.');
}

function mayHaveSibling({ text }: Header, outer: Header | undefined): boolean {
  if (!outer || NAMESPACE.test(outer.text)) return VALUE.test(text);
  return OBJECT_METHOD.test(text) || ((TYPE.test(outer.text) || outer.text.endsWith('= {')) && MEMBER.test(text));
}

/** The names of the declarations that the headers open, outermost first. */
function namesIn(file: string, [outer, ...inner]: Header[]): string[] | null | undefined {
  if (!outer || SECOND.test(outer.lead ?? '')) return undefined;
  const { text, lead } = outer;
  if (IMPORT_LIST.test(text) && inner.length === 1) return null;
  const space = NAMESPACE.exec(text)?.[1];
  if (space !== undefined) {
    const names = OUTSIDE.test(inner[0]?.lead ?? '') ? null : namesIn(file, inner);
    return names && [space, ...names];
  }
  const type = TYPE.exec(text)?.slice(1).join('');
  if (type !== undefined) {
    if (!inner[0]) return lead?.includes('{') ? undefined : [type];
    if (!OPENS_BODY.test(text)) return /\binterface /.test(text) ? [type] : undefined;
    const member = memberIn(file, inner[0]);
    return member && withNested(file, [type, ...member], inner.slice(1));
  }
  const callable = FUNCTION.exec(text)?.slice(1).filter(Boolean);
  if (callable) return withNested(file, callable, inner);
  if (isPython(file)) return /^\w+ = /.test(text) ? null : undefined;
  return valueIn(file, text, inner);
}

/** Adds the functions that are declared further in. */
function withNested(file: string, names: string[], inner: Header[]): string[] | undefined {
  for (const { text, lead } of inner) {
    if (/\bclass /.test(text)) return undefined;
    const name = (FUNCTION.exec(text) ?? (isScript(file) ? OBJECT_METHOD.exec(text) : null))?.at(-1);
    if (name === undefined) continue;
    if (SECOND.test(lead ?? '')) return undefined;
    names.push(name);
  }
  return names;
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

/** No name for what the type holds directly; null for a member's own name. */
function memberIn(file: string, { text, lead }: Header): string[] | null | undefined {
  // A comment, a call signature, a computed name.
  if (isScript(file) && /^(\/\*\*|(readonly )?[(<[])/.test(text)) return [];
  const [, modifiers = '', name] = (isGo(file) ? GO_MEMBER : MEMBER).exec(text) ?? [];
  if (name === undefined || SECOND.test(lead ?? '')) return undefined;
  if (lead === modifiers) return null;
  if (isPython(file) && !modifiers.includes('def ')) return /^\w+ ?[:=]/.test(text) ? [] : undefined;
  return [name];
}

/** A variable or a type alias. An object's members have names of their own. */
function valueIn(file: string, header: string, [first, ...inner]: Header[]): string[] | null | undefined {
  const name = VALUE.exec(header)?.[1];
  if (name === undefined || !first) return name === undefined ? undefined : [name];
  if (!isScript(file) || !/= \{$/.test(header) || /\btype /.test(header))
    return withNested(file, [name], [first, ...inner]);
  const member = memberIn(file, first);
  return member && withNested(file, [name, ...member], inner);
}

/** The nearest line above at each smaller indentation, outermost first, if they reach the margin. */
function headersAbove(file: string, source: Source, from: number, indentation: number): Header[] | undefined {
  const headers: Header[] = [];
  let limit = indentation;
  for (let line = from - 1; limit > 0 && line >= Math.max(0, from - MAX_LINES_UP); line--) {
    const whole = lineText(source, line);
    const indent = whole.search(/\S/);
    const text = whole.trim();
    if (indent >= limit || COMMENT.test(text) || (text.startsWith('#') && !isScript(file))) continue;
    if (text.length > MAX_LINE) return undefined;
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

/** Whether a string that spans lines may hold the position. With a stray quote in the file, any may. */
function mayBeQuoted(source: Source, position: Position): boolean {
  if (!quotes.has(source)) {
    const kinds = Map.groupBy(source.getText().matchAll(QUOTES), ([quote]) => quote);
    quotes.set(
      source,
      [...kinds.values()].map((marks) => marks.map(({ index }) => index)),
    );
  }
  const offset = source.offsetAt(position);
  return (quotes.get(source) ?? []).some(
    (marks) => marks.length % 2 === 1 || marks.findLastIndex((mark) => mark < offset) % 2 === 0,
  );
}
