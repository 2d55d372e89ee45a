import { Alignment, similarity } from './alignment';
import type { Finding, FindingsIn } from './finding';

type Which = 'before' | 'after';

/** One way for an old and a new finding of the same source and code to be the same finding. */
interface Rule {
  /** Equal for the two; undefined where the rule does not apply. */
  key(finding: Finding, which: Which): string | undefined;
  accepts?(old: Finding, now: Finding): boolean;
}

/** Keeps thousands of identical errors from being compared each with each. */
const MAX_CANDIDATES = 50;

/** The surest first. */
function rules(alignment: Alignment): Rule[] {
  const { before, after } = alignment;
  const anchor = (finding: Finding, which: Which): string | undefined => alignment.anchor(which, finding);
  const onKeptLine = (finding: Finding, which: Which): string | undefined =>
    alignment[which].hunkOf(finding.line) === undefined ? anchor(finding, which) : undefined;
  const hunk = (finding: Finding, which: Which): string | undefined =>
    alignment[which].hunkOf(finding.line)?.toString();
  const lineText = (finding: Finding, which: Which): string =>
    `${alignment[which].column(finding)} ${alignment[which].squeezed[finding.line]}`;
  const withMessage =
    (key: Rule['key']): Rule['key'] =>
    (finding, which) =>
      key(finding, which)?.concat('\n', finding.message);
  // A diff shows a moved block as removed and added, and may pair one of its lines with a twin elsewhere.
  const eitherChanged = (old: Finding, now: Finding): boolean =>
    hunk(old, 'before') !== undefined || hunk(now, 'after') !== undefined;
  const alike = (old: Finding, now: Finding): boolean =>
    similarity(before.tokensOn(old.line), after.tokensOn(now.line)) >= 0.6;

  return [
    { key: withMessage(onKeptLine) },
    { key: withMessage(lineText), accepts: eitherChanged },
    { key: withMessage(anchor) },
    { key: onKeptLine },
    { key: withMessage(hunk) },
    { key: lineText, accepts: eitherChanged },
    { key: anchor, accepts: alike },
    { key: withMessage((finding, which) => hunk(finding, which) && ''), accepts: alike },
  ];
}

/** Maps each finding of `after` that was already in `before` to its old self. Each old finding is used once. */
export function matchFindings<Old extends Finding, Now extends Finding>(
  before: FindingsIn<Old>,
  after: FindingsIn<Now>,
): Map<Now, Old> {
  const matches = new Map<Now, Old>();
  if (before.findings.length === 0 || after.findings.length === 0) return matches;
  const unmatched = new Set(before.findings);

  for (const rule of rules(new Alignment(before.text, after.text))) {
    if (unmatched.size === 0 || matches.size === after.findings.length) break;
    const keyOf = (finding: Finding, which: Which): string | undefined =>
      rule.key(finding, which)?.concat('\n', finding.severity, '\n', finding.source, '\n', finding.code);
    const candidates = new Map<string | undefined, Old[]>();
    for (const old of unmatched) {
      const key = keyOf(old, 'before');
      if (key !== undefined && !candidates.get(key)?.push(old)) candidates.set(key, [old]);
    }
    for (const now of after.findings) {
      const group = matches.has(now) ? undefined : candidates.get(keyOf(now, 'after'));
      const old = group?.slice(0, MAX_CANDIDATES).find((candidate) => rule.accepts?.(candidate, now) ?? true);
      if (!group || !old) continue;
      group.splice(group.indexOf(old), 1);
      unmatched.delete(old);
      matches.set(now, old);
    }
  }
  return matches;
}
