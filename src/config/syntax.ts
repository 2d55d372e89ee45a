// JSON with comments, as a tree that keeps the written order and the place of everything.
import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { SILENT_KEYS } from './schema';

export const MAX_BYTES = 256 * 1024;
const MAX_DEPTH = 64;

export interface Span {
  offset: number;
  length: number;
}

export type ProblemKind =
  | 'unreadable'
  | 'syntax'
  | 'noServers'
  | 'tooMany'
  | 'duplicateKey'
  | 'unknownKey'
  | 'ignoredKey'
  | 'badName'
  | 'badValue'
  | 'missingKey'
  | 'nothingToAdjust'
  | 'unsetVariable';

export interface Problem {
  kind: ProblemKind;
  /** An error rejects the entry or the file. */
  severity: 'error' | 'warning';
  /** The cause, as a clause with no full stop. */
  cause: string;
  span: Span;
  /** The key or value at fault. */
  node?: Node;
  /** The key that was probably meant, or that is missing. */
  key?: string;
}

export function problemAt(
  node: Node,
  severity: Problem['severity'],
  kind: ProblemKind,
  cause: string,
  key?: string,
): Problem {
  return { kind, severity, cause, span: { offset: node.offset, length: node.length }, node, key };
}

export interface Property {
  name: string;
  key: Node;
  value: Node;
}

/** Every property of an object, in written order. Any other node has none. */
function propertiesOf(node: Node | undefined): Property[] {
  return (node?.type === 'object' ? (node.children ?? []) : []).flatMap(({ children: [key, value] = [] }) =>
    key && value ? [{ name: String(key.value), key, value }] : [],
  );
}

/** The properties that count: no comment keys, and of a repeated key the last, as in any JSON reader. */
export function effectiveProperties(node: Node | undefined): Property[] {
  const all = propertiesOf(node);
  const last = new Map(all.map((property) => [property.name, property]));
  return all.filter((property) => last.get(property.name) === property && !SILENT_KEYS.has(property.name));
}

export function duplicatesIn(node: Node | undefined): Problem[] {
  const effective = new Set(effectiveProperties(node).map(({ key }) => key));
  return propertiesOf(node)
    .filter(({ name, key }) => !effective.has(key) && !SILENT_KEYS.has(name))
    .map(({ name, key }) =>
      problemAt(key, 'warning', 'duplicateKey', `${quote(name)} is written again below, so this one is ignored`),
    );
}

/** A user's word inside a message: on one line, and short. */
export function quote(word: string): string {
  return JSON.stringify(word.length > 80 ? `${word.slice(0, 80)}…` : word);
}

/** 1-based. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

const SYNTAX_ERRORS: Record<string, string> = {
  InvalidSymbol: 'this is not JSON (keys and strings take straight double quotes)',
  InvalidNumberFormat: 'a number is malformed',
  PropertyNameExpected: 'a key in double quotes was expected',
  ValueExpected: 'a value was expected',
  ColonExpected: 'a colon was expected',
  CommaExpected: 'a comma was expected',
  CloseBraceExpected: 'a closing } was expected',
  CloseBracketExpected: 'a closing ] was expected',
  EndOfFileExpected: 'there is more text after the closing }',
  UnexpectedEndOfComment: 'a comment is not closed',
  UnexpectedEndOfString: 'a string is not closed',
  UnexpectedEndOfNumber: 'a number is cut short',
  InvalidUnicode: 'a \\u escape is malformed (write a backslash as \\\\)',
  InvalidEscapeCharacter: 'a string has an unknown escape (write a backslash as \\\\)',
  InvalidCharacter: 'a string holds a tab or another control character',
};

/** The tree, which an empty text lacks, or the first reason that there is none. */
export function parseSyntax(text: string): { root?: Node; problem?: Problem } {
  const refuse = (kind: ProblemKind, cause: string, offset = 0, length = 1): { problem: Problem } => ({
    problem: { kind, severity: 'error', cause, span: { offset, length } },
  });
  if (Buffer.byteLength(text) > MAX_BYTES) return refuse('unreadable', `it is larger than ${MAX_BYTES / 1024} KB`);
  if (text.includes('\0')) return refuse('syntax', 'it holds NUL bytes (save it as UTF-8)');
  const tooDeep = offsetPastDepth(text);
  if (tooDeep !== undefined) return refuse('unreadable', `it is nested more than ${MAX_DEPTH} levels deep`, tooDeep);

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return { root };
  const code = printParseErrorCode(first.error);
  return refuse('syntax', SYNTAX_ERRORS[code] ?? code, first.offset, first.length);
}

/** The parser recurses, so depth is measured before it runs. A bracket that closes nothing does not count. */
function offsetPastDepth(text: string): number | undefined {
  const scanner = createScanner(text, true);
  const closers: string[] = [];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const token = text[scanner.getTokenOffset()];
    if (token === '{' || token === '[') closers.push(token === '{' ? '}' : ']');
    else if (token === closers.at(-1)) closers.pop();
    if (closers.length > MAX_DEPTH) return scanner.getTokenOffset();
  }
  return undefined;
}
