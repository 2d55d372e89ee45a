// The symbols that a name may mean.
import type { Position } from 'vscode-languageserver-protocol';
import { followUri, readIfAllowed } from '../servers/access';
import { comparePositions, nameParts, outlineOf, type OutlineSymbol } from '../servers/outline';
import { symbols, type RawSymbol } from '../servers/replies';
import type { Scope } from '../servers/scope';
import type { Session } from '../servers/session';
import { isRequired, mayBeCommonJs } from './common-js-text';
import { otherParts } from './coverage';
import { isGo } from './languages';
import { noteUnsearched } from './mentions';
import { definitionsOf, inOrder, keyOf, type Place } from './places';

/** How many files are outlined when the server's own search finds nothing. */
const MAX_OUTLINED = 60;

const GO_DEFINES = /^(func (\([^()]*\) )?|type )$/;
/** Other files can add to an interface, a class, or a script's global function. */
const EXPORT_DEFINES = /^export (async )?(function\*?|type) $/;

export interface Declaration extends Place {
  /** Missing where the outline does not list it, as for a parameter. */
  symbol?: OutlineSymbol | undefined;
}

/** One symbol. Overloads, or a prototype and its definition, make several declarations. */
export interface Candidate {
  /** Where to ask about it. */
  place: Place;
  declarations: [Declaration, ...Declaration[]];
}

export function searchSymbols(session: Session, query: string, exact: boolean): Promise<RawSymbol[]> {
  const { behaviour } = session.server;
  return session.run(
    (inside) =>
      behaviour.workspaceSymbols?.(inside, query, exact) ?? inside.request('workspace/symbol', { query }, symbols),
  );
}

/** Whether a declaration has the name. Qualifiers that its own name lacks may be its module's: `shop.cart.total`. */
export function isNamed(file: string, qualified: string[], parts: string[]): boolean {
  const shared = Math.min(qualified.length, parts.length);
  if (shared === 0 || qualified.slice(-shared).join('\n') !== parts.slice(-shared).join('\n')) return false;
  const modules = file.replaceAll('-', '_').split(/[\\/.]/);
  return parts.slice(0, -shared).every((part) => part === 'crate' || modules.includes(part.replaceAll('-', '_')));
}

export async function outlineIfOffered(scope: Scope, session: Session, file: string): Promise<OutlineSymbol[]> {
  const { server } = session;
  const canAsk = server.supports('textDocument/documentSymbol') && server.entry.languageOf(file) !== undefined;
  return canAsk && readIfAllowed(scope, file) ? outlineOf(session, file) : [];
}

export async function declarationsIn(
  scope: Scope,
  session: Session,
  file: string,
  parts: string[],
): Promise<Declaration[]> {
  const source = mayBeCommonJs(file) ? readIfAllowed(scope, file) : undefined;
  return (await outlineIfOffered(scope, session, file))
    .filter((symbol) => !symbol.isAnonymous && isNamed(file, symbol.path, parts))
    .filter(({ position }) => !source || !isRequired(source, position))
    .map((symbol) => ({ session, file, position: symbol.position, symbol }));
}

/** Quicker than the server's search, which reads the whole project; and an answer's rows need these outlines too. */
function isQuickToOutline({ server }: Session, files: string[]): boolean {
  const { dialect, workspace, outlines } = server;
  if (!dialect.outlinesClosedFiles || files.length > MAX_OUTLINED) return false;
  const unread = files.flatMap((file) => workspace.texts.source(file) ?? []).filter((source) => !outlines.has(source));
  return unread.length <= 4 && unread.reduce((sum, source) => sum + source.getText().length, 0) < 64_000;
}

/** In these languages a file's top-level names are not overloaded: they are one symbol, declared in parts. */
function isOneSymbol([first, ...rest]: Declaration[]): boolean {
  const isTopLevel = ({ file, symbol }: Declaration): boolean => file === first?.file && symbol?.depth === 0;
  return first !== undefined && /\.([cm]?tsx?|pyi?)$/.test(first.file) && [first, ...rest].every(isTopLevel);
}

/** The declarations of a name among files that all contain it. The server's search only narrows down the files. */
export async function declarationsAmong(
  scope: Scope,
  session: Session,
  files: string[],
  parts: string[],
): Promise<Declaration[]> {
  const name = parts.at(-1) ?? '';
  const outlined = async (some: string[]): Promise<Declaration[]> =>
    (await Promise.all(some.map((file) => declarationsIn(scope, session, file, parts)))).flat();
  if (isQuickToOutline(session, files)) return outlined(files);
  let isNarrowed = false;
  if (files.length > 1 && session.server.supports('workspace/symbol')) {
    const hits = await searchSymbols(session, name, true);
    const exact = hits.filter((hit) => nameParts(hit.name).at(-1) === name);
    const named = new Set(exact.map(({ location }) => followUri(scope, session.server, location?.uri ?? '')));
    for (const file of otherParts(session, files).flat()) named.add(file);
    isNarrowed = hits.length < (session.server.dialect.symbolLimit ?? Infinity) || exact.length < hits.length;
    const found = isNarrowed ? await outlined(files.filter((file) => named.has(file))) : [];
    if (found.length > 0) return found;
  }
  // With a qualifier, the files that hold it too are the likely ones.
  const holders =
    parts.length > 1
      ? new Set(
          await scope.workspace.filesContaining(
            parts.at(-2) ?? '',
            (file) => session.server.entry.languageOf(file) !== undefined,
          ),
        )
      : undefined;
  const likeliest = files.toSorted((a, b) => Number(holders?.has(b) ?? 0) - Number(holders?.has(a) ?? 0));
  const found = await outlined(likeliest.slice(0, MAX_OUTLINED));
  if (found.length > 0 || !isNarrowed) {
    noteUnsearched(scope, likeliest.slice(MAX_OUTLINED), `they may declare another ${name}. Give filePath to be sure.`);
  }
  return found;
}

