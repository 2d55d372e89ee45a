import { EXPIRED, within } from '../platform/waiting';
import { anything } from './replies';
import type { Session } from './session';

/** The last resort: how long an unknown server gets to announce that it is indexing. */
const QUIET_MS = 300;

/** For a server with no dialect: ready when it has no work in progress and, at first, has begun none for a while. */
export async function plainReady(session: Session, file: string, isFirst: boolean): Promise<void> {
  const { inbox } = session.server;
  if (isFirst) await parsed(session, [file]);
  do await session.until(() => inbox.progress.size === 0);
  while (
    isFirst &&
    (await within(
      QUIET_MS,
      session.until(() => inbox.progress.size > 0),
    )) !== EXPIRED
  );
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
