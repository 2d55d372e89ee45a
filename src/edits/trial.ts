// A rename can be complete and still break the build: the new name is taken, or a type matched another by its
// members' names alone. So servers that can check text that is not on disk are shown the result before it is written.
import { findingsOf, rowsOf, type Located } from '../checks/finding';
import { eachGroup } from '../navigation/coverage';
import { plural, someOf, Unavailable } from '../platform/report';
import type { Scope } from '../servers/scope';
import type { Session } from '../servers/session';
import type { Draft } from './draft';

/** Checks the files that hold the old name. What else breaks is left to the check after the edit. */
export async function requireNoNewErrors(
  scope: Scope,
  draft: Draft,
  word: string,
  servers: Set<string>,
): Promise<void> {
  if (draft.changes().some(({ from, to }) => from !== to)) return;
  const { groups } = await scope.groupEverywhere((each) =>
    each.workspace.filesContaining(word, (file) => each.isSource(file)),
  );
  const own = groups.filter(({ entry }) => servers.has(entry.name) && entry.diagnostics);
  const errors = await eachGroup(scope, own, (session, { files }) => newErrors(session, files, draft.texts()));
  if (errors.length === 0) return;
  const rows = rowsOf(errors).map(({ file, line, text }) => `${scope.display(file)}:${line} ${text}`);
  throw new Unavailable(`The rename would cause ${plural(errors.length, 'error')}: ${someOf(rows, 3)}.`);
}

async function newErrors(
  session: Session,
  files: string[],
  texts: Map<string, string | undefined>,
): Promise<Located[]> {
  const { server } = session;
  const { dialect, behaviour, entry } = server;
  const answersWhenAsked = behaviour.diagnostics !== undefined || server.supports('textDocument/diagnostic');
  const takesAll = [...texts.keys()].every((file) => entry.languageOf(file) !== undefined);
  if (!answersWhenAsked || !takesAll || dialect.checksDiskOnly || dialect.mixesTexts || behaviour.importsFromDisk)
    return [];
  const errorsIn = async (asked: Session, some: string[]): Promise<Map<string, Located[]>> => {
    const { found } = await asked.diagnostics(some, entry.requestTimeout);
    return new Map(
      [...found].map(([file, diagnostics]) => {
        const errors = findingsOf(diagnostics).filter(({ severity }) => severity === 'error');
        return [file, errors.map((finding) => ({ file, finding }))];
      }),
    );
  };
  const after = await session.withTexts(texts, (inside) => errorsIn(inside, files));
  const faulty = [...after].filter(([, errors]) => errors.length > 0).map(([file]) => file);
  if (faulty.length === 0) return [];
  // An old error's message may hold the name, but it keeps its code and its line.
  const keyOf = ({ finding }: Located): string => `${finding.line} ${finding.code}`;
  return [...(await errorsIn(session, faulty))].flatMap(([file, before]) => {
    const now = after.get(file) ?? [];
    const old = Map.groupBy(before, keyOf);
    return now.length > before.length ? now.filter((error) => !old.get(keyOf(error))?.pop()) : [];
  });
}
