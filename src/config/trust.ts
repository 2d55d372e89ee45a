// `options.trustedWorkspaces`.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { applyEdits, type Edit, type Node } from 'jsonc-parser';
import { canonical, isInside } from '../platform/paths';
import { replaceFile } from '../platform/replace-file';
import { Unavailable } from '../platform/report';
import { append, insert, lineEndOf, remove } from '../platform/json-edits';
import { expandHome, parseFile, placeOf, userFile } from './file';
import { optionsSchema } from './schema';
import { effectiveProperties } from './syntax';
import type { Options } from './types';

const BOM = '\uFEFF';

/** A relative entry names no folder. */
function folderOf(written: string, home: string): string | undefined {
  const expanded = expandHome(written, home);
  return path.isAbsolute(expanded) ? canonical(path.resolve(expanded)) : undefined;
}

export function isListedAsTrusted(folder: string, options: Options, home: string): boolean {
  const real = canonical(folder);
  return options.trustedWorkspaces.some((written) => {
    const listed = folderOf(written, home);
    return listed !== undefined && isInside(listed, real);
  });
}

/** Adds or removes exactly this folder: a listed folder above it goes on trusting it. */
export function setListedTrust(home: string, folder: string, trusted: boolean): void {
  const file = canonical(userFile(home).path);
  const exists = existsSync(file);
  const before = exists ? readFileSync(file, 'utf8') : '';
  const bom = before.startsWith(BOM) ? BOM : '';
  let text = before.slice(bom.length);
  for (let edits; (edits = nextChange(text, home, canonical(folder), trusted));) text = applyEdits(text, edits);
  if (bom + text === before) return;

  if (exists && !Buffer.from(before).equals(readFileSync(file))) {
    throw new Unavailable(`${file} is not valid UTF-8, so it was left alone. Save it as UTF-8, then try again.`);
  }
  replaceFile(file, bom + text);
}

/** One step towards the wanted state, or nothing once it is reached. */
function nextChange(text: string, home: string, folder: string, trusted: boolean): Edit[] | undefined {
  const file = parseFile(userFile(home), text);
  const refuse = (offset: number, cause: string): never => {
    throw new Unavailable(`${placeOf(file, offset)}: ${cause}. The file was left alone: correct it, then try again.`);
  };
  const child = (node: Node | undefined, key: string): Node | undefined =>
    effectiveProperties(node).find(({ name }) => name === key)?.value;

  const { root, ignored } = file;
  const blank = !root || (root.type === 'object' && effectiveProperties(root).length === 0);
  if (ignored && !(ignored.kind === 'noServers' && blank)) refuse(ignored.span.offset, ignored.cause);
  const options = child(root, 'options');
  if (options && options.type !== 'object') refuse(options.offset, '"options" must be an object');
  const list = child(options, 'trustedWorkspaces');
  const items = list?.children?.map(({ value }): unknown => value);
  if (list && (list.type !== 'array' || !optionsSchema.shape.trustedWorkspaces.safeParse(items).success)) {
    refuse(list.offset, '"trustedWorkspaces" must be an array of folders');
  }

  const listed = list?.children?.find(({ value }) => folderOf(String(value), home) === folder);
  if (!trusted) return listed && remove(text, listed);
  if (listed) return undefined;
  if (list) return append(text, list, JSON.stringify(folder));
  if (options) return append(text, options, '"trustedWorkspaces": []');
  if (root) return append(text, root, '"options": {}');
  const skeleton = ['{', '  "lspServers": {},', '  "options": {', '    "trustedWorkspaces": []', '  }', '}', ''];
  return [insert(text.length, (/[^\r\n]$/.test(text) ? ['', ...skeleton] : skeleton).join(lineEndOf(text)))];
}
