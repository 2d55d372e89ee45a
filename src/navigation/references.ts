import path from 'node:path';
import { groupBy } from '../platform/collections';
import { Incomplete, Unavailable, type Report } from '../platform/report';
import { readIfAllowed } from '../servers/access';
import type { Scope } from '../servers/scope';
import { reach } from './coverage';
import { definitionsOf, inOrder, keyOf, locate, requireSupport, type Place } from './places';
import { containerNotes, rowsOf, sourceText, totals, type Page } from './rows';
import type { Target } from './target';

/** Every reference, the declaration included. What could not be searched is left in the scope's gaps. */
export async function referencesTo(scope: Scope, target: Target): Promise<Place[]> {
  requireSupport(target.session, 'textDocument/references', 'findReferences');
  const search = (anchor: Place): Promise<Place[]> =>
    locate(scope, anchor, 'textDocument/references', { context: { includeDeclaration: true } });
  const words = new Set([target.word]);
  const searched = new Set<string>();
  const found: Place[] = [];
  // The set grows while it is walked: a project may know the symbol only by an alias.
  for (const word of words) {
    const { anchors } = await reach(scope, target, word);
    // A file that has the alias, but no hit so far, may be in a project that was loaded just now.
    const mentions =
      word === target.word
        ? []
        : await scope.workspace.filesContaining(
            word,
            (file) => target.session.server.entry.languageOf(file) !== undefined,
          );
    const hasNews = mentions.some((file) => !found.some((place) => place.file === file));
    const due = anchors.filter((anchor) => hasNews || !searched.has(keyOf(anchor)));
    for (const anchor of due) searched.add(keyOf(anchor));
    const places = (await Promise.all(due.map(search))).flat();
    for (const place of places) found.push(place);
    for (const alias of aliasesAt(scope, places, target.word)) words.add(alias);
  }
  if (found.length === 0) await requireSymbol(scope, target);
  return inOrder(found);
}

/** Tells "nothing found" from "nothing there to ask about". */
export async function requireSymbol(scope: Scope, target: Target): Promise<void> {
  if (target.declarations.length > 0 || (await definitionsOf(scope, target)).length > 0) return;
  const { file, position, session } = target;
  const where = `${scope.display(file)}:${position.line + 1}:${position.character + 1}`;
  const absence = `${session.name} knows no symbol at ${where}: ${sourceText(scope, target) || '(an empty line)'}. Give symbol instead of character.`;
  throw scope.gaps.size > 0 ? new Incomplete(absence) : new Unavailable(absence);
}

/** Other words under which these references pass the symbol on: `f as g`, or a default export's module name. */
function aliasesAt(scope: Scope, places: Place[], word: string): string[] {
  return [...groupBy(places, ({ file }) => file)].flatMap(([file, inFile]) => {
    const source = readIfAllowed(scope, file);
    if (!source) return [];
    const text = source.getText();
    return inFile.flatMap(({ position }) => {
      const offset = source.offsetAt(position);
      const alias = /^ as ([\w$]+)\s*(?:[,}\r\n]|$)/.exec(
        text.slice(offset + word.length, offset + word.length + 100),
      )?.[1];
      const isDefault =
        alias === 'default' || /export default (\w+\*? ){0,2}$/.test(text.slice(Math.max(0, offset - 40), offset));
      if (!isDefault) return alias ?? [];
      const { name, dir } = path.parse(file);
      return name === 'index' ? path.basename(dir) : name;
    });
  });
}

export async function findReferences(scope: Scope, target: Target, page: Page): Promise<Report> {
  const places = await referencesTo(scope, target);
  const rows = await rowsOf(places, page, (place) => sourceText(scope, place), containerNotes(scope));
  return { kind: 'found', headline: totals(places, 'reference', `to ${target.name}`), rows };
}
