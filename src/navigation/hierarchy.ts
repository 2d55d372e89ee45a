// What call and type hierarchies share.
import type { Report } from '../platform/report';
import { followUri, readIfAllowed } from '../servers/access';
import { nameParts, namePosition } from '../servers/outline';
import { hierarchyItems, type HierarchyItem } from '../servers/replies';
import type { Scope } from '../servers/scope';
import type { Session } from '../servers/session';
import type { Place } from './places';
import { rowsOf, totals, type Page } from './rows';
import { deeper, type Placed } from './trees';

/** A function or a type in a hierarchy. */
export interface Node extends Place {
  word: string;
  /** The server's own handle on it, if it came from the server. */
  item?: HierarchyItem;
}

export function nodeOf(scope: Scope, session: Session, item: HierarchyItem): Node {
  const file = followUri(scope, session.server, item.uri);
  const word = nameParts(item.name).at(-1) ?? '';
  const source = readIfAllowed(scope, file);
  const position = (source && namePosition(source, item.selectionRange, word)) ?? item.selectionRange.start;
  return { session, file, position, word, item };
}

export async function itemsAt(place: Place & { item?: HierarchyItem }, method: string): Promise<HierarchyItem[]> {
  return place.item ? [place.item] : place.session.askAt(place.file, place.position, method, hierarchyItems);
}

export async function treeReport(
  branches: Placed<Node>[],
  page: Page,
  [noun, subject]: [string, string],
  textOf: (branch: Placed<Node>) => string,
  noteOf: (branch: Placed<Node>) => Promise<string | undefined> = ({ note }) => Promise.resolve(note),
): Promise<Report> {
  const rows = await rowsOf(branches, page, textOf, noteOf);
  const direct = branches.filter(({ depth }) => depth === 0);
  return {
    kind: 'found',
    headline: totals(direct, noun, subject) + deeper(branches),
    rows: rows.map((row, index) => ({ ...row, depth: branches[index]?.depth ?? 0 })),
  };
}
