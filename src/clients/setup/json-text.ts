// Adds and removes members in JSON with comments, leaving every other byte as it was.
// jsonc-parser's own `modify` reformats the neighbouring lines, and drops the comments beside what it removes.
import { createScanner, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';

export type JsonPath = readonly (string | number)[];

/** The text is not JSON, or not of the shape that its reader expects. */
export class MalformedJson extends Error {}

/** The node at `path`. Of two equal keys the last counts, as it does for the programs that read these files. */
export function nodeAt(text: string, path: JsonPath): Node | undefined {
  const errors: ParseError[] = [];
  let node = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new MalformedJson(`it does not parse (${printParseErrorCode(error.error)} on line ${line})`);
  }
  for (const [depth, step] of path.entries()) {
    const members = membersOf(node, typeof step === 'number' ? 'array' : 'object', path.slice(0, depth));
    node =
      typeof step === 'number'
        ? members[step]
        : members.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
  }
  return node;
}

/** How many items the array at `path` has; 0 if there is none. */
export function lengthAt(text: string, path: JsonPath): number {
  return membersOf(nodeAt(text, path), 'array', path).length;
}

function membersOf(node: Node | undefined, type: 'array' | 'object', path: JsonPath): Node[] {
  if (node && node.type !== type) {
    throw new MalformedJson(`${path.length > 0 ? `"${path.join('.')}"` : 'its content'} is not an ${type}`);
  }
  return node?.children ?? [];
}

/** Puts `value` at `path`, making the containers above it. An index past an array's end appends. */
export function withValue(text: string, path: JsonPath, value: unknown): string {
  const existing = nodeAt(text, path);
  if (existing) return splice(text, existing.offset, endOf(existing), render(text, value, indentAt(text, existing)));
  const step = path.at(-1) ?? '';
  const container = nodeAt(text, path.slice(0, -1));
  if (!container) return withValue(text, path.slice(0, -1), typeof step === 'number' ? [value] : { [step]: value });
  return append(text, container, typeof step === 'number' ? '' : `${JSON.stringify(step)}: `, value);
}

function append(text: string, container: Node, label: string, value: unknown): string {
  const close = endOf(container) - 1;
  const contentEnd = text.slice(0, close).trimEnd().length;
  const last = container.children?.at(-1);
  const outer = indentAt(text, container);
  const closesOnItsOwnLine = text.slice(contentEnd, close).includes('\n');
  let member = ` ${label}${JSON.stringify(value)}`;
  if (closesOnItsOwnLine || !last) {
    const indent = last ? indentAt(text, last) : outer + indentUnit(text);
    member = lineEnd(text) + indent + label + render(text, value, indent);
  }
  if (!last)
    return splice(
      text,
      contentEnd,
      closesOnItsOwnLine ? contentEnd : close,
      member + (closesOnItsOwnLine ? '' : lineEnd(text) + outer),
    );
  if (commaAfter(text, last) !== undefined) return splice(text, contentEnd, contentEnd, `${member},`);
  return splice(splice(text, contentEnd, contentEnd, member), endOf(last), endOf(last), ',');
}

/** Takes away the member at `path`, if there is one, with its comma and its line. */
export function withoutValue(text: string, path: JsonPath): string {
  const value = nodeAt(text, path);
  const member = value?.parent?.type === 'property' ? value.parent : value;
  const container = member?.parent;
  if (!member || !container?.children) return text;

  const before = text.slice(0, member.offset).trimEnd().length;
  const ownComma = commaAfter(text, member);
  const rest = (ownComma === undefined ? text : splice(text, ownComma, ownComma + 1, '')).slice(endOf(member));
  // Joining what follows to the line before could put it inside a line comment.
  const keepsLineBreak = text.slice(before, member.offset).includes('\n') && !/^[ \t]*\r?\n/.test(rest);
  const result = text.slice(0, keepsLineBreak ? member.offset : before) + rest;

  const previous = container.children[container.children.indexOf(member) - 1];
  const previousComma = previous && ownComma === undefined ? commaAfter(text, previous) : undefined;
  if (previousComma !== undefined) return splice(result, previousComma, previousComma + 1, '');
  const inside = container.offset + 1;
  return result.slice(0, inside) + result.slice(inside).replace(/^\s+(?=[\]}])/, '');
}

/** Takes away the array or object at `path` if it holds nothing, not even a comment. */
export function withoutEmpty(text: string, path: JsonPath): string {
  const node = nodeAt(text, path);
  return node && /^[[{]\s*[\]}]$/.test(text.slice(node.offset, endOf(node))) ? withoutValue(text, path) : text;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEnd(text) + indent);
}

function indentAt(text: string, node: Node): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', node.offset) + 1, node.offset))?.[0] ?? '';
}

const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const lineEnd = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, start: number, end: number, insert: string): string =>
  text.slice(0, start) + insert + text.slice(end);
