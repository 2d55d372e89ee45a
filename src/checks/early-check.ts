// Finding the files that an edit affects keeps only us busy. Meanwhile the server can check the edited ones.
import { setImmediate } from 'node:timers/promises';
import type { ServerEntry } from '../config/types';
import type { Group, Scope } from '../servers/scope';
import type { Server } from '../servers/server';
import type { Findings } from '../servers/session';

/** Nothing cancels this work, so it stays small. */
const MAX_FILES = 4;
/** In a larger project, switching a server back to the old text for the dependents costs more than waiting for them. */
const MAX_PROJECT_FILES = 5000;

export interface Pending {
  files: string[];
  /** It never rejects: the check itself tells of any failure. */
  findings: Promise<Findings | undefined>;
}

/** A check of the files that were just written, which began before anything else was known of the edit. */
export class EarlyCheck {
  private readonly pending = new Map<Server, Pending>();

  /** Undefined if a server is not ready for it, or had better see a file's old text first. */
  static async begin(
    scope: Scope,
    written: string[],
    wantsOld: (entry: ServerEntry, file: string) => boolean,
  ): Promise<EarlyCheck | undefined> {
    const { groups } = scope.group(written.length <= MAX_FILES ? written : []);
    if (groups.length === 0 || !groups.every((group) => isReady(group, wantsOld))) return undefined;
    const check = new EarlyCheck();
    for (const group of groups) check.ask(group).catch(() => undefined);
    // The requests go out.
    await setImmediate();
    return check;
  }

  /** What the server is still working on. Once it has answered it has the findings at hand, and is simply asked again. */
  take(server: Server): Pending | undefined {
    const pending = this.pending.get(server);
    this.pending.delete(server);
    return pending;
  }

  private async ask(group: Group): Promise<void> {
    const { scope, files, entry } = group;
    const session = (await scope.sessionOf(group, files[0])).uncancellable();
    const findings = session.diagnostics(files, entry.requestTimeout).catch(() => undefined);
    this.pending.set(session.server, { files, findings });
    await findings;
    this.pending.delete(session.server);
  }
}

function isReady(
  { scope, entry, root, files }: Group,
  wantsOld: (entry: ServerEntry, file: string) => boolean,
): boolean {
  const slot = scope.services.pool.find(entry.name, root);
  const isSmall = scope.workspace.files().size <= MAX_PROJECT_FILES;
  const behaviour = entry.diagnostics && slot?.state === 'running' ? slot.server?.behaviour : undefined;
  return files.every(
    (file) =>
      scope.workspace.files().has(file) &&
      behaviour?.hasLoaded?.(file) &&
      (behaviour.standInFor?.(file) !== undefined || (isSmall && !wantsOld(entry, file))),
  );
}