/** Adds what the outline says of the declaration at a definition's place. */
export async function declarationAt(scope: Scope, place: Place): Promise<Declaration> {
  const outline = await outlineIfOffered(scope, place.session, place.file);
  const isHere = (position: Position): boolean => comparePositions(position, place.position) === 0;
  // Some servers point at the start of the whole declaration.
  const symbol = outline.find(({ position }) => isHere(position)) ?? outline.find(({ range }) => isHere(range.start));
  return symbol ? { ...place, position: symbol.position, symbol } : place;
}

/**
 * The declaration whose name is at the place, if it is its own and only definition. The outline tells that much sooner
 * than a server that has to work out types.
 */
export async function soleDefinitionAt(scope: Scope, place: Place): Promise<Declaration | undefined> {
  const { session, file, position } = place;
  const source = /(?<!\.d)\.(go|[cm]?tsx?)$/.test(file) ? readIfAllowed(scope, file) : undefined;
  const before = source?.getText({ start: { ...position, character: 0 }, end: position });
  if (before === undefined || !(isGo(file) ? GO_DEFINES : EXPORT_DEFINES).test(before)) return undefined;
  const outline = await outlineIfOffered(scope, session, file);
  const symbol = outline.find((each) => comparePositions(each.position, position) === 0);
  const namesakes = outline.filter(({ path }) => path.join() === symbol?.path.join());
  return namesakes.length === 1 ? { session, file, position, symbol } : undefined;
}

/** Sorts declarations into symbols: two are one if going to the definition links them, and their names agree. */
export async function candidatesFrom(scope: Scope, declarations: Declaration[]): Promise<Candidate[]> {
  const ordered = inOrder(declarations);
  const [only, ...parts] = ordered;
  if (only && isOneSymbol(ordered)) return [{ place: only, declarations: [only, ...parts] }];
  const nameOf = ({ symbol }: Declaration): string | undefined => symbol?.path.join('.');
  const byName = Map.groupBy(ordered, nameOf);
  const linked = await Promise.all(
    ordered.map(async (declaration) => {
      // Go declares nothing twice.
      const mayBeLinked = byName.get(nameOf(declaration))?.length !== 1 && !isGo(declaration.file);
      const definitions = mayBeLinked ? await definitionsOf(scope, declaration) : [];
      return { declaration, links: new Set([declaration, ...definitions].map(keyOf)) };
    }),
  );
  const sameNamed = Map.groupBy(linked, ({ declaration }) => nameOf(declaration));
  return [...sameNamed.values()].flatMap((namesakes) => {
    let symbolsFound: (typeof linked)[] = [];
    for (const next of namesakes) {
      const joined = symbolsFound.filter((group) =>
        group.some(({ links }) => [...links].some((key) => next.links.has(key))),
      );
      symbolsFound = [...symbolsFound.filter((group) => !joined.includes(group)), [...joined.flat(), next]];
    }
    return symbolsFound.flatMap((group) => {
      // What nothing is defined as, such as `const { f } = require(…)`, only passes the symbol on.
      const isTarget = ({ declaration }: (typeof linked)[number]): boolean =>
        group.some((other) => other.declaration !== declaration && other.links.has(keyOf(declaration)));
      const [first, ...rest] = group
        .toSorted((a, b) => Number(isTarget(b)) - Number(isTarget(a)))
        .map((each) => each.declaration);
      return first ? [{ place: first, declarations: [first, ...rest] } satisfies Candidate] : [];
    });
  });
}

/** The symbols that some mentions of a name refer to. Mentions in comments and strings refer to none. */
export async function candidatesAt(scope: Scope, mentions: Place[]): Promise<Candidate[]> {
  const resolved = await Promise.all(
    mentions.map(async (place) => ({ place, definitions: await definitionsOf(scope, place) })),
  );
  const seen = new Set<string>();
  const candidates: Candidate[] = [];
  for (const { place, definitions } of resolved) {
    const isNew = definitions.length > 0 && ![place, ...definitions].some((each) => seen.has(keyOf(each)));
    for (const each of definitions) seen.add(keyOf(each));
    if (!isNew) continue;
    const [first, ...rest] = await Promise.all(definitions.map((each) => declarationAt(scope, each)));
    // In `import { pad } from 'pad'`, the module's start may be the declaration's too.
    if (first && !candidates.some(({ declarations }) => keyOf(declarations[0]) === keyOf(first)))
      candidates.push({ place, declarations: [first, ...rest] });
  }
  return candidates;
}
