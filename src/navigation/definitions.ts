import { SymbolKind, type Position } from 'vscode-languageserver-protocol';
import { uniqueBy } from '../platform/collections';
import { plural, Unavailable, type Report } from '../platform/report';
import { readIfAllowed } from '../servers/access';
import { hoverText } from '../servers/replies';
import type { Scope } from '../servers/scope';
import type { Source } from '../workspace/texts';
import { around, lineText } from '../workspace/words';
import { isRequired, mayBeCommonJs } from './common-js-text';
import { closingOf } from './brackets';
import { declarationAt, soleDefinitionAt, type Declaration } from './candidates';
import { reach } from './coverage';
import { isPython, isScript } from './languages';
import { noteUnsearched } from './mentions';
import { definitionsOf, inOrder, lineKeyOf, locate, requireSupport, type Place } from './places';
import { blockAt } from './python-blocks';
import { requireSymbol } from './references';
import { rowOf, rowsOf, sourceText, totals, type Page } from './rows';
import type { Target } from './target';

/** Kinds that may only pass another symbol on. */
const VALUES: number[] = [SymbolKind.Variable, SymbolKind.Constant, SymbolKind.Property];
/** A line of a comment, a decorator or an attribute. */
const PREAMBLE = /^\s*(\/\/|\/\*|\*|#(?!include|define|if|endif|!)|--|@)/;

async function listing(scope: Scope, target: Target, found: Place[], noun: string, page: Page): Promise<Report> {
  const places = inOrder(found);
  if (places.length === 0) await requireSymbol(scope, target);
  const rows = await rowsOf(places, page, (place) => sourceText(scope, place));
  return { kind: 'found', headline: totals(places, noun, `of ${target.name}`), rows };
}

/** Asked at a definition, clangd answers with the prototype, so declarations that were found by name are kept. */
async function allDefinitions(scope: Scope, target: Target): Promise<Place[]> {
  const found = await definitionsOf(scope, target);
  const definitions = (await Promise.all(found.map((place) => pastRequire(scope, place)))).flat();
  const kept = target.declarations.filter(
    ({ symbol }) => definitions.length === 0 || (symbol && !VALUES.includes(symbol.kind)),
  );
  return uniqueBy([...kept, ...definitions], lineKeyOf);
}

/** The definition of `f` in `module.exports = { f }` may be no more than `const f = require(…)`. */
async function pastRequire(scope: Scope, place: Place): Promise<Place[]> {
  const source = mayBeCommonJs(place.file) ? readIfAllowed(scope, place.file) : undefined;
  const beyond = source && isRequired(source, place.position) ? await definitionsOf(scope, place) : [];
  return beyond.length > 0 ? beyond : [place];
}

export async function goToDefinition(scope: Scope, target: Target, page: Page): Promise<Report> {
  if (target.declarations.length === 0) requireSupport(target.session, 'textDocument/definition', 'goToDefinition');
  return listing(scope, target, await allDefinitions(scope, target), 'definition', page);
}

export async function goToTypeDefinition(scope: Scope, target: Target, page: Page): Promise<Report> {
  const method = 'textDocument/typeDefinition';
  requireSupport(target.session, method, 'goToTypeDefinition', 'Try hover.');
  const places = await locate(scope, target, method);
  // Every symbol has a type, so an empty reply is no fact about the code.
  if (places.length === 0) {
    await requireSymbol(scope, target);
    throw new Unavailable(
      `${target.session.name} names no type definition for ${target.name}; it may be built in. Try hover.`,
    );
  }
  return listing(scope, target, places, 'type definition', page);
}

export async function goToImplementation(scope: Scope, target: Target, page: Page): Promise<Report> {
  const method = 'textDocument/implementation';
  requireSupport(target.session, method, 'goToImplementation', 'Try subtypes, or findReferences.');
  const { anchors, unanchored } = await reach(scope, target, target.word);
  noteUnsearched(scope, unanchored, 'they are in another project, and may hold an implementation.');
  const found = await Promise.all(anchors.map((anchor) => locate(scope, anchor, method)));
  const places = found.flat().filter((place) => !implementsNothing(scope, place));
  return listing(scope, target, places, 'implementation', page);
}

/** TypeScript counts the `[]` of `const all: Shape[] = []`, and the name in `export { Circle as Round }`. */
function implementsNothing(scope: Scope, { file, position }: Place): boolean {
  const source = isScript(file) ? readIfAllowed(scope, file) : undefined;
  if (!source) return false;
  const { before, after } = around(source, position);
  return after.startsWith('[]') || /\b(export|import)\s+(type\s+)?\{[^{}]*$/.test(before);
}

export async function hover(scope: Scope, target: Target): Promise<Report> {
  const { session, file, position, name } = target;
  requireSupport(session, 'textDocument/hover', 'hover', 'Try readSymbol.');
  const body = await session.askAt(file, position, 'textDocument/hover', hoverText);
  if (body === '') await requireSymbol(scope, target);
  const rows = [rowOf(target, sourceText(scope, target))];
  return { kind: 'found', headline: `${body === '' ? 'No hover text' : 'Hover'} for ${name}`, rows, body };
}

export async function readSymbol(scope: Scope, target: Target): Promise<Report> {
  requireSupport(
    target.session,
    'textDocument/documentSymbol',
    'the outline that readSymbol needs',
    'Try goToDefinition.',
  );
  const sole = target.declarations.length <= 1 ? await soleDefinitionAt(scope, target) : undefined;
  const definitions = sole ? [sole] : inOrder(await allDefinitions(scope, target));
  if (definitions.length === 0) await requireSymbol(scope, target);
  const declarations = await Promise.all(definitions.map((place) => declarationAt(scope, place)));
  const sources = declarations.flatMap((declaration) => sourceOf(scope, declaration) ?? []);
  if (sources.length === 0) {
    throw new Unavailable(
      `The source of ${target.name} cannot be read (${scope.list(definitions.map(({ file }) => file))}). Try hover.`,
    );
  }
  const parts = uniqueBy(sources, ({ heading }) => heading);
  const lines = parts.reduce((sum, part) => sum + part.lines.length, 0);
  return {
    kind: 'found',
    headline: `Source of ${target.name}, ${plural(lines, 'line')}`,
    rows: declarations.map((declaration) => rowOf(declaration, sourceText(scope, declaration))),
    body: parts.flatMap((part) => [part.heading, ...part.lines]).join('\n'),
  };
}

/** Whole lines, with the comments and decorators directly above. */
function sourceOf(
  scope: Scope,
  { file, position, symbol }: Declaration,
): { heading: string; lines: string[] } | undefined {
  const source = readIfAllowed(scope, file);
  if (!source) return undefined;
  const { start, end } = symbol?.range ??
    (isPython(file) ? blockAt(source, position) : undefined) ?? { start: position, end: position };
  let first = start.line;
  while (first > 0 && PREAMBLE.test(lineText(source, first - 1))) first--;
  const ownLast = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
  // Some outlines give only the name of a variable, and none lists a parameter.
  const last = Math.max(ownLast, symbol && !VALUES.includes(symbol.kind) ? 0 : lastLineOfBrackets(source, start));
  const lines = Array.from({ length: last - first + 1 }, (_, index) => lineText(source, first + index));
  return { heading: `--- ${scope.display(file)}, lines ${first + 1}-${last + 1}`, lines };
}

/** The line on which the brackets that open after a position, on its line, are all closed. */
function lastLineOfBrackets(source: Source, from: Position): number {
  const text = source.getText();
  let offset = source.offsetAt(from);
  while (offset < text.length && text[offset] !== '\n')
    offset = '([{'.includes(text[offset] ?? '') ? (closingOf(text, offset) ?? offset) + 1 : offset + 1;
  return source.positionAt(offset).line;
}
