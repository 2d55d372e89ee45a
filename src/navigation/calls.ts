import path from 'node:path';
import { SymbolKind } from 'vscode-languageserver-protocol';
import { plural, Unavailable, type Report } from '../platform/report';
import { readIfAllowed } from '../servers/access';
import { isCallable } from '../servers/outline';
import * as replies from '../servers/replies';
import type { Scope } from '../servers/scope';
import { around, lineText, offsetsOf, wordAt } from '../workspace/words';
import { importedAs, localInPattern } from './aliases';
import { isRequired, mayBeCommonJs } from './common-js-text';
import { argumentsAfter, callText, isIndirectCall } from './brackets';
import { outlineIfOffered } from './candidates';
import { reach } from './coverage';
import { itemsAt, nodeOf, treeReport, type Node } from './hierarchy';
import { isConstructor, isPython, isScript, isSpecialMethod } from './languages';
import { aligned, definitionsOf, inOrder, keyOf, referencesAt, requireSupport, type Place } from './places';
import { callsOfOwnClass, constructedBy, overridden } from './python';
import { noteImplicit, referencesTo, requireSymbol } from './references';
import { containerNotes, enclosing, kindName, rowOf, sourceText, totals, type Page } from './rows';
import { targetAt, type Target } from './target';
import { grow, type Branch } from './trees';
import { noteUntyped } from './untyped';

export const PREPARE = 'textDocument/prepareCallHierarchy';
const TOP_LEVEL: number[] = [SymbolKind.File, SymbolKind.Module];

export async function prepareCallHierarchy(scope: Scope, target: Target): Promise<Report> {
  requireSupport(target.session, PREPARE, 'call hierarchy', 'incomingCalls works without it.');
  const nodes = (await callableAt(scope, target)).map((item) => nodeOf(scope, target.session, item));
  const rows = nodes.map((node) => rowOf(node, `${sourceText(scope, node)}  (${kindName(node.item?.kind ?? 0)})`));
  return { kind: 'found', headline: totals(nodes, 'callable', `named ${target.name}`), rows };
}

export async function incomingCalls(scope: Scope, target: Target, page: Page, depth: number): Promise<Report> {
  const branches = await grow<Node>(scope, target, depth, async (node) => {
    const types = await constructedBy(scope, node);
    const callers = [
      ...[node, ...types].map((callee) => callersOf(scope, callee, callee === target)),
      ...types.map(async (type) => branchesAt(scope, await callsOfOwnClass(scope, type))),
    ];
    return inOrder((await Promise.all(callers)).flat());
  });
  await noteIndirect(scope, target);
  if (branches.length === 0) await requireSymbol(scope, target);
  const containerOf = containerNotes(scope);
  const noteOf = async (branch: Branch<Node>): Promise<string> =>
    branch.note ?? (await containerOf(branch)) ?? 'at the top level';
  return treeReport(branches, page, ['call', `to ${target.name}`], (branch) => callAt(scope, branch), noteOf);
}

async function noteIndirect(scope: Scope, target: Target): Promise<void> {
  if (isSpecialMethod(target)) return target.word === '__init__' ? undefined : noteImplicit(scope, target.word);
  for (const base of await overridden(scope, target)) {
    const items = await itemsAt(base, PREPARE);
    const calls = inOrder((await Promise.all(items.map((item) => reportedCallers(scope, base, item)))).flat());
    if (calls.length === 0) continue;
    scope.gaps.add(
      `It overrides the ${base.word} at ${scope.display(base.file)}:${base.position.line + 1}, whose ` +
        `${plural(calls.length, 'call')} may reach it too. Ask for those as well.`,
    );
  }
}

export async function callableAt(scope: Scope, target: Target): Promise<replies.HierarchyItem[]> {
  const items = await itemsAt(target, PREPARE);
  if (items.length > 0) return items;
  await requireSymbol(scope, target);
  throw new Unavailable(`${target.name} is not a function or a method. Try findReferences.`);
}

function callAt(scope: Scope, place: Place): string {
  const source = readIfAllowed(scope, place.file);
  const start = source?.offsetAt(place.position) ?? 0;
  const call = source && callText(source.getText(), start, start + wordAt(source, place.position).length);
  return call ?? sourceText(scope, place);
}

async function callersOf(scope: Scope, node: Node, isRoot: boolean): Promise<Branch<Node>[]> {
  const { server } = node.session;
  const { anchors, files } = await reach(scope, node, node.word);
  const items = server.supports(PREPARE) ? await itemsAt(node, PREPARE) : [];
  const reported = (await Promise.all(items.map((item) => reportedCallers(scope, node, item)))).flat();
  const isWhole =
    items.length > 0 &&
    anchors.length === 1 &&
    !server.behaviour.missesCallers?.() &&
    !isConstructor(node) &&
    !files.some((file) => mayBeCommonJs(file) || hasUnreportedUse(scope, file, node.word));
  if (isWhole && isRoot) await noteUntyped(scope, node, reported, { isWanted: (place) => isCall(scope, place) });
  if (isWhole || (!isRoot && !server.supports('textDocument/references'))) return inOrder(reported);
  return inOrder([...reported, ...(await callersAmongReferences(scope, node))]);
}

/**
 * Pyright's call hierarchy leaves out `@word` and `word as other`, and TypeScript's the indirect calls and those after
 * `const { word } = …`.
 */
