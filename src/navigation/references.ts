import { uniqueBy } from '../platform/collections';
import type { Report } from '../platform/report';
import { readIfAllowed } from '../servers/access';
import { isCallable } from '../servers/outline';
import type { Scope } from '../servers/scope';
import { wordAt } from '../workspace/words';
import { aliasAt, isWholeExport, mayBeCommonJs } from './aliases';
import { CommonJsTrail } from './common-js';
import { notFound, reach } from './coverage';
import { isSpecialMethod } from './languages';
import { definitionsOf, inOrder, keyOf, lineKeyOf, locate, requireSupport, type Place } from './places';
import { containerNotes, rowsOf, sourceText, totals, type Page } from './rows';
import type { Target } from './target';
import { noteUntyped } from './untyped';

const METHOD = 'textDocument/references';

/** Every reference, the declaration included. What could not be searched is left in the scope's gaps. */
export async function referencesTo(scope: Scope, target: Target): Promise<Place[]> {
  requireSupport(target.session, METHOD, 'findReferences');
  const found = await searchFrom(scope, target);
  if (found.length > 0) return found;
  await requireSymbol(scope, target);
  // The place that was asked about is a reference, so the server was not ready for the question.
  const again = await searchFrom(scope, target);
  if (again.length === 0) scope.gaps.add(`${target.session.name} finds no reference, not even the one asked about.`);
  return again;
}

async function searchFrom(scope: Scope, target: Target): Promise<Place[]> {
  const found = new Map<string, Place>();
  const trail = new CommonJsTrail(scope, found);
  // A project may know the symbol only by an alias.
  const words = new Set([searchWordOf(scope, target)]);
  const filesWith = new Map<string, string[]>();
  const searched = new Set<string>();
  const pending: { place: Place; isOnward: boolean }[] = [];
  const add = (place: Place): void => {
    const source = found.has(keyOf(place)) ? undefined : readIfAllowed(scope, place.file);
    found.set(keyOf(place), place);
    if (!source) return;
    const alias = aliasAt(place.file, source, place.position);
    if (alias !== undefined) words.add(alias);
    for (const next of trail.onwardFrom(place)) {
      if (!isWholeExport(source, next.position)) words.add(wordAt(source, next.position));
      pending.push({ place: next, isOnward: true });
    }
  };
  const follow = (place: Place): void => (add(place), void pending.push({ place, isOnward: false }));
  const search = async (from: Place): Promise<void> => {
    searched.add(keyOf(from));
    const [places, origins] = await Promise.all([
      locate(scope, from, METHOD, { context: { includeDeclaration: true } }),
      trail.originsOf(from),
    ]);
    places.forEach(add);
    origins.forEach(follow);
  };
  do {
    for (const word of words) {
      if (filesWith.has(word)) continue;
      const { anchors, files } = await reach(scope, target, word);
      filesWith.set(word, files);
      const hit = new Set([...found.values()].map(({ file }) => file));
      // A file with the word but no hit so far may be in a project that was loaded just now.
      const hasNews = files.some((file) => !hit.has(file));
      await Promise.all(anchors.filter((anchor) => hasNews || !searched.has(keyOf(anchor))).map(search));
    }
    const next = pending.shift();
    if (next && !searched.has(keyOf(next.place)) && !(next.isOnward && trail.isUsedUp(next.place)))
      await search(next.place);
    if (pending.length > 0 || words.size > filesWith.size) continue;
    for (const [word, files] of filesWith) {
      const missed = await trail.missedIn(files, word, target);
      if (missed) follow(missed);
    }
  } while (pending.length > 0 || words.size > filesWith.size);
  // TypeScript has no symbol for a function that is assigned to an untyped object.
  if (target.session.server.dialect.mayOmitDeclaration || (found.size === 0 && mayBeCommonJs(target.file))) {
    const lines = new Set([...found.values()].map(lineKeyOf));
    const definitions = [...target.declarations, ...(await definitionsOf(scope, target))];
    for (const place of uniqueBy(definitions, lineKeyOf))
      if (!lines.has(lineKeyOf(place))) found.set(keyOf(place), place);
  }
  await noteUntyped(scope, target, [...found.values()], { isExported: trail.endsInItsFile() });
  return inOrder([...found.values()]);
}

/** Other files know `module.exports` by its file's name. */
function searchWordOf(scope: Scope, { file, position, word }: Target): string {
  const source = mayBeCommonJs(file) ? readIfAllowed(scope, file) : undefined;
  return (source && isWholeExport(source, position) ? aliasAt(file, source, position) : undefined) ?? word;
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
