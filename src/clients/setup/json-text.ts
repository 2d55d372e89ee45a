// Reads and changes JSON with comments by path, leaving every other byte as it was.
import { applyEdits, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { append, indentAt, lineEndOf, remove, replace } from '../../platform/json-edits';

export type JsonPath = readonly (string | number)[];

/** The node at `path`. Of two equal keys the last counts, as it does for the programs that read these files. */
export function nodeAt(text: string, path: JsonPath): Node | undefined {
  const errors: ParseError[] = [];
  let node = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new Error(`it does not parse (${printParseErrorCode(error.error)} on line ${line})`);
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
    throw new Error(`${path.length > 0 ? `"${path.join('.')}"` : 'its content'} is not an ${type}`);
  }
  return node?.children ?? [];
}

/** Puts `value` at `path`, making the containers above it. An index past an array's end appends. */
export function withValue(text: string, path: JsonPath, value: unknown): string {
  const existing = nodeAt(text, path);
  if (existing) return applyEdits(text, [replace(existing, render(text, value, existing))]);
  const step = path.at(-1) ?? '';
  const container = nodeAt(text, path.slice(0, -1));
  if (!container || isBlank(text, container)) {
    return withValue(text, path.slice(0, -1), typeof step === 'number' ? [value] : { [step]: value });
  }
  const label = typeof step === 'number' ? '' : `${JSON.stringify(step)}: `;
  return applyEdits(text, append(text, container, label + render(text, value, container.children?.at(-1))));
}

/** Takes away the member at `path`, if there is one, with its comma and its line. */
export function withoutValue(text: string, path: JsonPath): string {
  const value = nodeAt(text, path);
  return value ? applyEdits(text, remove(text, memberOf(value))) : text;
}

/** Takes away the array or object at `path` if it holds nothing, not even a comment. */
export function withoutEmpty(text: string, path: JsonPath): string {
  const node = nodeAt(text, path);
  return node && isBlank(text, node) ? withoutValue(text, path) : text;
}

function isBlank(text: string, { offset, length }: Node): boolean {
  return /^[[{]\s*[\]}]$/.test(text.slice(offset, offset + length));
}

const memberOf = (value: Node): Node => (value.parent?.type === 'property' ? value.parent : value);

/** Indented like `beside` if that has a line of its own, else on one line. */
function render(text: string, value: unknown, beside: Node | undefined): string {
  const indent = beside && indentAt(text, memberOf(beside).offset);
  if (indent === undefined) return JSON.stringify(value);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  return JSON.stringify(value, null, unit).replaceAll('\n', lineEndOf(text) + indent);
}
