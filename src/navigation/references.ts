import { SymbolKind } from 'vscode-languageserver-protocol';
import { uniqueBy } from '../platform/collections';
import type { Report } from '../platform/report';
import { readIfAllowed } from '../servers/access';
import { contains, isCallable } from '../servers/outline';
import type { Scope } from '../servers/scope';
import { outlineIfOffered, soleDefinitionAt } from './candidates';
import { mayBeCommonJs } from './common-js-text';
import { notFound } from './coverage';
import { isConstructor, isSpecialMethod } from './languages';
import { definitionsOf, inOrder, lineKeyOf, requireSupport, type Place } from './places';
import { ReferenceSearch } from './reference-search';
import { containerNotes, rowsOf, sourceText, totals, type Page } from './rows';
import { targetAt, type Target } from './target';
import { noteUntyped } from './untyped';

/** Every reference, the declaration included. What could not be searched is left in the scope's gaps. */
export async function referencesTo(scope: Scope, target: Target): Promise<Place[]> {
  requireSupport(target.session, 'textDocument/references', 'findReferences');
  const found = inOrder([...(await searchFrom(scope, target)), ...(await constructions(scope, target))]);
  if (found.length > 0) return found;
  await requireSymbol(scope, target);
  // The place that was asked about is a reference, so the server was not ready for the question.
  const again = await searchFrom(scope, target);
  if (again.length === 0) scope.gaps.add(`${target.session.name} finds no reference, not even the one asked about.`);
  return again;
}

/** TypeScript does not follow a constructor through CommonJS, so its uses are looked for among those of its class. */
async function constructions(scope: Scope, target: Target): Promise<Place[]> {
  if (!isConstructor(target) || !mayBeCommonJs(target.file)) return [];
  const outline = await outlineIfOffered(scope, target.session, target.file);
  const owner = outline.findLast(({ kind, range }) => kind === SymbolKind.Class && contains(range, target.position));
  if (!owner) return [];
  const uses = await searchFrom(
    scope,
    targetAt({ ...target, position: owner.position, word: owner.path.at(-1) ?? '' }),
  );
  return uses.filter(({ file, position }) => {
    const before = readIfAllowed(scope, file)?.getText({ start: { ...position, character: 0 }, end: position });
    return /\bnew\s+(\(require\(['"]|([\w$]+\.)*)$/.test(before ?? '');
  });
}

async function searchFrom(scope: Scope, target: Target): Promise<Place[]> {
  const search = new ReferenceSearch(scope, target);
  const found = await search.run();
  // TypeScript has no symbol for a function that is assigned to an untyped object.
  if (target.session.server.dialect.mayOmitDeclaration || (found.length === 0 && mayBeCommonJs(target.file))) {
    const lines = new Set(found.map(lineKeyOf));
    const definitions = [...target.declarations, ...(await definitionsOf(scope, target))];
    found.push(...uniqueBy(definitions, lineKeyOf).filter((place) => !lines.has(lineKeyOf(place))));
  }
  await noteUntyped(scope, target, found, { isExported: search.mayBeExported });
  return inOrder(found);
}

/** Tells "nothing found" from "nothing there to ask about". */
export async function requireSymbol(scope: Scope, target: Target): Promise<void> {
  if (target.declarations.length > 0 || (await soleDefinitionAt(scope, target))) return;
  if ((await definitionsOf(scope, target)).length > 0) return;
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
