// Which symbols a name means, looked up in a file, near a line, or in the whole workspace.
import { isInside } from '../platform/paths';
import { Unavailable } from '../platform/report';
import type { Group, Grouping, Scope } from '../servers/scope';
import type { Session } from '../servers/session';
import type { Source } from '../workspace/texts';
import { lineText } from '../workspace/words';
import type { FileTest } from '../workspace/workspace';
import {
  candidatesAt,
  candidatesFrom,
  declarationsAmong,
  declarationsIn,
  isNamed,
  type Candidate,
  type Declaration,
} from './candidates';
import { eachGroup, notFound } from './coverage';
import { mentionsIn, mentionsOf, noteUnsearched } from './mentions';
import { isData, isIncidental } from './languages';
import type { Place } from './places';

export const FORGIVEN_LINES = 5;
/** How many mentions of a name are looked up when no outline lists it. */
const MAX_MENTIONS = 200;

function nonEmpty(scope: Scope, candidates: Candidate[], absence: string): [Candidate, ...Candidate[]] {
  const [first, ...rest] = candidates;
  if (first) return [first, ...rest];
  throw notFound(scope, absence);
}

/** The items of the first rank that has any. */
function best<T>(items: T[], rankOf: (item: T) => number): T[] {
  const ranks = Map.groupBy(items, rankOf);
  return ranks.get(Math.min(...ranks.keys())) ?? [];
}

/** 0 for an exact top-level name, 1 for a member, 2 for a local. */
function rankOf({ symbol }: Declaration, parts: string[]): number {
  if (!symbol || symbol.isLocal) return 2;
  return symbol.path.length <= parts.length ? 0 : 1;
}

/** What mentions refer to, if it has the qualified name or is written with the qualifier, as in `fs.readFile`. */
async function mentioned(scope: Scope, mentions: Place[], parts: string[]): Promise<Candidate[]> {
  const qualifier = parts.at(-2);
  if (qualifier === undefined) return candidatesAt(scope, mentions.slice(0, MAX_MENTIONS));
  const written = mentions.filter(({ file, position }) => {
    const source = scope.workspace.texts.source(file);
    const before = source
      ? lineText(source, position.line).slice(Math.max(0, position.character - 200), position.character)
      : '';
    return before.replace(/(\?\.|\.|::?|->)$/, '\n').endsWith(`${qualifier}\n`);
  });
  const asWritten = await candidatesAt(scope, written.slice(0, MAX_MENTIONS));
  if (asWritten.length > 0) return asWritten;
  return (await candidatesAt(scope, mentions.slice(0, MAX_MENTIONS))).filter(({ declarations }) =>
    declarations.some(({ file, symbol }) => symbol && isNamed(file, symbol.path, parts)),
  );
}

export async function inFile(
  scope: Scope,
  session: Session,
  file: string,
  source: Source,
  parts: string[],
): Promise<[Candidate, ...Candidate[]]> {
  const declared = best(await declarationsIn(scope, session, file, parts), (each) => rankOf(each, parts));
  const rank = declared[0] ? rankOf(declared[0], parts) : 2;
  // The file may also import a top-level symbol of this name.
  const used = rank > 0 ? await mentioned(scope, mentionsIn(session, file, source, parts.at(-1) ?? ''), parts) : [];
  const bestUsed = best(used, ({ declarations }) => rankOf(declarations[0], parts));
  const usedRank = bestUsed[0] ? rankOf(bestUsed[0].declarations[0], parts) : 3;
  const candidates =
    usedRank < rank || (usedRank === 2 && rank === 2) ? bestUsed : await candidatesFrom(scope, declared);
  return nonEmpty(
    scope,
    candidates,
    `No symbol ${parts.join('.')} in ${scope.display(file)}. Leave out filePath to search the workspace.`,
  );
}

