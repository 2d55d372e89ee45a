import type { Position, Range } from 'vscode-languageserver-protocol';
import { uniqueBy } from '../platform/collections';
import { isInside } from '../platform/paths';
import { Unavailable } from '../platform/report';
import { followUri, readIfAllowed } from '../servers/access';
import { comparePositions } from '../servers/outline';
import { highlightsIn, locations, type RawLocation } from '../servers/replies';
import type { Scope } from '../servers/scope';
import type { Session } from '../servers/session';
import { uriOf } from '../workspace/uris';
import { isWordCharacter } from '../workspace/words';

/** The references in one file. */
export const HIGHLIGHTS = 'textDocument/documentHighlight';
/** Fewer fit on one page. */
const LONG_REPLY = 30;
/** A session lasts for one call. */
const definitions = new WeakMap<Session, Map<string, Place[]>>();

/** A position in a file, with the server that can answer for it. */
export interface Place {
  session: Session;
  /** Canonical, or a URI where the server named no file. */
  file: string;
  position: Position;
  /** The symbol that holds it, if the server said. */
  container?: string | undefined;
}

export function keyOf({ file, position }: Pick<Place, 'file' | 'position'>): string {
  return `${file}:${position.line}:${position.character}`;
}

/** For telling declarations apart: servers point at a declaration's name or at its start. */
export function lineKeyOf({ file, position }: Place): string {
  return `${file}:${position.line}`;
}

/** A server that read a file from disk may count its BOM as a character. Then a range starts one past a word's start. */
export function aligned(scope: Scope, file: string, range: Range): Range {
  const { start, end } = range;
  const source = start.line === 0 && start.character > 0 ? readIfAllowed(scope, file) : undefined;
  if (!source || !isWordCharacter(source.getText()[start.character - 1])) return range;
  const back = ({ line, character }: Position): Position => ({
    line,
    character: line === 0 ? character - 1 : character,
  });
  return { start: back(start), end: back(end) };
}

function placesFrom(scope: Scope, session: Session, raw: RawLocation[]): Place[] {
  return [...Map.groupBy(raw, ({ uri }) => uri)].flatMap(([uri, inFile]) => {
    const file = followUri(scope, session.server, uri);
    return (isDeleted(scope, file) ? [] : inFile).map(({ range, containerName }) => ({
      session,
      file,
      position: aligned(scope, file, range).start,
      container: containerName ?? undefined,
    }));
  });
}

/** Some servers keep a deleted file in their index. */
export function isDeleted({ folder, workspace }: Scope, file: string): boolean {
  return isInside(folder, file) && !workspace.files().has(file) && workspace.texts.read(file).kind === 'missing';
}

/** Without repeats, by file and position. */
export function inOrder<T extends Pick<Place, 'file' | 'position'>>(places: T[]): T[] {
  return uniqueBy(places, keyOf).sort((a, b) =>
    a.file === b.file ? comparePositions(a.position, b.position) : a.file < b.file ? -1 : 1,
  );
}

export function requireSupport(session: Session, method: string, operation: string, instead: string = ''): void {
  if (!session.server.supports(method))
    throw new Unavailable(`${session.name} does not offer ${operation}. ${instead}`.trim());
}

/** A request whose reply is locations. While nothing is written, a later page is spared a search that can take seconds. */
export async function locate(scope: Scope, from: Place, method: string, params: object = {}): Promise<Place[]> {
  const { session, file, position } = from;
  const { longReplies, workspace, behaviour } = session.server;
  const paging = workspace === scope.workspace ? scope.query : undefined;
  const key = `${paging?.version} ${method} ${keyOf(from)}`;
  const kept = paging?.isLater ? longReplies.get(key) : undefined;
  const shape = method === HIGHLIGHTS ? highlightsIn(uriOf(file)) : locations;
  const ask = async (inside: Session): Promise<RawLocation[]> =>
    (await behaviour.locate?.(inside, file, position, method)) ?? inside.askAt(file, position, method, shape, params);
  const raw = kept ?? (await session.run(ask));
  if (paging && scope.gaps.size === 0 && raw.length >= LONG_REPLY) longReplies.set(key, raw);
  else longReplies.delete(key);
  return placesFrom(scope, session, raw);
}

/** A query asks for each place once, unless the server knew of none: it may have loaded more since. */
export async function definitionsOf(scope: Scope, place: Place): Promise<Place[]> {
  const { session } = place;
  const method = 'textDocument/definition';
  if (!session.server.supports(method)) return [];
  const known = definitions.get(session) ?? new Map<string, Place[]>();
  const found = known.get(keyOf(place)) ?? (await locate(scope, place, method));
  if (scope.query && found.length > 0) definitions.set(session, known.set(keyOf(place), found));
  return [...found];
}

/** The server's own answer, the declaration included. */
export function referencesAt(scope: Scope, place: Place): Promise<Place[]> {
  return locate(scope, place, 'textDocument/references', { context: { includeDeclaration: true } });
}
