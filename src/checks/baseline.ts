import { Incomplete } from '../platform/report';
import type { Scope } from '../servers/scope';
import type { FileTest } from '../workspace/workspace';
import { isOtherCode, projectFileOf } from './impact/languages';
import { Snapshot } from './snapshot';
import { hasParser } from './syntax';

/** The workspace as it was when a task began. */
export interface Baseline {
  /** Names it in a headline, such as "HEAD". */
  label: string;
  snapshot: Snapshot;
}

/** The files whose old text a check may need. */
export function sourcesIn(scope: Scope): FileTest {
  return (file) =>
    hasParser(file) ||
    isOtherCode(file) ||
    scope.isSource(file) ||
    projectFileOf(file) !== undefined ||
    scope.config.linters(file).length > 0;
}

export async function baselineAt(scope: Scope, revision: string): Promise<Baseline> {
  const { workspace, request } = scope;
  const snapshot = await Snapshot.atRevision(workspace, request.caller.environment, sourcesIn(scope), revision);
  if (snapshot) return { label: revision, snapshot };
  throw new Incomplete(
    'There is no baseline to tell new errors from old: this folder is not in a git repository, or git is not on ' +
      'PATH. The diagnostics operation lists all errors.',
  );
}