function hasUnreportedUse(scope: Scope, file: string, word: string): boolean {
  const source = isPython(file) || isScript(file) ? scope.workspace.texts.source(file) : undefined;
  const text = source?.getText() ?? '';
  return offsetsOf(text, word).some((at) => {
    if (text[at + word.length] === '(') return false;
    if (isScript(file) && isIndirectCall(text, at, at + word.length)) return true;
    if (source && isScript(file)) return localInPattern(source, source.positionAt(at)) !== undefined;
    if (source && importedAs(source, source.positionAt(at))) return true;
    return /@[\w.]*$/.test(text.slice(Math.max(0, at - 60), at));
  });
}

/** The references to the locals that the symbol is destructured into. */
async function usesOfLocals(scope: Scope, references: Place[]): Promise<Place[]> {
  const filesWithCalls = new Set(references.filter((each) => isCall(scope, each)).map(({ file }) => file));
  const uses = references.flatMap((place) => {
    const source = isScript(place.file) ? readIfAllowed(scope, place.file) : undefined;
    const position = source && localInPattern(source, place.position);
    // The search itself goes through `require`.
    if (!position || (filesWithCalls.has(place.file) && isRequired(source, place.position))) return [];
    return referencesAt(scope, { ...place, position });
  });
  return (await Promise.all(uses)).flat();
}

async function reportedCallers(scope: Scope, callee: Node, item: replies.HierarchyItem): Promise<Branch<Node>[]> {
  const { session, word } = callee;
  const calls = await session.request('callHierarchy/incomingCalls', { item }, replies.incomingCalls);
  return calls.flatMap(({ from, fromRanges }) => {
    const caller = nodeOf(scope, session, from);
    const source = readIfAllowed(scope, caller.file);
    const isTopLevel = TOP_LEVEL.includes(from.kind) || ['(module)', path.basename(caller.file)].includes(from.name);
    return fromRanges.flatMap((reported) => {
      const range = aligned(scope, caller.file, reported);
      // Some ranges start at the receiver.
      const offset = source && offsetsOf(source.getText(range), word).at(-1);
      const position =
        source && offset !== undefined ? source.positionAt(source.offsetAt(range.start) + offset) : range.start;
      // TypeScript takes any `a.b` for a call.
      if (
        source &&
        /\b(extends|implements)\s+[\w$.]+$/.test(around(source, position).before) &&
        !isCall(scope, { ...caller, position })
      )
        return [];
      const note = isTopLevel ? 'at the top level' : `in ${qualified(from)}`;
      return { session, file: caller.file, position, node: isTopLevel ? undefined : caller, note };
    });
  });
}

/** TypeScript's servers put a method's class in `detail`; others put a signature or a path there. */
function qualified({ name, kind, detail }: replies.HierarchyItem): string {
  return kind === SymbolKind.Method &&
    typeof detail === 'string' &&
    /^[\w$]+$/.test(detail) &&
    !name.startsWith(`${detail}.`)
    ? `${detail}.${name}`
    : name;
}

/** For a server with no call hierarchy, or one that stops at the edge of a project. */
async function callersAmongReferences(scope: Scope, callee: Node): Promise<Branch<Node>[]> {
  // A callee that was found by name keeps its declarations.
  const references = await referencesTo(scope, { ...targetAt(callee), ...callee });
  const definitions = new Set((await definitionsOf(scope, callee)).map(keyOf));
  const uses = [...references, ...(await usesOfLocals(scope, references))];
  const calls = inOrder(uses).filter((place) => !definitions.has(keyOf(place)) && isCall(scope, place));
  return branchesAt(scope, calls);
}

async function branchesAt(scope: Scope, calls: Place[]): Promise<Branch<Node>[]> {
  const branches = await Promise.all(
    calls.map(async (place): Promise<Branch<Node>[]> => {
      const outline = await outlineIfOffered(scope, place.session, place.file);
      const { file } = place;
      if (outline.some(({ kind, position }) => isCallable(kind) && keyOf({ file, position }) === keyOf(place)))
        return [];
      const holder = enclosing(outline, place.position);
      return [{ ...place, node: holder && { ...place, position: holder.position, word: holder.path.at(-1) ?? '' } }];
    }),
  );
  return branches.flat();
}

export function isCall(scope: Scope, { session, file, position }: Place): boolean {
  const source = readIfAllowed(scope, file);
  if (!source) return true;
  const language = session.server.entry.languageOf(file) ?? '';
  // A shell's function is mentioned only to run it.
  if (/^(shellscript|sh|bash|powershell)$/.test(language)) return true;
  const text = source.getText();
  const start = source.offsetAt(position);
  const end = start + wordAt(source, position).length;
  const before = lineText(source, position.line).slice(Math.max(0, position.character - 60), position.character);
  const isTagOrNew =
    /(new\s+|(?<!\*\s*)@)([\w$]+\.)*$/.test(before) ||
    (/react$/.test(language) && /(^|[^\w$])<([\w$]+\.)*$/.test(before));
  // The path in `require('./a')(…)` stands for the module.
  if (/\brequire\(['"]$/.test(before)) return /^[^'"]*['"]\)\)?\(/.test(text.slice(end, end + 200));
  const bare = language === 'lua' ? /^\s*["'{]/ : /^`/;
  if (isScript(file) && isIndirectCall(text, start, end)) return true;
  // In `@size.setter`, it is `setter` that is called.
  return (
    (isTagOrNew && text[end] !== '.') || argumentsAfter(text, end) !== undefined || bare.test(text.slice(end, end + 3))
  );
}
