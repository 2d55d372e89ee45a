import type { ServerEntry } from '../config/types';
import { isInside } from '../platform/paths';
import { Incomplete, isExpected, plural, type Report, Unavailable } from '../platform/report';
import { readNamed, resolvePath } from '../servers/access';
import type { Group, Scope } from '../servers/scope';
import { ServerEnded } from '../servers/server';
import { type Finding, findingsOf, rowsOf, tally } from './finding';
import { standsAlone } from './impact/languages';
import type { Parsers } from './parsers';
import { syntaxFindings } from './syntax';

/** Files that no server answered for, and why. */
type Missed = [reason: string, files: string[]];

/** The errors and warnings in a file, a folder or the whole workspace. */
export async function diagnostics(scope: Scope, parsers: Parsers, filePath: string | undefined): Promise<Report> {
  const target = filePath ? resolvePath(scope, filePath) : scope.folder;
  const isFolder = scope.workspace.lists(target);
  if (!isFolder) readNamed(scope, target);
  const select = (each: Scope, wanted: (file: string) => boolean): string[] =>
    isFolder
      ? each.workspace.filesWhere(wanted).filter((file) => !filePath || isInside(target, file))
      : [target].filter(() => each === scope);

  const linters: Group[] = [];
  const { groups, unserved } = await scope.groupEverywhere((each) => {
    const lintersOf = (file: string): ServerEntry[] => each.configOf(file).linters(file);
    const caveatsOf = (file: string): string[] => each.configOf(file).linterCaveats(file);
    const linted = select(each, (file) => lintersOf(file).length + caveatsOf(file).length > 0);
    for (const caveat of linted.flatMap(caveatsOf)) scope.gaps.add(caveat);
    linters.push(...each.groupsOf(linted, (file) => lintersOf(file).map((entry) => each.assign(file, entry))));
    return select(each, (file) => each.isSource(file));
  });
  const found = new Map<string, Finding[]>();
  const add = (file: string, findings: Finding[]): unknown => found.set(file, findings.concat(found.get(file) ?? []));
  const silenced = groups.filter(({ entry }) => !entry.diagnostics);
  const asked = groups.filter(({ entry }) => entry.diagnostics);
  const [missed, unlinted] = await Promise.all([askAll(scope, asked, add), askAll(scope, linters, add)]);

  const unchecked: Missed[] = [
    ...unlinted,
    ...silenced.map(({ entry, files }): Missed => [`"diagnostics" is off for ${entry.name}.`, files]),
  ];
  const notes: string[] = [];
  for (const [reason, files] of [...unserved, ...missed]) {
    const parsed = await checkSyntax(scope, parsers, files, add);
    // Nearly every project has some JSON and no server for it, and syntax is most of what there is to check.
    const isAside = isFolder && asked.length > 0 && unserved.has(reason) && files.every(standsAlone);
    const rest = files.filter((file) => !parsed.has(file));
    if (parsed.size > 0 && isAside) notes.push(...parsed);
    else if (parsed.size > 0) scope.gaps.add(`syntax only for ${scope.list([...parsed])}: ${reason}`);
    if (rest.length > 0) unchecked.push([reason, rest]);
  }
  if (found.size === 0 && missed.length + unlinted.length === 0) {
    throw new Unavailable(unchecked.map(([reason]) => reason).join(' ') || 'No server claims a file there.');
  }
  for (const [reason, files] of unchecked) scope.gaps.add(`${scope.list(files)} went unchecked: ${reason}`);

  if (found.size === 0) throw new Incomplete('Nothing could be checked.');

  const located = [...found].flatMap(([file, findings]) => findings.map((finding) => ({ file, finding })));
  const extent = `checked ${isFolder ? plural(found.size, 'file') : scope.display(target)}`;
  const aside = notes.length > 0 ? `, ${scope.list(notes)} for syntax alone` : '';
  return { kind: 'found', headline: `${tally(located)} (${extent}${aside})`, rows: rowsOf(located) };
}

async function askAll(
  scope: Scope,
  groups: Group[],
  add: (file: string, findings: Finding[]) => unknown,
): Promise<Missed[]> {
  const ask = async (group: Group): Promise<Missed> => {
    const { entry, files } = group;
    try {
      const session = await group.scope.sessionOf(group, files[0]);
      // Many files take longer than one request may.
      const milliseconds = files.length > 1 ? scope.remaining : Math.min(scope.remaining, entry.requestTimeout);
      const { found, caveat } = await session.diagnostics(files, milliseconds);
      for (const [file, each] of found) add(file, findingsOf(each));
      if (caveat && files.every((file) => found.has(file))) scope.gaps.add(caveat);
      return [caveat ?? `${entry.name} did not answer.`, files.filter((file) => !found.has(file))];
    } catch (error) {
      // The whole read is tried again on the server's successor.
      if (!isExpected(error) || (error instanceof ServerEnded && !entry.diagnosticsOnly && groups.length === 1))
        throw error;
      return [error.message, files];
    }
  };
  return (await Promise.all(groups.map(ask))).filter(([, files]) => files.length > 0);
}

/** Returns the files that it could parse. */
async function checkSyntax(
  scope: Scope,
  parsers: Parsers,
  files: string[],
  add: (file: string, findings: Finding[]) => unknown,
): Promise<Set<string>> {
  const parsed = new Set<string>();
  const deadline = performance.now() + scope.config.options.checkTimeout;
  for (const file of files) {
    if (parsed.size > 0 && performance.now() > deadline) break;
    const text = scope.workspace.text(file);
    const findings = text === undefined ? undefined : await syntaxFindings(parsers, file, text);
    if (!findings) continue;
    add(file, findings);
    parsed.add(file);
  }
  return parsed;
}
