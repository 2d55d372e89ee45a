// Fresh findings by the protocol alone. Dialects build on these.
import { EXPIRED, within } from '../platform/waiting';
import { uriOf } from '../workspace/uris';
import type { ReportDiagnostics } from './dialect';
import type { Push } from './inbox';
import { anything, pulledDiagnostics } from './replies';
import type { Session } from './session';

const BATCH = 16;
/** The last resort: how long a server that names no versions must stay silent before its push is believed. */
const QUIET_MS = 300;
/** What is assumed of a server that has not published yet. */
const LONGEST_PUSH_DELAY_MS = 3000;
/** For a server that never answers a request that it does not know. */
const ROUND_TRIP_MS = 2000;

/** A few files at a time, so that none is closed to make room while its request is out. */
export async function inBatches(files: string[], work: (file: string) => Promise<void>): Promise<void> {
  for (let start = 0; start < files.length; start += BATCH)
    await Promise.all(files.slice(start, start + BATCH).map(work));
}

export function pullDiagnostics(
  session: Session,
  files: string[],
  report: ReportDiagnostics,
  mayStayClosed?: (file: string) => boolean,
): Promise<void> {
  const method = 'textDocument/diagnostic';
  return inBatches(files, async (file) => {
    const { items } = await (mayStayClosed?.(file)
      ? session.request(method, { textDocument: { uri: uriOf(file) } }, pulledDiagnostics)
      : session.ask(file, method, {}, pulledDiagnostics));
    report(file, items);
  });
}

/** The first push from now on that is not for an older version of the open file. */
export async function nextPush(session: Session, file: string): Promise<Push> {
  const { inbox, documents } = session.server;
  let since = inbox.clock;
  const version = documents.versionOf(file) ?? 0;
  let push: Push | undefined;
  await session.until(() => {
    // Another call has closed it for a moment, and what comes meanwhile is the clearing.
    if (!documents.has(file)) since = inbox.clock;
    push = inbox.pushes.get(file);
    return push !== undefined && push.at > since && (push.version ?? version) >= version;
  });
  return push as Push;
}

/** Resolves once the server has taken in all that was sent before. The protocol has it refuse an unknown `$/` request. */
export async function roundTrip(session: Session): Promise<void> {
  const refusal = session.request('$/sextant/roundTrip', {}, anything).catch(() => undefined);
  await within(ROUND_TRIP_MS, refusal);
}

/** Closes the file, and opens it once `cleared`: many servers publish "no errors" for a document as it closes. */
export async function reopen(session: Session, file: string, cleared: () => Promise<void>): Promise<boolean> {
  const { documents } = session.server;
  const pinned = documents.isPinned(file);
  documents.close(file);
  await cleared();
  return pinned ? documents.pin(file) : documents.open(file);
}

/** Opens each file anew, since many servers stay silent when findings do not change. */
export async function pushDiagnostics(session: Session, files: string[], report: ReportDiagnostics): Promise<void> {
  const { server } = session;
  const { documents, workspace } = server;
  const check = async (file: string): Promise<void> => {
    if (!(await reopen(session, file, () => roundTrip(session)))) return;
    if (!workspace.texts.isUnsaved(file)) server.notify('textDocument/didSave', { textDocument: { uri: uriOf(file) } });
    report(file, (await pushOnOpening(session, file)).diagnostics);
  };
  // While such a file is closed, the others would be checked against its text on disk.
  const isOffDisk = (file: string): boolean => documents.overlay.has(file) || workspace.texts.isUnsaved(file);
  for (const file of files.filter(isOffDisk)) await check(file);
  await inBatches(
    files.filter((file) => !isOffDisk(file)),
    check,
  );
}

/** A push with no version may be a late word on older text. It is believed once a later one would have come. */
async function pushOnOpening(session: Session, file: string): Promise<Push> {
  const { inbox, documents } = session.server;
  const { pushDelay } = inbox;
  const openedAt = performance.now();
  const age = documents.sinceOtherText(file);
  const expectedDelay = (pushDelay ?? 0) * 1.5;
  const mayBeLate = age < (pushDelay === undefined ? LONGEST_PUSH_DELAY_MS : expectedDelay + QUIET_MS);
  let push = await nextPush(session, file);
  let delay = performance.now() - openedAt;
  while (push.version === undefined) {
    const lag = mayBeLate ? Math.max(age, expectedDelay - delay) : 0;
    const later = await within(QUIET_MS + lag, nextPush(session, file));
    if (later === EXPIRED) break;
    push = later;
    delay = performance.now() - openedAt;
  }
  inbox.pushDelay = delay;
  return push;
}

export function plainDiagnostics(session: Session, files: string[], report: ReportDiagnostics): Promise<void> {
  return (session.server.supports('textDocument/diagnostic') ? pullDiagnostics : pushDiagnostics)(
    session,
    files,
    report,
  );
}
