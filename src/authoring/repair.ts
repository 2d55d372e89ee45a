// The parts that quick fixes are made of.
import { createScanner, type Edit, type Node } from 'jsonc-parser';
import { lineEndOf, replace } from '../platform/json-edits';

export interface Repair {
  title: string;
  edits: Edit[];
  /** It is surely what was meant, so it may also be made along with another fix. */
  certain: boolean;
}

export const certain = (title: string, ...edits: Edit[]): Repair => ({ title, edits, certain: true });
export const possible = (title: string, ...edits: Edit[]): Repair => ({ title, edits, certain: false });

/** JSON on one line, spaced as a person writes it. */
export function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  return `{ ${Object.entries(value)
    .map(([key, item]) => `${inline(key)}: ${inline(item)}`)
    .join(', ')} }`;
}

/** Puts `content` in place of a node. Comments that were inside it move in front. */
export function rewrite(text: string, node: Node, content: string): Edit {
  const source = sourceOf(text, node);
  const scanner = createScanner(source);
  let comments = '';
  while (scanner.getPosition() < source.length) {
    scanner.scan();
    const token = source.slice(scanner.getTokenOffset(), scanner.getPosition());
    if (token.startsWith('/*')) comments += `${token} `;
    if (token.startsWith('//')) comments += token + lineEndOf(text);
  }
  return replace(node, comments + content);
}

export function sourceOf(text: string, { offset, length }: Node): string {
  return text.slice(offset, offset + length);
}
