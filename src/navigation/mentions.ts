// Telling which mentions of a word are uses of a symbol, by looking up each one's definition.
import { plural } from '../platform/report';
import type { Scope } from '../servers/scope';
import type { Session } from '../servers/session';
import type { Source } from '../workspace/texts';
import { occurrences } from '../workspace/words';
import { definitionsOf, keyOf, type Place } from './places';

/** How many mentions are looked up for one question. */
export const MAX_PROBES = 400;
export const PROBES_AT_ONCE = 16;

export function noteUnsearched(scope: Scope, files: string[], why: string): void {
  if (files.length > 0) scope.gaps.add(`${plural(files.length, 'file')} not searched (${scope.list(files)}): ${why}`);
}

export function mentionsIn(session: Session, file: string, source: Source | undefined, word: string): Place[] {
  return (source ? occurrences(source, word) : []).map((position) => ({ session, file, position }));
}

export function mentionsOf(scope: Scope, session: Session, files: string[], word: string): Place[] {
  return files.flatMap((file) => mentionsIn(session, file, scope.workspace.texts.source(file), word));
}

/** The mentions that are defined at one of the wanted places. Reading past the limit leaves a gap. */
export async function* usesAmong(
  scope: Scope,
  mentions: Place[],
  word: string,
  wanted: { has(key: string): boolean },
  lookUp: (mention: Place) => Promise<Place[]> = (mention) => definitionsOf(scope, mention),
): AsyncGenerator<Place, undefined> {
  for (let start = 0; start < Math.min(mentions.length, MAX_PROBES); start += PROBES_AT_ONCE) {
    const batch = mentions.slice(start, start + PROBES_AT_ONCE);
    const definitions = await Promise.all(batch.map(lookUp));
    yield* batch.filter((_, index) => definitions[index]?.some((each) => wanted.has(keyOf(each))));
  }
  const surplus = new Set(mentions.slice(MAX_PROBES).map(({ file }) => file));
  noteUnsearched(scope, [...surplus], `they mention ${word} too often to look up each.`);
}

/** The first mention of the word in these files whose definition is one of the wanted places. */
export async function firstUse(
  scope: Scope,
  session: Session,
  files: string[],
  word: string,
  wanted: ReadonlySet<string>,
): Promise<Place | undefined> {
  // A file at a time: a server may refuse to answer for a later one, which is then never asked about.
  let probes = 0;
  for (const [index, file] of files.entries()) {
    const mentions = mentionsOf(scope, session, [file], word);
    if ((probes += mentions.length) > MAX_PROBES) {
      noteUnsearched(scope, files.slice(index), `they mention ${word} too often to look up each.`);
      return undefined;
    }
    for await (const use of usesAmong(scope, mentions, word, wanted)) return use;
  }
  return undefined;
}
