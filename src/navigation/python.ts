// Pyright's searches know nothing of overriding, nor of the calls that Python makes by itself.
import { SymbolKind } from 'vscode-languageserver-protocol';
import { readIfAllowed } from '../servers/access';
import { contains } from '../servers/outline';
import type { Scope } from '../servers/scope';
import { declarationAt, outlineIfOffered } from './candidates';
import type { Node } from './hierarchy';
import { isPython } from './languages';
import { definitionsOf, keyOf, type Place } from './places';
import { basesOf, heirsOf } from './types';

type Step = (scope: Scope, type: Node) => Promise<Node[]>;

/** The methods that this one overrides. */
export async function overridden(scope: Scope, method: Node): Promise<Node[]> {
  const owner = await ownerOf(scope, method);
  return owner ? methodsIn(scope, (await closure(scope, [owner], basesOf)).slice(1), method.word) : [];
}

/** The members that must keep one name with this one: those that it overrides, and all overrides of them, by mixins too. */
export async function overrideFamily(scope: Scope, method: Node): Promise<Node[]> {
  const owner = await ownerOf(scope, method);
  const declaring = await closure(scope, owner ? [owner] : [], async (_, type) => {
    if (!scope.workspace.files().has(type.file)) return [];
    const kin = await closure(scope, await closure(scope, [type], heirsOf), basesOf);
    const members = await Promise.all(kin.map((each) => methodsIn(scope, [each], method.word)));
    return kin.filter((_kin, index) => members[index]?.length);
  });
  return methodsIn(scope, declaring, method.word);
}

/** The classes whose calls run this `__init__`: its own, and the heirs that have none. */
export async function constructedBy(scope: Scope, method: Node): Promise<Node[]> {
  const owner = method.word === '__init__' ? await ownerOf(scope, method) : undefined;
  return closure(scope, owner ? [owner] : [], async (_, type) => {
    const heirs = await heirsOf(scope, type);
    const own = await Promise.all(heirs.map((heir) => methodsIn(scope, [heir], method.word)));
    return heirs.filter((_heir, index) => own[index]?.length === 0);
  });
}

/** Where a class makes an instance of itself without its name, as `cls(…)` does. */
export async function callsOfOwnClass(scope: Scope, type: Node): Promise<Place[]> {
  const { session, file } = type;
  const source = readIfAllowed(scope, file);
  const range = (await declarationAt(scope, type)).symbol?.range;
  if (!source || !range) return [];
  const outline = await outlineIfOffered(scope, session, file);
  const start = source.offsetAt(range.start);
  const text = source.getText(range);
  const calls = [...text.matchAll(/(?<![\w.])cls(?=\()|(?<=\bself\.)__class__(?=\()|\btype(?=\(self\)\()/g)];
  return calls.flatMap(({ 0: word, index }) => {
    const position = source.positionAt(start + index);
    const holder = outline.findLast((each) => each.kind === SymbolKind.Class && contains(each.range, position));
    const method = text.slice(text.lastIndexOf('def ', index), index);
    const isOwn = word !== 'cls' || (/^def \w+\(\s*cls\b/.test(method) && !/\bcls\s*(=[^=]|in\b)/.test(method));
    return isOwn && holder?.range === range ? { session, file, position } : [];
  });
}

async function ownerOf(scope: Scope, method: Node): Promise<Node | undefined> {
  if (!isPython(method.file)) return undefined;
  const [place = method] = await definitionsOf(scope, method);
  const outline = await outlineIfOffered(scope, place.session, place.file);
  const own = outline.find(({ position }) => keyOf({ ...place, position }) === keyOf(place));
  if (!own || own.isLocal || own.depth === 0 || own.kind === SymbolKind.Class) return undefined;
  const owner = outline.findLast(({ kind, range }) => kind === SymbolKind.Class && contains(range, own.position));
  return owner && { ...place, position: owner.position, word: owner.path.at(-1) ?? '' };
}

async function closure(scope: Scope, roots: Node[], step: Step): Promise<Node[]> {
  const types = new Map(roots.map((type) => [keyOf(type), type]));
  for (const type of types.values()) for (const next of await step(scope, type)) types.set(keyOf(next), next);
  return [...types.values()];
}

async function methodsIn(scope: Scope, types: Node[], word: string): Promise<Node[]> {
  const methods = types.map(async ({ session, file, position }) => {
    const outline = await outlineIfOffered(scope, session, file);
    const type = outline.find((each) => each.position.line === position.line && each.kind === SymbolKind.Class);
    return outline
      .filter(
        ({ depth, range, path }) =>
          type && depth === type.depth + 1 && contains(type.range, range.start) && path.at(-1) === word,
      )
      .map((method) => ({ session, file, position: method.position, word }));
  });
  return (await Promise.all(methods)).flat();
}
