// Showing a server an edited file's old text costs it all its types, twice. The same text under another name, beside
// the file, shares them. That is not quite the same module, so its findings are believed only if they are the file's.
import type { Session } from '../servers/session';
import type { EditsSoFar } from './edits-so-far';
import { linesOf } from './evidence';
import { type Finding, findingsOf, withoutDiagnostic } from './finding';
import { matchFindings } from './matching';

/** Of edited files that no change reaches through another file, the old findings of those that have not changed. */
export async function unchangedFindings(
  session: Session,
  edits: EditsSoFar,
  now: ReadonlyMap<string, Finding[]>,
): Promise<Map<string, Finding[]>> {
  const { behaviour, entry } = session.server;
  const cases = [...now].flatMap(([file, findings]) => {
    const { before, after } = edits.changes.get(file) ?? {};
    const standIn = behaviour.standInFor?.(file);
    if (standIn === undefined || before === undefined || after === undefined) return [];
    // A finding on a new line is likely to be new, and only the file itself can show that.
    const [oldLines, lines] = [new Set(linesOf(before)), linesOf(after)];
    return findings.every(({ line }) => oldLines.has(lines[line] ?? ''))
      ? { file, standIn, before, after, findings }
      : [];
  });
  if (cases.length === 0) return new Map();
  const texts = new Map(cases.map(({ standIn, before }) => [standIn, before]));
  const { found } = await session.withTexts(texts, (leased) =>
    leased.diagnostics([...texts.keys()], entry.requestTimeout),
  );
  return new Map(
    cases.flatMap(({ file, standIn, before, after, findings }) => {
      const old = found.has(standIn) ? findingsOf(found.get(standIn) ?? []) : undefined;
      if (old?.length !== findings.length) return [];
      const pairs = [...matchFindings({ text: before, findings: old }, { text: after, findings })];
      const areSame = pairs.length === old.length && pairs.every(([one, other]) => one.message === other.message);
      return areSame ? [[file, old.map(withoutDiagnostic)] as const] : [];
    }),
  );
}
