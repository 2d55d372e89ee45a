import { inBatches, nextPush, reopen, roundTrip } from '../diagnostics';
import type { ReportDiagnostics } from '../dialect';
import type { Session } from '../session';

/** For a server that always clears a closed document and then publishes once: that push needs no quiet period. */
export function diagnosticsOnReopening(session: Session, files: string[], report: ReportDiagnostics): Promise<void> {
  const { documents, inbox } = session.server;
  return inBatches(files, async (file) => {
    const since = documents.has(file) ? inbox.clock : undefined;
    const cleared = async (): Promise<void> => {
      await roundTrip(session);
      if (since === undefined) return;
      // intelephense clears a moment after it has answered.
      await session.until(() => (inbox.pushes.get(file)?.at ?? 0) > since);
      await roundTrip(session);
    };
    if (await reopen(session, file, cleared)) report(file, (await nextPush(session, file)).diagnostics);
  });
}
