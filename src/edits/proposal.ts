import type { Parsers } from '../checks/parsers';
import { syntaxFindings } from '../checks/syntax';
import { Unavailable, type Ambiguous } from '../platform/report';
import type { Scope } from '../servers/scope';
import { pathOf, type Draft } from './draft';

/** An edit that has been worked out, and not yet written. */
export interface Proposal {
  kind: 'proposal';
  /** Such as "rename f to g", and "Renamed f to g". */
  intent: string;
  done: string;
  draft: Draft;
  /** A file that holds one of these may be concerned, so a change to it meanwhile outdates the edit. */
  words: string[];
}

export type Proposed = Proposal | Ambiguous;

/** A doubt that would make an answer `Incomplete:` refuses an edit. */
export function requireComplete({ gaps }: Scope, doubt: string): void {
  if (gaps.size > 0) throw new Unavailable([doubt, ...gaps].join(' '));
}

/** For edits that only swap names or paths, and so cannot rightly break the syntax. */
export async function requireSameSyntax(scope: Scope, parsers: Parsers, draft: Draft, cause: string): Promise<void> {
  for (const change of draft.changes()) {
    const file = pathOf(change);
    const errors = async (text: string): Promise<number> => (await syntaxFindings(parsers, file, text))?.length ?? 0;
    if ((await errors(change.after)) > 0 && (await errors(change.before)) === 0)
      throw new Unavailable(`${scope.display(file)} would no longer parse. ${cause}`);
  }
}
