import path from 'node:path';
import { SymbolKind, type Position } from 'vscode-languageserver-protocol';
import { Unavailable, type Report } from '../platform/report';
import { readIfAllowed } from '../servers/access';
import { comparePositions, contains } from '../servers/outline';
import { hierarchyItems, type HierarchyItem } from '../servers/replies';
import type { Scope } from '../servers/scope';
import type { Source } from '../workspace/texts';
import { around, wordAt } from '../workspace/words';
import { declarationAt, outlineIfOffered } from './candidates';
import { reach } from './coverage';
import { itemsAt, nodeOf, treeReport, type Node } from './hierarchy';
import { definitionsOf, inOrder, requireSupport, type Place } from './places';
import { referencesTo, requireSymbol } from './references';
import { sourceText, type Page } from './rows';
import { targetAt, type Target } from './target';
import { grow } from './trees';

export type Direction = 'supertypes' | 'subtypes';

const PREPARE = 'textDocument/prepareTypeHierarchy';
const TYPES: number[] = [SymbolKind.Class, SymbolKind.Interface];
/** Their servers have no type hierarchy, but a type's header names all its bases. */
const DERIVABLE = /^((type|java)script(react)?|python)$/;
const ASSIGNED_CLASS = /([\w$]+)\s*(?::[^=;\n]*)?=\s*(class\b[^{;]*)$/;
const HEADER_TOKEN = /\/\/.*|#.*|\/\*[^]*?\*\/|=>|[\p{L}_$][\p{L}\p{N}_$]*|\S/gu;

export async function typeHierarchy(
  scope: Scope,
  target: Target,
  page: Page,
  depth: number,
  direction: Direction,
): Promise<Report> {
  const { server } = target.session;
  const isDerived = !server.supports(PREPARE) && DERIVABLE.test(server.entry.languageOf(target.file) ?? '');
  if (!isDerived) requireSupport(target.session, PREPARE, direction, 'Try goToImplementation.');
  const items = isDerived ? [] : await itemsAt(target, PREPARE);
  const isType = (isDerived ? await typesAt(scope, target) : items).length > 0;
  const itemsOf = (place: Place): Promise<HierarchyItem[]> =>
    place === target ? Promise.resolve(items) : itemsAt(place, PREPARE);
  if (!isType) {
    await requireSymbol(scope, target);
    throw new Unavailable(
      `${target.name} is not a class or an interface. Try goToTypeDefinition, or goToImplementation.`,
    );
  }
  const derived = direction === 'supertypes' ? basesOf : heirsOf;
  const branches = await grow<Node>(scope, target, depth, async (node) => {
    const nodes = await (isDerived ? derived(scope, node) : reported(scope, node, direction, itemsOf));
    return inOrder(nodes.filter((each) => !isStubOfAnother(each, nodes))).map((each) => ({ ...each, node: each }));
  });
  return treeReport(branches, page, [direction.slice(0, -1), `of ${target.name}`], (branch) =>
    sourceText(scope, branch),
  );
}

/** pyright defines a class in its stub and in its source. */
function isStubOfAnother({ file, word }: Node, nodes: Node[]): boolean {
  const source = file.endsWith('.pyi') && path.basename(file).slice(0, -1);
  return nodes.some((other) => other.word === word && path.basename(other.file) === source);
}

async function reported(
  scope: Scope,
  node: Node,
  direction: Direction,
  itemsOf: (place: Place) => Promise<HierarchyItem[]>,
): Promise<Node[]> {
  const { anchors } = direction === 'subtypes' ? await reach(scope, node, node.word) : { anchors: [node] };
  const nodes: Node[] = [];
  for (const anchor of anchors) {
    for (const item of await itemsOf(anchor)) {
      const related = await anchor.session.request(`typeHierarchy/${direction}`, { item }, hierarchyItems);
      nodes.push(...related.map((each) => nodeOf(scope, anchor.session, each)));
    }
  }
  return nodes;
}

async function typesAt(scope: Scope, place: Place): Promise<Place[]> {
  const declarations = await Promise.all((await definitionsOf(scope, place)).map((each) => declarationAt(scope, each)));
  return declarations.filter(({ symbol }) => symbol && TYPES.includes(symbol.kind));
}

export async function basesOf(scope: Scope, node: Node): Promise<Node[]> {
  const bases: Node[] = [];
  for (const type of await typesAt(scope, node)) {
    const source = readIfAllowed(scope, type.file);
    if (!source) continue;
    for (const position of basePositions(source, type)) {
      const mention = { ...type, position };
      const types = await typesAt(scope, mention);
      // A base that is no class, such as a mixin, is shown where it is named.
      bases.push(
        ...(types.length > 0 ? types : [mention]).map((each) => ({ ...each, word: wordAt(source, position) })),
      );
    }
  }
  return bases;
}

export async function heirsOf(scope: Scope, node: Node): Promise<Node[]> {
  const references = await referencesTo(scope, targetAt(node));
  const heirs = references.map(async (reference) => {
    const source = readIfAllowed(scope, reference.file);
    const outline = await outlineIfOffered(scope, reference.session, reference.file);
    const holder = outline.findLast(({ kind, range }) => TYPES.includes(kind) && contains(range, reference.position));
    if (!source) return [];
    const isBaseIn = (position: Position): boolean =>
      basePositions(source, { ...reference, position }).some(
        (base) => comparePositions(base, reference.position) === 0,
      );
    if (holder && isBaseIn(holder.position))
      return [{ ...reference, position: holder.position, word: holder.path.at(-1) ?? '' }];
    // The outline lists `const Heir = class extends Base {}` as a variable.
    const { offset, before } = around(source, reference.position);
    const [all = '', word = '', header = ''] = ASSIGNED_CLASS.exec(before) ?? [];
    const isAssigned = word !== '' && isBaseIn(source.positionAt(offset - header.length));
    return isAssigned ? [{ ...reference, position: source.positionAt(offset - all.length), word }] : [];
  });
  return (await Promise.all(heirs)).flat();
}

/** Where the header of the type named at a place names its bases: not their type arguments, nor `metaclass=…`. */
function basePositions(source: Source, { session, file, position }: Place): Position[] {
  const isPython = session.server.entry.languageOf(file) === 'python';
  const start = source.offsetAt(position);
  const tokens = [
    ...source
      .getText()
      .slice(start, start + 5000)
      .matchAll(HEADER_TOKEN),
  ].filter(([token]) => !/^(#|\/[/*])/.test(token));
  const bases: Position[] = [];
  let depth = 0;
  let isInList = false;
  for (const [at, { 0: token, index }] of tokens.entries()) {
    const [before, after] = [tokens[at - 1]?.[0], tokens[at + 1]?.[0]];
    if (depth === 0 && (isPython ? /^:$/ : /^[{=;]$/).test(token)) break;
    if (depth === 0 && (isPython ? token === '(' : token === 'extends' || token === 'implements')) isInList = true;
    if (/^[<([{]$/.test(token)) depth++;
    else if (/^[>)\]}]$/.test(token)) depth--;
    else if (
      isInList &&
      depth === Number(isPython) &&
      /^[\p{L}_$]/u.test(token) &&
      !/^(extends|implements)$/.test(token)
    ) {
      if (after !== '.' && after !== '=' && before !== '=') bases.push(source.positionAt(start + index));
    }
  }
  return bases;
}
