import { Alignment } from './alignment';
import type { Finding, FindingsIn } from './finding';
import { matchFindings } from './matching';

/** Whose change it was: this conversation's, another conversation's, or nobody's that we know. */
export type Author = 'own' | 'other' | 'unknown';

/** What stays with a new finding for as long as it is open, wherever it moves. */
export interface Story {
  readonly author: Author;
  /** The workspace's version when its cause was first seen. */
  readonly since: number;
  told: boolean;
  handedBack: boolean;
}

export interface Introduced extends Finding {
  story: Story;
}

/** One source's new findings in one file. */
export interface Verdict extends FindingsIn<Introduced> {
  /** How many of the file's old errors are gone; undefined if the old ones were not asked for. */
  fixed: number | undefined;
  /** Why they may not be all. */
  gaps: string[];
  /** `none`: not even the syntax could be checked. */
  depth: 'server' | 'syntax' | 'none';
}

/** Why a file's verdict is out of date. */
export interface Cause {
  since: number;
  /** Who changed the file itself. */
  direct?: Author;
  /** Who changed what it depends on. */
  indirect: Set<Author>;
}

export interface Comparison {
  now: FindingsIn;
  /** Undefined if it was not asked for. */
  old: FindingsIn | undefined;
  /** Findings that were open at the baseline, but that an earlier turn of the conversation introduced. */
  carried: FindingsIn | undefined;
  previous: FindingsIn<Introduced> | undefined;
  cause: Cause | undefined;
}

export interface Compared extends Omit<Verdict, 'gaps' | 'depth'> {
  /** The old errors that `fixed` counts. */
  gone: Finding[];
}

export function compare({ now, old, carried, previous, cause }: Comparison): Compared {
  const inOld = old ? matchFindings(old, now) : new Map<Finding, Finding>();
  const notOld = old && carried ? matchFindings(carried, old) : new Map<Finding, Finding>();
  const introduced = now.findings.filter((finding) => {
    const oldSelf = inOld.get(finding);
    return !oldSelf || notOld.has(oldSelf);
  });
  const earlier = previous && matchFindings(previous, { text: now.text, findings: introduced });
  const authorOf = attribution(cause, previous?.text ?? old?.text ?? '', now.text);
  const survivors = new Set(inOld.values());
  const gone = old?.findings.filter((finding) => finding.severity === 'error' && !survivors.has(finding));
  return {
    text: now.text,
    gone: gone ?? [],
    fixed: gone?.length,
    findings: introduced.map((finding) => {
      const { story, fix = finding.fix } = earlier?.get(finding) ?? {};
      const fresh = (): Story => ({
        author: authorOf(finding),
        since: cause?.since ?? 0,
        told: false,
        handedBack: false,
      });
      return { ...finding, fix, story: story ?? fresh() };
    }),
  };
}

/** Where one author changed the file and another what it depends on, the first answers for the lines that changed. */
function attribution(cause: Cause | undefined, before: string, after: string): (finding: Finding) => Author {
  const indirect = (['own', 'other', 'unknown'] as const).find((author) => cause?.indirect.has(author));
  const direct = cause?.direct;
  if (!direct || !indirect || direct === indirect) return () => direct ?? indirect ?? 'unknown';
  const { after: side } = new Alignment(before, after);
  return ({ line }) => (side.hunkOf(line) === undefined ? indirect : direct);
}
