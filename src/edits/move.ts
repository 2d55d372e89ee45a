import path from 'node:path';
import picomatch from 'picomatch';
import type { Parsers } from '../checks/parsers';
import { eachGroup } from '../navigation/coverage';
import { noteUnsearched } from '../navigation/mentions';
import { areKin } from '../navigation/languages';
import { canonical } from '../platform/paths';
import { Unavailable } from '../platform/report';
import { readNamed, writtenPath } from '../servers/access';
import type { Scope } from '../servers/scope';
import type { Session } from '../servers/session';
import { statOf } from '../platform/stamp';
import { uriOf } from '../workspace/uris';
import { askForEdit } from './asking';
import { Draft, type FileChange } from './draft';
import { requireComplete, requireSameSyntax, type Proposal } from './proposal';
import { mergedSteps, refuseLink, type Step } from './steps';

const METHOD = 'workspace/willRenameFiles';
const BY_HAND = 'Move it and mend its importers by hand; checkEdits then lists what is left.';

export async function proposeMove(
  scope: Scope,
  parsers: Parsers,
  { filePath, newPath }: { filePath?: string | undefined; newPath?: string | undefined },
): Promise<Proposal> {
  if (filePath === undefined || newPath === undefined) throw new Unavailable('moveFile needs filePath and newPath.');
  if (/[\\/]$/.test(newPath)) throw new Unavailable("newPath is the file's whole new path, with its name.");
  const file = canonical(entryAt(scope, filePath));
  const to = entryAt(scope, newPath);
  const move: Step = { kind: 'move', file, to };
  if (!statOf(file)?.isFile()) readNamed(scope, file);
  // Refused before any server is waited for.
  new Draft(scope).apply([move]);

  const own = await scope.session(file);
  const refusal = refusalOf(own, file, to);
  if (refusal !== undefined) throw new Unavailable(`${refusal} ${BY_HAND}`);
  const words = namesOf(file);
  const isRelated = (other: string): boolean => own.server.entry.languageOf(other) !== undefined || areKin(file, other);
  const { groups, unserved } = await scope.groupEverywhere(async ({ workspace }) => {
    const searches = words.map((word) => workspace.filesContaining(word, isRelated));
    const mentioning = (await Promise.all(searches)).flat();
    // An index file is imported by its package's name, or as "..", which any file of its language may do.
    const all =
      words.length > 1 ? workspace.filesWhere((other) => own.server.entry.languageOf(other) !== undefined) : [];
    return [...new Set([...mentioning, ...all])];
  });
  for (const [reason, files] of unserved) noteUnsearched(scope, files, reason);
  const others = await eachGroup(scope, groups, (session) => {
    const reason = refusalOf(session, file, to);
    return reason === undefined ? Promise.resolve([session]) : Promise.reject(new Unavailable(reason));
  });
  requireComplete(scope, `The importers of ${scope.display(file)} may not all be known.`);

  const files = [{ oldUri: uriOf(file), newUri: uriOf(to) }];
  const replies = [...new Set([own, ...others])].map((session) => askForEdit(scope, session, file, METHOD, { files }));
  const draft = new Draft(scope).apply(mergedSteps([...(await Promise.all(replies)), [move]]));
  await requireSameSyntax(scope, parsers, draft, 'Imports cannot spell the new path, or the server has outdated text.');
  const subject = `${scope.display(file)} to ${scope.display(to)}`;
  return { kind: 'proposal', intent: `move ${subject}`, done: `Moved ${subject}`, draft, words };
}

/** After a move: the files that still give the old path, as in package.json, `vi.mock('./a')` or `new URL('./a.js', …)`. */
export async function remainingPaths(
  scope: Scope,
  changes: FileChange[],
  { words: [stem = ''] }: Proposal,
): Promise<string[]> {
  const { workspace } = scope;
  await workspace.refresh();
  const withoutEnding = (file: string): string => file.replace(/\.[cm]?[jt]sx?$/, '');
  const vacated = new Set(changes.flatMap(({ from, to }) => (from && from !== to ? withoutEnding(from) : [])));
  const kept = new Set(changes.flatMap(({ to }) => (to ? withoutEnding(to) : [])));
  const isOldPath = (file: string, text: string): boolean => {
    const named = withoutEnding(path.resolve(file, '..', text));
    return /[./]/.test(text) && vacated.has(named) && !kept.has(named);
  };
  const candidates = await workspace.filesContaining(stem, (file) => file.endsWith('.json') || scope.isSource(file));
  const files = candidates.filter((file) =>
    workspace
      .text(file)
      ?.match(/(?<=['"`])[\w./@-]+(?=['"`])/g)
      ?.some((text) => isOldPath(file, text)),
  );
  return files.length > 0 ? [`The old path is still in ${scope.list(files)}.`] : [];
}

/** Its folder is canonical, and its own name is as written: it may differ from the old one in letter case alone. */
function entryAt(scope: Scope, written: string): string {
  if (/\p{Cc}/u.test(written)) throw new Unavailable(`${JSON.stringify(written)} holds a control character.`);
  const plain = writtenPath(written);
  const file = path.resolve(scope.request.displayFolder ?? scope.folder, plain);
  refuseLink(file);
  return path.join(canonical(path.dirname(file)), path.basename(file));
}

/** The words by which an import may name the file. */
function namesOf(file: string): string[] {
  const stem = /^\.?[^.]*/.exec(path.basename(file))?.[0] ?? '';
  return ['index', '__init__', 'mod'].includes(stem) ? [stem, path.basename(path.dirname(file))] : [stem];
}

function refusalOf({ server, name }: Session, file: string, to: string): string | undefined {
  const filters = server.capabilities?.workspace?.fileOperations?.willRename?.filters ?? [];
  const isOffered =
    server.supports(METHOD) ||
    filters.some(({ pattern: { glob, matches, options } }) => {
      const matcher = picomatch(glob, { dot: true, nocase: options?.ignoreCase });
      return matches !== 'folder' && matcher(file.replaceAll(path.sep, '/'));
    });
  return isOffered ? server.dialect.refusesMove?.(file, to) : `${name} cannot update imports when this file moves.`;
}
