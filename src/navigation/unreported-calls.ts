// The calls in a function that its server leaves out: of values, as after `const f = memo(…)`, and indirect ones.
import type { Position, Range } from 'vscode-languageserver-protocol';
import { someOf } from '../platform/report';
import { readIfAllowed } from '../servers/access';
import { comparePositions, contains, isCallable } from '../servers/outline';
import type { Scope } from '../servers/scope';
import type { Source } from '../workspace/texts';
import { around, wordAt } from '../workspace/words';
import { localInPattern } from './aliases';
import { isCall } from './calls';
import { declarationAt, outlineIfOffered } from './candidates';
import type { Node } from './hierarchy';
import { isPython, isScript } from './languages';
import { MAX_PROBES, PROBES_AT_ONCE } from './mentions';
import { definitionsOf, keyOf, type Place } from './places';
import { blockAt } from './python-blocks';
import { isCode } from './untyped';

/** A parenthesis may follow them, and TypeScript gives some a definition. */
const KEYWORDS = /^(async|await|case|catch|for|function|if|import|in|of|return|super|switch|typeof|void|while|yield)$/;
const PYTHON_KEYWORDS = /^(and|assert|await|elif|else|except|for|if|in|is|not|or|raise|return|while|with|yield)$/;
/** The comments that nothing else can be mistaken for: the declaration's own, and whole lines. */
const WORD_OR_COMMENT = /^\/\*[^]*?\*\/|\n[ \t]*\/\/(?!.*(?:\$?\{|\*\/|`)).*|([\p{L}_$][\p{L}\p{N}_$]*)/gu;
const FEW_MENTIONS = 8;

export interface Call {
  callee: Node;
  at: Position;
}

/** The callees that the server has reported, by the offset at which each call's name ends. */
export type Reported = ReadonlyMap<number, Node>;

export async function unreportedCalls(scope: Scope, caller: Node, reported: Reported): Promise<Call[]> {
  const { file } = caller;
  const source = isScript(file) || isPython(file) ? readIfAllowed(scope, file) : undefined;
  if (!source) return [];
  const bodies = await bodiesOf(scope, caller, source);
  const all = bodies.flatMap((body) => mentionsIn(scope, caller, source, body, reported));
  // For a few, it is quicker to see first whether any is a callee at all.
  const mentions = all.length > FEW_MENTIONS ? await notInInner(scope, caller, all, ({ position }) => position) : all;
  if (mentions.length > MAX_PROBES)
    scope.gaps.add(`Only ${MAX_PROBES} calls of values in ${caller.word} were looked up.`);
  const isLocal = (place: Place): boolean =>
    place.file === file && bodies.some((body) => contains(body, place.position));
  const unresolved: Place[] = [];
  const calls = mentions.slice(0, MAX_PROBES).map(async (mention): Promise<Call[]> => {
    let [definition] = await definitionsOf(scope, mention);
    if (!definition && around(source, mention.position).before.endsWith('.')) unresolved.push(mention);
    if (definition && isLocal(definition) && localInPattern(source, definition.position))
      definition = (await definitionsOf(scope, definition)).find((each) => !isLocal(each));
    // A parameter or a local is no callee of its own.
    if (!definition || isLocal(definition)) return [];
    return [{ callee: await named(scope, definition, wordAt(source, mention.position)), at: mention.position }];
  });
  const found = (await Promise.all(calls)).flat();
  await noteUnresolved(scope, unresolved);
  return notInInner(scope, caller, found, ({ at }) => at);
}

/** In Python, those of all its declarations: a property has one for each accessor. */
async function bodiesOf(scope: Scope, caller: Node, source: Source): Promise<Range[]> {
  const { file, word, item, position } = caller;
  if (!isPython(file)) return item?.range ? [item.range] : [];
  if (!/\bdef\s+$/.test(around(source, position).before)) return [];
  const isRepeated = source.getText().split(`def ${word}(`).length > 2;
  const others = (isRepeated ? await definitionsOf(scope, caller) : []).filter(
    (each) => each.file === file && keyOf(each) !== keyOf(caller),
  );
  return [caller, ...others].flatMap((each) => blockAt(source, each.position) ?? []);
}

function mentionsIn(scope: Scope, caller: Node, source: Source, body: Range, reported: Reported): Place[] {
  const { session, file } = caller;
  const text = source.getText();
  const start = source.offsetAt(body.start);
  const keywords = isPython(file) ? PYTHON_KEYWORDS : KEYWORDS;
  return [...source.getText(body).matchAll(WORD_OR_COMMENT)].flatMap(({ 1: word, index }) => {
    const end = start + index + (word?.length ?? 0);
    if (word === undefined || keywords.test(word) || reported.has(end)) return [];
    // In `rpc.call(…)`, it is no function's own `call`.
    const method = /^\.(call|apply)\b/.exec(text.slice(end, end + 7))?.[0];
    if (method && !reported.get(end + method.length)?.file.endsWith('lib.es5.d.ts')) return [];
    const place: Place = { session, file, position: source.positionAt(start + index) };
    return keyOf(place) !== keyOf(caller) && isCall(scope, place) ? place : [];
  });
}

async function noteUnresolved(scope: Scope, mentions: Place[]): Promise<void> {
  const ordered = mentions.toSorted((a, b) => comparePositions(a.position, b.position));
  // The rest are taken for code.
  const verdicts = await Promise.all(ordered.slice(0, PROBES_AT_ONCE).map(isCode));
  const calls = ordered.filter((_, index) => verdicts[index] ?? true);
  const lines = new Set(calls.map(({ file, position }) => `${scope.display(file)}:${position.line + 1}`));
  if (calls[0])
    scope.gaps.add(
      `Methods are also called on values whose type ${calls[0].session.name} does not know: ${someOf([...lines], 8)}.`,
    );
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
