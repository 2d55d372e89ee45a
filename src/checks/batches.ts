import type { Findings, Session } from '../servers/session';
import type { Workspace } from '../workspace/workspace';

export interface Limit {
  files: number;
  bytes: number;
}

/** `caveat` says why files are missing. */
export interface Answers extends Findings {
  /** Why the findings of those that are there may not be all. */
  doubt: string | undefined;
}

/** Enough to keep a server busy, and little for another call to wait behind. */
export const BATCH: Limit = { files: 32, bytes: 256 * 1024 };

export function bytesOf(workspace: Workspace, files: readonly string[]): number {
  return files.reduce((sum, file) => sum + (workspace.files().get(file)?.size ?? 0), 0);
}

/** The first files, up to the one that reaches the limit. */
export function firstWithin(workspace: Workspace, files: readonly string[], limit: Limit): string[] {
  const taken: string[] = [];
  let room = limit.bytes;
  for (const file of files) {
    if (taken.length >= limit.files || room <= 0) break;
    taken.push(file);
    room -= bytesOf(workspace, [file]);
  }
  return taken;
}

/**
 * Findings for the files, a batch at a time, until the server fails to answer for a whole batch. `goOn` is called after
 * each, and may end it early.
 */
export async function askInBatches(session: Session, files: readonly string[], goOn: () => boolean): Promise<Answers> {
  const { workspace, dialect, entry } = session.server;
  const all: Answers = { found: new Map(), caveat: undefined, doubt: undefined };
  for (let rest = files; rest.length > 0;) {
    const batch = dialect.checksDiskOnly ? [...rest] : firstWithin(workspace, rest, BATCH);
    const { found, caveat } = await session.diagnostics(batch, entry.requestTimeout);
    for (const [file, diagnostics] of found) all.found.set(file, diagnostics);
    if (!batch.every((file) => found.has(file))) return { ...all, caveat: caveat ?? `${entry.name} did not answer.` };
    all.doubt ??= caveat;
    rest = goOn() ? rest.slice(batch.length) : [];
  }
  return all;
}
