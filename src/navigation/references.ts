import { uniqueBy } from '../platform/collections';
import type { Report } from '../platform/report';
import { readIfAllowed } from '../servers/access';
import { isCallable } from '../servers/outline';
import type { Scope } from '../servers/scope';
import { occurrences, wordAt } from '../workspace/words';
import { aliasAt, commonJsOnward, isRequired, mayBeCommonJs } from './aliases';
import { firstUse, notFound, reach } from './coverage';
import { isSpecialMethod } from './languages';
import { definitionsOf, inOrder, keyOf, lineKeyOf, locate, requireSupport, type Place } from './places';
import { containerNotes, rowsOf, sourceText, totals, type Page } from './rows';
import type { Target } from './target';
import { noteUntyped } from './untyped';

/** Every reference, the declaration included. What could not be searched is left in the scope's gaps. */
export async function referencesTo(scope: Scope, target: Target): Promise<Place[]> {
  requireSupport(target.session, 'textDocument/references', 'findReferences');
  const found = new Map<string, Place>();
  const searched = new Set<string>();
  // It grows while it is walked: a project may know the symbol only by an alias.
  const words = new Set([target.word]);
  let isCommonJs = false;
  const search = async (from: Place): Promise<void> => {
    searched.add(keyOf(from));
    const onward: Place[] = [];
    for (const place of await locate(scope, from, 'textDocument/references', {
      context: { includeDeclaration: true },
    })) {
      const source = found.has(keyOf(place)) ? undefined : readIfAllowed(scope, place.file);
      found.set(keyOf(place), place);
      if (!source) continue;
      words.add(aliasAt(place.file, source, place.position) ?? target.word);
      const position = mayBeCommonJs(place.file) && commonJsOnward(source, place.position);
      if (!position) continue;
      isCommonJs = true;
      words.add(wordAt(source, position));
      onward.push({ ...place, position });
    }
    for (const next of onward) if (!searched.has(keyOf(next)) && !isUsedUp(scope, next, found)) await search(next);
  };
  for (const word of words) {
    const { anchors, files } = await reach(scope, target, word);
    const withoutHits = (): string[] => {
      const hit = new Set([...found.values()].map(({ file }) => file));
      return files.filter((file) => !hit.has(file));
    };
    // A file with the word but no hit so far may be in a project that was loaded just now.
    const hasNews = withoutHits().length > 0;
    await Promise.all(anchors.filter((anchor) => hasNews || !searched.has(keyOf(anchor))).map(search));
    // From `exports.f`, TypeScript finds no use; from one use, it finds those that import it the same way.
    const nextUse = (): Promise<Place | undefined> | undefined =>
      isCommonJs
        ? firstUse(scope, target.session, word === target.word ? files : withoutHits(), word, found, (key) =>
            found.has(key),
          )
        : undefined;
    for (let use = await nextUse(); use; use = await nextUse()) {
      await search(use);
      found.set(keyOf(use), use);
    }
  }
  // TypeScript has no symbol for a function that is assigned to an untyped object.
  if (target.session.server.dialect.mayOmitDeclaration || (found.size === 0 && mayBeCommonJs(target.file))) {
    const lines = new Set([...found.values()].map(lineKeyOf));
    const definitions = [...target.declarations, ...(await definitionsOf(scope, target))];
    for (const place of uniqueBy(definitions, lineKeyOf))
      if (!lines.has(lineKeyOf(place))) found.set(keyOf(place), place);
  }
  await noteUntyped(scope, target, [...found.values()]);
  if (found.size === 0) await requireSymbol(scope, target);
  return inOrder([...found.values()]);
}

/** Whether the place is an import whose every mention has been found already. */
function isUsedUp(scope: Scope, { file, position }: Place, found: Map<string, Place>): boolean {
  const source = readIfAllowed(scope, file);
  if (!source || !isRequired(source, position)) return false;
  return occurrences(source, wordAt(source, position)).every((each) => found.has(keyOf({ file, position: each })));
}

/** Tells "nothing found" from "nothing there to ask about". */
export async function requireSymbol(scope: Scope, target: Target): Promise<void> {
  if (target.declarations.length > 0 || (await definitionsOf(scope, target)).length > 0) return;
  const { file, position, session } = target;
  const where = `${scope.display(file)}:${position.line + 1}:${position.character + 1}`;
  const absence = `${session.name} knows no symbol at ${where}: ${sourceText(scope, target) || '(an empty line)'}. Give symbol instead of character.`;
  throw notFound(scope, absence);
}

export function noteImplicit(scope: Scope, word: string): void {
  const hint = word === '__init__' ? ' Try incomingCalls.' : '';
  scope.gaps.add(`Python also calls ${word} without naming it, and those places are not listed.${hint}`);
}

export async function findReferences(scope: Scope, target: Target, page: Page): Promise<Report> {
  const places = await referencesTo(scope, target);
  if (isSpecialMethod(target) && target.declarations.some(({ symbol }) => symbol && isCallable(symbol.kind)))
    noteImplicit(scope, target.word);
  const rows = await rowsOf(places, page, (place) => sourceText(scope, place), containerNotes(scope));
  return { kind: 'found', headline: totals(places, 'reference', `to ${target.name}`), rows };
}
