import { EXPIRED, within } from '../platform/waiting';
import { anything } from './replies';
import type { Session } from './session';

/** The last resort: how long an unknown server gets to announce that it is indexing. */
const QUIET_MS = 300;

/** For a server with no dialect: ready when it has no work in progress and, at first, has begun none for a while. */
export async function plainReady(session: Session, file: string, isFirst: boolean): Promise<void> {
  const { server } = session;
  const { inbox } = server;
  if (isFirst) await parsed(session, [file]);
  const readAt = (server.firstReadAt ??= performance.now());
  // Not counted from this call, or calls that each wait less would never see the quiet end.
  const quietLeft = (): number => Math.max(readAt, inbox.progressedAt) + QUIET_MS - performance.now();
  const beginsWork = async (): Promise<boolean> =>
    (await within(
      quietLeft(),
      session.until(() => inbox.progress.size > 0),
    )) !== EXPIRED;
  do await session.until(() => inbox.progress.size === 0);
  while (isFirst && (await beginsWork()));
}

/** For a server that holds requests while it loads, and so is ready once it has read any one file. */
export function readyOnceParsed(): (session: Session, file: string) => Promise<void> {
  let isLoaded = false;
  return async (session, file) => {
    if (!isLoaded) await parsed(session, [file]);
    isLoaded = true;
  };
}

/** Opens the files and waits until the server has read them: it cannot give an outline sooner. */
export async function parsed(session: Session, files: string[]): Promise<void> {
  const { server } = session;
  await Promise.all(
    files
      .filter((file) => server.documents.open(file) && server.supports('textDocument/documentSymbol'))
      .map((file) => session.ask(file, 'textDocument/documentSymbol', {}, anything)),
  );
}
