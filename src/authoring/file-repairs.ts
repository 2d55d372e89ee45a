// Quick fixes for servers that are written outside `lspServers`, as other tools' files have them.
import path from 'node:path';
import type { Node } from 'jsonc-parser';
import { readDeclaration } from '../config/declaration';
import { append, indentAt, insert, lineEndOf, remove, replace } from '../platform/json-edits';
import type { LspFile } from '../config/file';
import { optionsSchema } from '../config/schema';
import { effectiveProperties, type Property, quote } from '../config/syntax';
import { certain, inline, type Repair, sourceOf } from './repair';

/** An object with a key of an entry's, under any spelling that we know. */
function looksLikeEntry(property: Property): boolean {
  const { properties, adjusts } = readDeclaration(property, false);
  return [...properties.values()].some(({ name }) => name !== 'description') || !adjusts;
}

function hasOwnCommand(node: Node): boolean {
  return effectiveProperties(node).some(({ name, value }) => name === 'command' && value.type !== 'object');
}

export function repairsOfMissingServers({ text, root }: LspFile): Repair[] {
  const end = lineEndOf(text);
  if (!root) {
    const skeleton = `{${end}  "lspServers": {}${end}}${end}`;
    return [certain('Add "lspServers"', insert(text.length, /[^\r\n]$/.test(text) ? end + skeleton : skeleton))];
  }
  if (root.type !== 'object') return [];
  const top = effectiveProperties(root);
  if (top.length === 0) return [certain('Add "lspServers"', ...append(text, root, '"lspServers": {}'))];
  if (hasOwnCommand(root)) return [wrap(text, top, ['lspServers', nameFor(root)])];

  const wrapper = top.find(
    (property) =>
      /^(lsp[-_]?servers?|language[-_]?servers?|servers?|languages|lsp)$/i.test(property.name) &&
      ['object', 'array'].includes(property.value.type) &&
      !hasOwnCommand(property.value),
  );
  if (wrapper) {
    return [certain(`Change ${quote(wrapper.name)} to "lspServers"`, replace(wrapper.key, '"lspServers"'))];
  }
  const entries = top.filter(looksLikeEntry);
  return entries.length > 0 ? [wrap(text, entries, ['lspServers'])] : [];
}

/** `"lspServers": [{ "name": "zls", … }]` becomes a map. */
export function repairsOfServerList({ text }: LspFile, list: Node): Repair[] {
  const items = list.children ?? [];
  if (list.type !== 'array' || items.some(({ type }) => type !== 'object')) return [];
  const names = items.map(nameFor);
  const edits = items.flatMap((item, index) => {
    const unique = names.indexOf(names[index] ?? '') === index ? names[index] : `${names[index]}-${index + 1}`;
    const name = effectiveProperties(item).find((property) => property.name === 'name')?.key.parent;
    return [insert(item.offset, `${inline(unique)}: `), ...(name ? remove(text, name) : [])];
  });
  const brackets = [
    replace({ offset: list.offset, length: 1 }, '{'),
    replace({ offset: list.offset + list.length - 1, length: 1 }, '}'),
  ];
  return [certain('Turn the list into a map of names', ...brackets, ...edits)];
}

/** For an unknown key at the top: a server beside `lspServers`, or an option beside `options`. */
export function repairsOfMisplacedKey(file: LspFile, key: Node): Repair[] {
  const { text, root } = file;
  const top = effectiveProperties(root);
  const stray = top.find((property) => property.key === key);
  if (!stray || !key.parent) return [];
  const isOption = file.layer === 'user' && Object.hasOwn(optionsSchema.shape, stray.name);
  if (!isOption && !looksLikeEntry(stray)) return [];
  const home = isOption ? 'options' : 'lspServers';
  const container = top.find(({ name }) => name === home)?.value;
  if (!container) return [wrap(text, [stray], [home])];
  if (container.type !== 'object' || effectiveProperties(container).some(({ name }) => name === stray.name)) return [];
  const moved = sourceOf(text, key.parent).replace(/\n/g, `\n${indentAt(text, key.offset) ?? ''}`);
  return [certain(`Move into "${home}"`, ...remove(text, key.parent), ...append(text, container, moved))];
}

function nameFor(entry: Node): string {
  const [name] = ['name', 'language', 'command'].flatMap((key) => {
    const value = effectiveProperties(entry).find((property) => property.name === key)?.value;
    const word: unknown = (value?.children?.[0] ?? value)?.value;
    return typeof word === 'string' ? path.basename(word).split(' ') : [];
  });
  return name?.replace(/[^\w-]+/g, '-') || 'server';
}

/** Nests everything from the first of the properties to the last under `keys`. */
function wrap(text: string, properties: Property[], keys: string[]): Repair {
  const offset = properties[0]?.key.offset ?? 0;
  const last = properties.at(-1)?.value ?? { offset, length: 0 };
  const length = last.offset + last.length - offset;
  const indent = indentAt(text, offset);
  const line = lineEndOf(text) + (indent ?? '');
  const step = indent || '  ';
  const wrapped = keys.reduceRight(
    (inner, key) =>
      indent === undefined
        ? `"${key}": { ${inner} }`
        : `"${key}": {${line}${step}${inner.replace(/\n(?=[^\r\n])/g, `\n${step}`)}${line}}`,
    text.slice(offset, offset + length),
  );
  return certain(`Wrap in "${keys[0]}"`, replace({ offset, length }, wrapped));
}
