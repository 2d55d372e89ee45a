import { Unavailable, type Report } from '../platform/report';
import type { Scope } from '../servers/scope';
import type { Draft } from './draft';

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

export type Proposed = Proposal | Extract<Report, { kind: 'ambiguous' }>;

/** A doubt that would make an answer `Incomplete:` refuses an edit. */
export function requireComplete({ gaps }: Scope, doubt: string): void {
  if (gaps.size > 0) throw new Unavailable([doubt, ...gaps].join(' '));
}
