// One timed answer, and whether it was right.
import type { Reply } from './contender';

/** The rows of the report, in its order. The other operations follow under their own names. */
export const MEASURES = {
  cold: 'First references on a cold server',
  prompt: 'First references, 3 s after the prompt hook',
  position: 'Warm references by position, first touch',
  positionAgain: 'Warm references by position, repeated',
  name: 'Warm references by name alone, first touch',
  nameAgain: 'Warm references by name alone, repeated',
  emptyTool: 'A tool that does nothing, in the same VS Code',
  callers: 'Who calls X, and with what',
  shell: 'References straight after a shell edit',
  clean: 'Verdict on a clean edit',
  broken: 'Verdict on broken callers',
  cleanSeen: 'Verdict on a clean edit, after a look at the function',
  brokenSeen: 'Verdict on broken callers, after a look at the function',
  commandLine: 'A warm command line query, beside a bare Node start',
  idleHook: 'An idle hook, beside a bare Node start',
  baselineFirst: 'Baseline: the first prompt hook in a git checkout',
  baseline: 'Baseline: a later prompt hook, with 20 changed files',
  baselineNoGit: 'Baseline: the first prompt hook without git',
};

export interface Sample {
  project: string;
  contender: string;
  measure: string;
  subject: string;
  reply: Reply;
  /** Undefined where there is no reference. `flagged`: it said itself that it may not be right. */
  outcome?: 'right' | 'flagged' | 'wrong';
  expected: number;
  missing: string[];
  extra: string[];
}

export interface Results {
  samples: Sample[];
  memory: { project: string; after: string; megabytes: number }[];
  /** Sessions that ended with an error. */
  failures: string[];
  /** What each project took. */
  times: { project: string; seconds: number }[];
}

export interface Expectation {
  places?: string[];
  mentions?: string[];
  /** Places that neither count nor harm. */
  tolerated?: (place: string) => boolean;
}

export function judge(reply: Reply, { places, mentions, tolerated }: Expectation) {
  const expected = [...new Set(places ?? mentions)];
  const missing = expected.filter((item) => !(places ? reply.places : reply.text).includes(item));
  const extra = places
    ? [...new Set(reply.places)].filter((place) => !places.includes(place) && !tolerated?.(place))
    : [];
  const checked = missing.length + extra.length === 0 ? 'right' : 'wrong';
  const outcome: Sample['outcome'] = reply.flagged ? 'flagged' : (places ?? mentions) && checked;
  return { outcome, expected: expected.length, missing, extra };
}