export async function nearLine(
  scope: Scope,
  session: Session,
  file: string,
  source: Source,
  parts: string[],
  line: number,
  character: number | undefined,
): Promise<[Candidate, ...Candidate[]]> {
  const all = mentionsIn(session, file, source, parts.at(-1) ?? '');
  const declared = await declarationsIn(scope, session, file, parts);
  const distanceOf = ({ position }: Place): number => {
    const offset = (character ?? -Infinity) - 1 - position.character;
    const isPointedAt = position.line === line - 1 && offset >= 0 && offset <= (parts.at(-1) ?? '').length;
    return isPointedAt ? -1 : Math.abs(position.line + 1 - line);
  };
  const near = Map.groupBy(all, distanceOf);
  for (let distance = -1; distance <= FORGIVEN_LINES; distance++) {
    const own = declared.filter((each) => distanceOf(each) === distance);
    const [first, ...rest] =
      own.length > 0 ? await candidatesFrom(scope, own) : await mentioned(scope, near.get(distance) ?? [], parts);
    if (first) return [first, ...rest];
  }
  const lines = [...new Set(all.map(({ position }) => position.line + 1))];
  const hint =
    lines.length > 0
      ? `The word is on line ${lines.slice(0, 10).join(', ')}.`
      : 'Leave out filePath and line to search the workspace.';
  return nonEmpty(
    scope,
    [],
    `No symbol ${parts.join('.')} within ${FORGIVEN_LINES} lines of ${scope.display(file)}:${line}. ${hint}`,
  );
}

export async function inWorkspace(
  scope: Scope,
  parts: string[],
  folder?: string,
): Promise<[Candidate, ...Candidate[]]> {
  const containing = (wanted: FileTest): Promise<Grouping> =>
    scope.groupEverywhere(async (each) => {
      const files = await each.workspace.filesContaining(
        parts.at(-1) ?? '',
        (file) => each.isSource(file) && wanted(file),
      );
      return folder === undefined ? files : files.filter((file) => isInside(folder, file));
    });
  const code = await containing((file) => !isData(file));
  let candidates = await amongGroups(scope, code.groups, parts);
  if (candidates.length === 0) candidates = await amongGroups(scope, (await containing(isData)).groups, parts);
  const unserved = [...code.unserved];
  if (code.groups.length === 0 && candidates.length === 0 && unserved[0]) {
    throw new Unavailable(
      unserved.map(([reason, some]) => `${parts.join('.')} occurs in ${scope.list(some)}. ${reason}`).join(' '),
    );
  }
  for (const [reason, some] of unserved) {
    noteUnsearched(scope, candidates.length > 0 ? some.filter((file) => !isIncidental(file)) : some, reason);
  }
  if (candidates.length === 0) noteUnreadable(scope, code.groups);
  const problems = candidates.length === 0 ? scope.config.problems : [];
  const absence = `No symbol ${parts.join('.')} in ${folder === undefined ? 'the workspace' : scope.display(folder)}.`;
  return nonEmpty(scope, candidates, [absence, 'Try workspaceSymbol with part of the name.', ...problems].join(' '));
}

/** A file that holds the name but is no text to us may be why nothing was found. */
function noteUnreadable(scope: Scope, groups: Group[]): void {
  for (const file of groups.flatMap(({ files }) => files)) {
    const reading = scope.workspace.texts.read(file);
    if (reading.kind === 'unreadable') noteUnsearched(scope, [file], `it ${reading.reason}.`);
  }
}

async function amongGroups(scope: Scope, groups: Group[], parts: string[]): Promise<Candidate[]> {
  const declared = await eachGroup(scope, groups, (session, { files }) =>
    declarationsAmong(scope, session, files, parts),
  );
  const visible = best(declared, (each) => Math.max(1, rankOf(each, parts)));
  if (visible[0] && rankOf(visible[0], parts) < 2) return candidatesFrom(scope, visible);
  // Only locals, or a symbol of a library.
  const used = await eachGroup(scope, groups, (session, { files }) => {
    const mentions = files.slice(0, MAX_MENTIONS).map((file) => mentionsOf(scope, session, [file], parts.at(-1) ?? ''));
    const firsts = mentions.flatMap((each) => each.slice(0, 1));
    const ordered = [...firsts, ...mentions.flatMap((each) => each.slice(1))];
    if (ordered.length > MAX_MENTIONS && parts.length === 1) {
      scope.gaps.add(
        `Only ${MAX_MENTIONS} mentions of ${parts.join('.')} were looked up; it may name other symbols too.`,
      );
    }
    return mentioned(scope, ordered, parts);
  });
  return used.length > 0
    ? best(used, ({ declarations }) => Math.max(1, rankOf(declarations[0], parts)))
    : candidatesFrom(scope, visible);
}
