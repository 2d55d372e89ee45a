// For servers that publish without a version, and publish "no errors" for a document as it closes.
import { Unavailable } from '../../platform/report';
import { inBatches, nextPush } from '../diagnostics';
import type { ReportDiagnostics } from '../dialect';
import { anything } from '../replies';
import type { Session } from '../session';

/** Resolves once the server has taken in all that was sent before: it refuses unknown requests in their turn. */
export async function roundTrip(session: Session): Promise<void> {
  await session.request('sextant/roundTrip', {}, anything).catch((error: unknown) => {
    if (!(error instanceof Unavailable)) throw error;
  });
}

/** Lets the clearing pass before the file opens again, so that the next push is its verdict, however late. */
export function diagnosticsOnReopening(session: Session, files: string[], report: ReportDiagnostics): Promise<void> {
  const { documents } = session.server;
  return inBatches(files, async (file) => {
    documents.close(file);
    await roundTrip(session);
    if (documents.open(file)) report(file, (await nextPush(session, file)).diagnostics);
  });
}
