// Small changes to JSON with comments that leave every other byte alone. jsonc-parser's `modify` drops comments.
import { createScanner, type Edit, type Node } from 'jsonc-parser';

export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

/** The indentation before `offset`, if nothing else stands before it on its line. */
export function indentAt(text: string, offset: number): string | undefined {
  return /(?:^|[\r\n])([ \t]*)$/.exec(text.slice(Math.max(0, offset - 200), offset))?.[1];
}

export function replace({ offset, length }: { offset: number; length: number }, content: string): Edit {
  return { offset, length, content };
}

export function insert(offset: number, content: string): Edit {
  return { offset, length: 0, content };
}

/** Where the comma after an item or a property is, if it has one. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Adds an item or a property after `sibling`, on a line of its own if that has one. */
export function insertAfter(text: string, sibling: Node, content: string): Edit[] {
  const end = sibling.offset + sibling.length;
  const indent = indentAt(text, sibling.offset);
  if (indent === undefined) return [insert(end, `, ${content}`)];
  const comma = commaAfter(text, sibling);
  const from = comma === undefined ? end : comma + 1;
  // A comment at the end of the line stays with what it describes.
  const comment = /^[ \t]*\/\/[^\r\n]*/.exec(text.slice(from))?.[0] ?? '';
  const line = `${comment}${lineEndOf(text)}${indent}${content}`;
  return [replace({ offset: from, length: comment.length }, comma === undefined ? `,${line}` : `${line},`)];
}

/** Adds an item to an array, or a property to an object, at the end. */
export function append(text: string, container: Node, content: string): Edit[] {
  const last = container.children?.at(-1);
  if (last) return insertAfter(text, last, content);
  return [insert(container.offset + 1, container.type === 'object' ? ` ${content} ` : content)];
}

/** Removes an item or a property with its comma, and its line if nothing else is on it. */
export function remove(text: string, node: Node): Edit[] {
  const comma = commaAfter(text, node);
  const previous = node.parent?.children?.findLast(({ offset }) => offset < node.offset);
  const separator = comma ?? (previous && commaAfter(text, previous));
  const adjacent = comma === node.offset + node.length;
  const end = node.offset + node.length + (adjacent ? 1 : 0);
  const indent = indentAt(text, node.offset);
  const rest = /^[ \t]*(\r\n?|\n)?/.exec(text.slice(end));
  const isLastOnSharedLine = indent === undefined && previous && comma === undefined;
  const lead = isLastOnSharedLine ? Number(text[node.offset - 1] === ' ') : rest?.[1] ? (indent?.length ?? 0) : 0;
  const start = node.offset - lead;
  const trailing = indent === undefined && (rest?.[1] || isLastOnSharedLine) ? 0 : (rest?.[0].length ?? 0);
  const edits = [replace({ offset: start, length: end + trailing - start }, '')];
  return separator === undefined || adjacent ? edits : [...edits, replace({ offset: separator, length: 1 }, '')];
}
