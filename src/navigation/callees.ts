// What a function calls.
import { uniqueBy } from '../platform/collections';
import type { Report } from '../platform/report';
import { readIfAllowed } from '../servers/access';
import { comparePositions } from '../servers/outline';
import * as replies from '../servers/replies';
import type { Scope } from '../servers/scope';
import { around } from '../workspace/words';
import { callableAt, PREPARE } from './calls';
import { itemsAt, nodeOf, treeReport, type Node } from './hierarchy';
import { isPython, isScript } from './languages';
import { definitionsOf, inOrder, keyOf, requireSupport, type Place } from './places';
import { sourceText, type Page } from './rows';
import type { Target } from './target';
import { grow, type Branch } from './trees';
import { type Call, unreportedCalls } from './unreported-calls';

export async function outgoingCalls(scope: Scope, target: Target, page: Page, depth: number): Promise<Report> {
  requireSupport(target.session, PREPARE, 'outgoingCalls', 'Try readSymbol.');
  const branches = await grow<Node>(scope, target, depth, async (node) => {
    const items = await (node === target ? callablesNamed(scope, target) : itemsAt(node, PREPARE));
    const callers = items.map((item) => nodeOf(scope, node.session, item));
    const calls = (await Promise.all(callers.map((caller) => callsBy(scope, caller)))).flat();
    return inOrder(
      [...Map.groupBy(calls, ({ callee }) => keyOf(callee)).values()].flatMap((same) => branchOf(scope, same)),
    );
  });
  return treeReport(branches, page, ['callee', `of ${target.name}`], (branch) => sourceText(scope, branch));
}

/** A name stands for its getter and its setter. */
async function callablesNamed(scope: Scope, target: Target): Promise<replies.HierarchyItem[]> {
  const items = await callableAt(scope, target);
  const accessors = target.declarations.filter((each) => isAccessor(scope, each));
  for (const accessor of accessors.slice(1)) items.push(...(await itemsAt(accessor, PREPARE)));
  return items;
}

async function callsBy(scope: Scope, caller: Node, mayBeSignature: boolean = true): Promise<Call[]> {
  const { session, item } = caller;
  const reported = await session.request('callHierarchy/outgoingCalls', { item }, replies.outgoingCalls);
  const body = reported.length === 0 && mayBeSignature ? await implementationOf(scope, caller) : undefined;
  if (body) return callsBy(scope, body, false);
  const all = reported.flatMap(({ to, fromRanges }) => {
    const callee = nodeOf(scope, session, to);
    return fromRanges.map(({ start, end }) => ({ callee, at: start, end }));
  });
  const calls = uniqueBy(all, ({ callee, at }) => `${at.line}:${at.character} ${functionOf(scope, callee)}`);
  const source = readIfAllowed(scope, caller.file);
  const byEnd = new Map(calls.map(({ callee, end }) => [source?.offsetAt(end) ?? 0, callee]));
  return [...calls, ...(await unreportedCalls(scope, caller, byEnd))];
}

/** pyright reports a call once for each overload. */
function functionOf(scope: Scope, callee: Node): string {
  const source = isPython(callee.file) ? readIfAllowed(scope, callee.file) : undefined;
  const isOverload = source && /\boverload\s+(@.*\s+)*(async )?def $/.test(around(source, callee.position).before);
  return isOverload ? `${callee.file} ${callee.word}` : keyOf(callee);
}

function isAccessor(scope: Scope, { file, position }: Place): boolean {
  const source = isScript(file) ? readIfAllowed(scope, file) : undefined;
  return source !== undefined && /\b[gs]et\s+$/.test(around(source, position).before);
}

/** TypeScript stands for an overloaded function by its first signature, and finds no call in that. */
async function implementationOf(scope: Scope, signature: Node): Promise<Node | undefined> {
  const { file, session, position } = signature;
  if (!isScript(file) || !scope.workspace.files().has(file) || isAccessor(scope, signature)) return undefined;
  const later = inOrder(await definitionsOf(scope, signature)).filter(
    (each) => each.file === file && comparePositions(each.position, position) > 0,
  );
  // A namespace of the same name may follow.
  for (const definition of later.reverse()) {
    const nodes = (await itemsAt(definition, PREPARE)).map((item) => nodeOf(scope, session, item));
    const own = nodes.find((node) => keyOf(node) === keyOf(definition) && node.item?.kind === signature.item?.kind);
    if (own) return own;
  }
  return undefined;
}

function branchOf(scope: Scope, calls: Call[]): Branch<Node>[] {
  const lines = [...new Set(calls.map(({ at }) => at.line + 1))];
  return calls.slice(0, 1).map(({ callee }) => {
    // What a library calls in turn is rarely wanted.
    const next = scope.workspace.files().has(callee.file) ? callee : undefined;
    return { ...callee, node: next, note: `called on line ${lines.join(', ')}` };
  });
}
