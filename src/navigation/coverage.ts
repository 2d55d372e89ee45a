// A server answers only for what it has loaded. Here the rest is loaded, or else named as a gap.
import { Incomplete, isExpected, Unavailable } from '../platform/report';
import type { Group, Scope } from '../servers/scope';
import { ServerEnded } from '../servers/server';
import type { Session } from '../servers/session';
import { areKin } from './languages';
import { firstUse, noteUnsearched } from './mentions';
import { definitionsOf, keyOf, type Place } from './places';

/** How many servers one call may start. */
const MAX_GROUPS = 8;

/** What was not found is known to be absent only if everything was searched. */
export function notFound(scope: Scope, absence: string): Error {
  return scope.gaps.size > 0 ? new Incomplete(absence) : new Unavailable(absence);
}

async function cover(scope: Scope, session: Session, files: string[]): Promise<void> {
  const { behaviour } = session.server;
  const timeout = Math.max(scope.remaining, session.server.entry.requestTimeout);
  const uncovered = await session.run((inside) => behaviour.cover?.(inside, files), timeout);
  noteUnsearched(scope, uncovered ?? [], `they are outside the projects that ${session.name} has loaded.`);
}

/** Runs work on each group's server, with its files loaded. A group that fails becomes a gap, unless it is the only one. */
export async function eachGroup<T>(
  scope: Scope,
  groups: Group[],
  work: (session: Session, group: Group) => Promise<T[]>,
  mayFailWhole: boolean = true,
): Promise<T[]> {
  const surplus = groups.slice(MAX_GROUPS).flatMap(({ files }) => files);
  noteUnsearched(scope, surplus, `one call searches at most ${MAX_GROUPS} projects. Give filePath.`);
  const results = groups.slice(0, MAX_GROUPS).map(async (group) => {
    try {
      const session = await group.scope.sessionOf(group, group.files[0]);
      await cover(scope, session, group.files);
      return await work(session, group);
    } catch (error) {
      if (mayFailWhole && groups.length === 1) throw error;
      return asGap(scope, group.files, error);
    }
  });
  return (await Promise.all(results)).flat();
}

export interface Reach {
  /** The place itself, then a mention of the same symbol in each other project that has one. */
  anchors: Place[];
  /** Files of other projects that hold the word, though none as a use of this symbol. */
  unanchored: string[];
  /** The files that hold the word, and that the place's own server answers for. */
  files: string[];
}

/** Loads every project that mentions the word, so that a search from each anchor finds all there is. */
export async function reach(scope: Scope, place: Place, word: string): Promise<Reach> {
  const { server } = place.session;
  if (word === '') return { anchors: [place], unanchored: [], files: [] };
  const isRelated = (file: string): boolean => server.entry.languageOf(file) !== undefined || areKin(place.file, file);
  const { groups, unserved } = await scope.groupEverywhere(({ workspace }) =>
    workspace.filesContaining(word, isRelated),
  );
  for (const [reason, files] of unserved) noteUnsearched(scope, files, reason);
  const own = groups.find(({ entry, root }) => entry.name === server.entry.name && root === server.root);
  const others = groups.filter((group) => group !== own);
  const ownFiles = own?.files ?? [];
  await cover(scope, place.session, ownFiles);
  const parts = otherParts(place.session, ownFiles, place.file);
  if (others.length + parts.length === 0) return { anchors: [place], unanchored: [], files: ownFiles };

  const wanted = new Set([place, ...(await definitionsOf(scope, place))].map(keyOf));
  const unanchored: string[] = [];
  const findAnchor = async (session: Session, { files }: { files: string[] }): Promise<Place[]> => {
    const anchor = await firstUse(scope, session, files, word, wanted);
    if (!anchor) unanchored.push(...files);
    return anchor ? [anchor] : [];
  };
  const anchors = [place, ...(await eachGroup(scope, others, findAnchor, false))];
  noteUnsearched(scope, parts.slice(MAX_GROUPS).flat(), `one call searches at most ${MAX_GROUPS} modules or builds.`);
  for (const files of parts.slice(0, MAX_GROUPS)) {
    anchors.push(...(await findAnchor(place.session, { files }).catch((error: unknown) => asGap(scope, files, error))));
  }
  return { anchors, unanchored, files: ownFiles };
}

/** The files that a search from `from` may miss, though their server is the same, by the part that they are in. */
export function otherParts({ server: { behaviour } }: Session, files: string[], from?: string): string[][] {
  if (!behaviour.partOf) return [];
  const parts = Map.groupBy(files, (file) => behaviour.partOf?.(file));
  parts.delete(from === undefined ? '' : behaviour.partOf(from));
  return [...parts.values()];
}

function asGap(scope: Scope, files: string[], error: unknown): never[] {
  if (!isExpected(error) || error instanceof ServerEnded) throw error;
  noteUnsearched(scope, files, error.message);
  return [];
}
