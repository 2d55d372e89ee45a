// One lsp.json: where the files are, and what a text declares.
import path from 'node:path';
import type { Node } from 'jsonc-parser';
import { type Declaration, readDeclaration } from './declaration';
import { checkValue, unknownKey } from './keys';
import { optionsSchema } from './schema';
import {
  duplicatesIn,
  effectiveProperties,
  lineAt,
  parseSyntax,
  type Problem,
  problemAt,
  type Property,
} from './syntax';
import type { Layer, Options } from './types';

const MAX_ENTRIES = 200;

export interface Origin {
  /** Absolute. An entry that another extension added has none. */
  path?: string;
  layer: Exclude<Layer, 'builtin'>;
  /** One of Copilot CLI's own files. */
  copilot: boolean;
}
export type FileOrigin = Required<Origin>;

export function userFile(home: string): FileOrigin {
  return { path: path.join(home, '.mework', 'lsp.json'), layer: 'user', copilot: false };
}

/** Highest first. In the home folder, `.mework/lsp.json` is the user's file and no workspace's. */
export function filesFor(folder: string, home: string): FileOrigin[] {
  const files: FileOrigin[] = [
    { path: path.join(folder, '.mework', 'lsp.json'), layer: 'workspace', copilot: false },
    { path: path.join(folder, '.github', 'lsp.json'), layer: 'workspace', copilot: true },
    userFile(home),
    { path: path.join(home, '.copilot', 'lsp-config.json'), layer: 'user', copilot: true },
  ];
  return folder === home ? files.slice(1) : files;
}

export interface LspFile extends Origin {
  /** Without a BOM. */
  text: string;
  root?: Node;
  /** Why the whole file is ignored. */
  ignored?: Problem;
  declarations: Declaration[];
  options: Options;
  /** Set when the file may exclude roots, but we cannot tell which. */
  unreadableExclusions?: Problem;
  /** Those that belong to no entry. */
  problems: Problem[];
}

export function ignoredFile(origin: Origin, text: string, ignored: Problem, root?: Node): LspFile {
  const mayExclude = ignored.kind === 'unreadable' || /excludeRoots/i.test(text.replaceAll('\0', ''));
  return {
    ...origin,
    text,
    root,
    ignored,
    declarations: [],
    options: optionsSchema.parse({}),
    unreadableExclusions: mayExclude ? ignored : undefined,
    problems: [],
  };
}

export function parseFile(origin: Origin, text: string): LspFile {
  const { root, problem } = parseSyntax(text);
  if (problem) return ignoredFile(origin, text, problem);

  const top = effectiveProperties(root);
  const [servers, options] = ['lspServers', 'options'].map((key) => top.find(({ name }) => name === key));
  if (!servers && !options) return ignoredFile(origin, text, noServers(root, top[0]), root);
  if (servers && servers.value.type !== 'object') {
    const cause = '"lspServers" must be an object that maps names to entries';
    return ignoredFile(origin, text, problemAt(servers.value, 'error', 'badValue', cause), root);
  }

  if (servers && effectiveProperties(servers.value).length > MAX_ENTRIES) {
    return ignoredFile(
      origin,
      text,
      problemAt(servers.key, 'error', 'tooMany', `it has more than ${MAX_ENTRIES} entries`),
      root,
    );
  }

  const problems = [...duplicatesIn(root), ...duplicatesIn(servers?.value)];
  const holdsOptions = origin.layer === 'user' && !origin.copilot;
  if (!origin.copilot) {
    const absent = [servers ? [] : 'lspServers', options ? [] : 'options'].flat();
    problems.push(...top.filter((key) => key !== servers && key !== options).map((key) => unknownKey(key, absent)));
  }
  if (options && !holdsOptions) {
    const cause = '"options" is read only from ~/.mework/lsp.json, and is ignored here';
    problems.push(problemAt(options.key, 'warning', 'ignoredKey', cause));
  }
  const read = readOptions(holdsOptions ? options : undefined);
  return {
    ...origin,
    text,
    root,
    declarations: effectiveProperties(servers?.value).map((entry) => readDeclaration(entry, origin.copilot)),
    options: read.options,
    unreadableExclusions: read.problems.find(({ severity }) => severity === 'error'),
    problems: [...problems, ...read.problems],
  };
}

function noServers(root: Node | undefined, first: Property | undefined): Problem {
  const cause = 'it has no "lspServers" object, which is where servers go';
  const span = first?.key ?? { offset: root?.offset ?? 0, length: root ? 1 : 0 };
  return { kind: 'noServers', severity: 'error', cause, span: { offset: span.offset, length: span.length } };
}

/** A faulty option keeps its default, except `excludeRoots`: its fault is an error, which stops every server. */
function readOptions(property: Property | undefined): { options: Options; problems: Problem[] } {
  const problems = duplicatesIn(property?.value);
  if (property && property.value.type !== 'object') {
    const severity = property.value.children?.length ? 'error' : 'warning';
    problems.push(problemAt(property.value, severity, 'badValue', '"options" must be an object'));
  }
  const known = optionsSchema.keyof().options;
  const valid: Record<string, unknown> = {};
  for (const option of effectiveProperties(property?.value)) {
    const key = known.find((name) => name === option.name);
    if (!key) {
      problems.push(unknownKey(option, known));
      continue;
    }
    const checked = checkValue(option, optionsSchema.shape[key], key === 'excludeRoots' ? 'error' : 'warning');
    problems.push(...checked.problems);
    valid[key] = checked.value;
    if (key === 'trustedWorkspaces') problems.push(...relativeFolders(option.value));
  }
  return { options: optionsSchema.parse(valid), problems };
}

function relativeFolders({ children = [] }: Node): Problem[] {
  return children
    .filter(({ value }) => typeof value === 'string' && value.trim() && !path.isAbsolute(expandHome(value, path.sep)))
    .map((node) => problemAt(node, 'warning', 'ignoredKey', 'a trusted folder must be absolute or start with ~'));
}

export function expandHome(written: string, home: string): string {
  return /^~($|[\\/])/.test(written) ? path.join(home, written.slice(1)) : written;
}

/** "path:line", for a message. */
export function placeOf(file: LspFile, offset: number): string {
  return file.path ? `${file.path}:${lineAt(file.text, offset)}` : 'another extension';
}
