import { SymbolKind, type Position } from 'vscode-languageserver-protocol';
import { plural, type Row } from '../platform/report';
import { readIfAllowed } from '../servers/access';
import { comparePositions, contains, isCallable, type OutlineSymbol } from '../servers/outline';
import type { Scope } from '../servers/scope';
import type { Source } from '../workspace/texts';
import { lineText } from '../workspace/words';
import { outlineIfOffered } from './candidates';
import { holderByLayout } from './layout';
import type { Place } from './places';

const MAX_LINE = 200;
const KIND_NAMES = new Map<unknown, string>(
  Object.entries(SymbolKind).map(([name, kind]) => [kind, name.replace(/(?<=.)[A-Z]/, ' $&').toLowerCase()]),
);

/** The part of an answer that will be shown. Other rows are counted, but their text is never read. */
export interface Page {
  offset: number;
  characters: number;
}

export function kindName(kind: number): string {
  return KIND_NAMES.get(kind) ?? 'symbol';
}

/** The position's line, trimmed around it if it is very long. */
export function excerpt(source: Source, { line, character }: Position): string {
  const text = lineText(source, line);
  if (text.length <= MAX_LINE) return text.trim();
  const start = Math.max(0, Math.min(character - MAX_LINE / 4, text.length - MAX_LINE));
  const end = start + MAX_LINE;
  const middle = text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  return `${text.slice(0, start).trim() ? '…' : ''}${middle.trim()}${end < text.length ? '…' : ''}`;
}

export function rowOf({ file, position }: Pick<Place, 'file' | 'position'>, text: string): Row {
  return { file, line: position.line + 1, character: position.character + 1, text };
}

export function sourceText(scope: Scope, place: Pick<Place, 'file' | 'position'>): string {
  const source = readIfAllowed(scope, place.file);
  return source ? excerpt(source, place.position) : '(source not available)';
}

/** A row for each place. Those on the page get their text, and then their note. */
export async function rowsOf<T extends Place>(
  places: T[],
  page: Page,
  textOf: (place: T) => string,
  noteOf?: (place: T) => Promise<string | undefined>,
): Promise<Row[]> {
  const shown: [T, Row][] = [];
  let room = page.characters;
  const rows = places.map((place, index) => {
    if (index < page.offset || room < 0) return rowOf(place, '');
    const row = rowOf(place, textOf(place));
    room -= row.text.length + '  1:1 \n'.length;
    shown.push([place, row]);
    return row;
  });
  await Promise.all(
    shown.map(async ([place, row]) => {
      const note = await noteOf?.(place);
      if (note) row.text += `  (${note})`;
    }),
  );
  return rows;
}

/** "3 references to Cart.total in 2 files" */
export function totals(places: { file: string }[], noun: string, subject: string): string {
  const files = new Set(places.map(({ file }) => file)).size;
  return `${plural(places.length, noun)} ${subject}${files > 0 ? ` in ${plural(files, 'file')}` : ''}`;
}

/** The declaration whose body holds a position: the innermost function, else the innermost that is not a local. */
export function enclosing(outline: OutlineSymbol[], position: Position): OutlineSymbol | undefined {
  const holders = outline.filter(({ range }) => contains(range, position));
  if (holders.some((each) => !each.isLocal && !each.isAnonymous && comparePositions(each.position, position) === 0)) {
    return undefined;
  }
  return holders.findLast((each) => !each.isAnonymous && (isCallable(each.kind) || !each.isLocal));
}

/** Looks up "in pay" for places, asking once for each file. */
export function containerNotes(scope: Scope): (place: Place) => Promise<string | undefined> {
  const outlines = new Map<string, Promise<OutlineSymbol[]>>();
  return async ({ session, file, position, container }) => {
    const { server } = session;
    if (server.dialect.namesContainers) return container && `in ${container}`;
    const source = readIfAllowed(scope, file);
    const plain = source && holderByLayout(file, source, position);
    if (plain !== undefined) return plain === null ? undefined : `in ${plain}`;
    const outline = outlines.get(file) ?? outlineIfOffered(scope, session, file);
    outlines.set(file, outline);
    const holder = enclosing(await outline, position);
    return holder && `in ${holder.path.slice(-2).join('.')}`;
  };
}
