import { setImmediate } from 'node:timers/promises';
import { outlineOf } from '../servers/outline';
import { anything } from '../servers/replies';
import type { Scope } from '../servers/scope';
import type { Session } from '../servers/session';
import { standsAlone } from './impact/languages';
import type { Tracker } from './tracker';

const MAX_SERVERS = 2;
/** The agent's own first search may have to wait for it. */
const REHEARSAL_MS = 500;
/** A language with a smaller share of the source files is started when it is first edited. */
const MIN_SHARE = 0.1;

/** While the model thinks, starts the servers of the folder's main languages, each where files were last edited. */
export function warmUp(tracker: Tracker): void {
  // The hook's reply goes out first. A server that fails says why when it is needed.
  setImmediate()
    .then(() => tracker.inScope((scope) => startLikelyServers(scope, tracker)))
    .then(() => tracker.headStart.whenIdle())
    .catch(() => undefined);
}

async function startLikelyServers(scope: Scope, tracker: Tracker): Promise<void> {
  const { workspace, config } = scope;
  const sources = workspace.filesWhere((file) => !standsAlone(file) && config.route(file).kind === 'server');
  const writtenAt = (file: string): number => workspace.files().get(file)?.mtimeMs ?? 0;
  const nameOf = (file: string): string | undefined => {
    const route = config.route(file);
    return route.kind === 'server' && route.entry.diagnostics ? route.entry.name : undefined;
  };
  const likely = [...Map.groupBy(sources, nameOf)]
    .filter(([name, files]) => name !== undefined && files.length >= sources.length * MIN_SHARE)
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_SERVERS);
  await Promise.allSettled(
    likely.map(async ([, files]) => {
      const file = files.reduce((a, b) => (writtenAt(b) > writtenAt(a) ? b : a));
      const isCold = !scope.services.pool.in(scope.folder).some(({ entry }) => entry.name === nameOf(file));
      const session = await scope.session(file);
      if (session.server.dialect.checksDiskOnly) await tracker.recordBeforeEdits(scope, session);
      else if (isCold) await rehearse(scope, session, file);
    }),
  );
}

/** A server that has loaded a project still does much of its work on the first search. */
async function rehearse(scope: Scope, session: Session, file: string): Promise<void> {
  const [first] = await outlineOf(session, file);
  if (!first) return;
  const { position } = first;
  const name = first.path.at(-1) ?? '';
  await scope.workspace.filesContaining(name, (each) => session.server.entry.languageOf(each) !== undefined);
  const params = { position, context: { includeDeclaration: true } };
  const search = session.run((inside) => inside.ask(file, 'textDocument/references', params, anything), REHEARSAL_MS);
  await search.catch(() => undefined);
}
