// What a function calls.
import type { Position } from 'vscode-languageserver-protocol';
import type { Report } from '../platform/report';
import { readIfAllowed } from '../servers/access';
import { comparePositions, contains, isCallable } from '../servers/outline';
import * as replies from '../servers/replies';
import type { Scope } from '../servers/scope';
import { around, wordAt } from '../workspace/words';
import { localInPattern } from './aliases';
import { callableAt, isCall, PREPARE } from './calls';
import { declarationAt, outlineIfOffered } from './candidates';
import { itemsAt, nodeOf, treeReport, type Node } from './hierarchy';
import { isScript } from './languages';
import { MAX_PROBES } from './mentions';
import { definitionsOf, inOrder, keyOf, requireSupport, type Place } from './places';
import { sourceText, type Page } from './rows';
import type { Target } from './target';
import { grow, type Branch } from './trees';

/** A parenthesis may follow them, and TypeScript gives some a definition. */
const KEYWORDS = /^(async|await|case|catch|for|function|if|import|in|of|return|super|switch|typeof|void|while|yield)$/;

/** The comments that nothing else can be mistaken for: the declaration's own, and whole lines. */
const WORD_OR_COMMENT = /^\/\*[^]*?\*\/|\n[ \t]*\/\/(?!.*(?:\$?\{|\*\/|`)).*|([\p{L}_$][\p{L}\p{N}_$]*)/gu;

const FEW_MENTIONS = 8;

interface Call {
  callee: Node;
  at: Position;
}

export async function outgoingCalls(scope: Scope, target: Target, page: Page, depth: number): Promise<Report> {
  requireSupport(target.session, PREPARE, 'outgoingCalls', 'Try readSymbol.');
  const branches = await grow<Node>(scope, target, depth, async (node) => {
    const items = node === target ? await callableAt(scope, target) : await itemsAt(node, PREPARE);
    const callers = items.map((item) => nodeOf(scope, node.session, item));
    const calls = (await Promise.all(callers.map((caller) => callsBy(scope, caller)))).flat();
    return inOrder(
      [...Map.groupBy(calls, ({ callee }) => keyOf(callee)).values()].flatMap((same) => branchOf(scope, same)),
    );
  });
  return treeReport(branches, page, ['callee', `of ${target.name}`], (branch) => sourceText(scope, branch));
}

async function callsBy(scope: Scope, caller: Node, mayBeSignature: boolean = true): Promise<Call[]> {
  const { session, item } = caller;
  const reported = await session.request('callHierarchy/outgoingCalls', { item }, replies.outgoingCalls);
  const body = reported.length === 0 && mayBeSignature ? await implementationOf(scope, caller) : undefined;
  if (body) return callsBy(scope, body, false);
  const ends = reported.flatMap(({ fromRanges }) => fromRanges.map(({ end }) => `${end.line}:${end.character}`));
  return [
    ...reported.flatMap(({ to, fromRanges }) => {
      const callee = nodeOf(scope, session, to);
      return fromRanges.map(({ start }): Call => ({ callee, at: start }));
    }),
    ...(await callsOfValues(scope, caller, new Set(ends))),
  ];
}

/** TypeScript stands for an overloaded function by its first signature, and finds no call in that. */
async function implementationOf(scope: Scope, signature: Node): Promise<Node | undefined> {
  const { file, session, position } = signature;
  const source = isScript(file) && scope.workspace.files().has(file) ? readIfAllowed(scope, file) : undefined;
  if (!source || /\b[gs]et\s+$/.test(around(source, position).before)) return undefined;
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

/** TypeScript reports only calls of what is declared as a function, and so not of `const f = memo(…)`. */
async function callsOfValues(scope: Scope, caller: Node, reportedEnds: ReadonlySet<string>): Promise<Call[]> {
  const { session, file } = caller;
  const source = isScript(file) ? readIfAllowed(scope, file) : undefined;
  const range = caller.item?.range;
  if (!source || !range) return [];
  const start = source.offsetAt(range.start);
  const unreported = [...source.getText(range).matchAll(WORD_OR_COMMENT)].flatMap(({ 1: word, index }) => {
    if (word === undefined) return [];
    const place: Place = { session, file, position: source.positionAt(start + index) };
    const { line, character } = place.position;
    const isLeftOut = KEYWORDS.test(word) || reportedEnds.has(`${line}:${character + word.length}`);
    return !isLeftOut && keyOf(place) !== keyOf(caller) && isCall(scope, place) ? place : [];
  });
  // For a few, it is quicker to see first whether any is a callee at all.
  const mentions =
    unreported.length > FEW_MENTIONS
      ? await notInInner(scope, caller, unreported, ({ position }) => position)
      : unreported;
  if (mentions.length > MAX_PROBES)
    scope.gaps.add(`Only ${MAX_PROBES} calls of values in ${caller.word} were looked up.`);
  const isLocal = (place: Place): boolean => place.file === file && contains(range, place.position);
  const calls = mentions.slice(0, MAX_PROBES).map(async (mention): Promise<Call[]> => {
    let [definition] = await definitionsOf(scope, mention);
    if (definition && isLocal(definition) && localInPattern(source, definition.position))
      definition = (await definitionsOf(scope, definition)).find((each) => !isLocal(each));
    // A parameter or a local is no callee of its own.
    if (!definition || isLocal(definition)) return [];
    return [{ callee: await named(scope, definition, wordAt(source, mention.position)), at: mention.position }];
  });
  return notInInner(scope, caller, (await Promise.all(calls)).flat(), ({ at }) => at);
}

/** What a named function inside the caller calls is that one's own. */
async function notInInner<T>(scope: Scope, caller: Node, items: T[], placeOf: (item: T) => Position): Promise<T[]> {
  if (items.length === 0) return [];
  const inner = (await outlineIfOffered(scope, caller.session, caller.file)).filter(
    (each) => isCallable(each.kind) && !each.isAnonymous && comparePositions(each.range.start, caller.position) > 0,
  );
  return items.filter((item) => !inner.some((each) => contains(each.range, placeOf(item))));
}

/** Unless a definition is at the name that was called, it may be the start of a whole declaration. */
async function named(scope: Scope, definition: Place, called: string): Promise<Node> {
  const source = readIfAllowed(scope, definition.file);
  if (source && wordAt(source, definition.position) === called) return { ...definition, word: called };
  const { position } = await declarationAt(scope, definition);
  return { ...definition, position, word: source ? wordAt(source, position) : '' };
}
