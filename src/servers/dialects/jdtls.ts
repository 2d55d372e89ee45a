import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { shortHash } from '../../platform/hash';
import { stateFolder } from '../../platform/locations';
import { canonical } from '../../platform/paths';
import { uriOf } from '../../workspace/uris';
import type { Dialect, Launch, LaunchContext } from '../dialect';
import { anything } from '../replies';
import type { Session } from '../session';

const status = z.object({ type: z.string(), message: z.string().nullish() });

function launch({ entry, root }: LaunchContext): Launch {
  // The launcher names its data folder after the project folder's last name alone, so two projects could share one.
  const data = path.join(stateFolder(), 'cache', 'jdtls', shortHash(`${entry.name}\n${root}`));
  const noEclipseFilesInProject = '--jvm-arg=-Djava.import.generatesMetadataFilesAtProjectRoot=false';
  // conda's launcher finds the server through a variable that is set only in an activated environment.
  const prefix = path.resolve(canonical(entry.executable ?? ''), '..', '..');
  const isConda = existsSync(path.join(prefix, 'conda-meta'));
  const settings = { java: { telemetry: { enabled: false }, symbols: { includeSourceMethodDeclarations: true } } };
  return {
    args: [noEclipseFilesInProject, ...entry.args, ...(entry.args.includes('-data') ? [] : ['-data', data])],
    env: isConda ? { CONDA_PREFIX: prefix } : {},
    initializationOptions: { settings },
    settings,
  };
}

export const jdtls: Dialect = {
  matches: (commandLine) => /^jdtls\b/.test(commandLine),
  launch,
  projectFiles: /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/,
  attach(server) {
    const { inbox, documents } = server;
    let isReady = false;
    inbox.listen('language/status', status, ({ type }) => (isReady ||= type === 'ServiceReady'));
    let knownVersions = new Map<string, number | undefined>();
    // It publishes before it replies.
    const refresh = (session: Session, file: string): Promise<unknown> => {
      const command = { command: 'java.project.refreshDiagnostics', arguments: [uriOf(file), 'thisFile', false] };
      return session.request('workspace/executeCommand', command, anything);
    };
    // Other files see a document's new text only after a delay of its own, or after a check of that document.
    const settle = async (session: Session): Promise<void> => {
      const versions = new Map(documents.files().map((file) => [file, documents.versionOf(file)]));
      for (const [file, version] of versions) if (knownVersions.get(file) !== version) await refresh(session, file);
      knownVersions = versions;
    };
    return {
      async ready(session, file) {
        await session.until(() => isReady);
        // The first check loads the compiler, which takes longer than a warm server is given.
        if (knownVersions.size === 0 && documents.open(file)) await settle(session);
      },
      settle: (session) => (isReady ? settle(session) : Promise.resolve()),
      async diagnostics(session, files, report) {
        await settle(session);
        for (const file of files.filter((each) => documents.sourceOf(each))) {
          documents.open(file);
          const since = inbox.clock;
          await refresh(session, file);
          const push = inbox.pushes.get(file);
          if (push && push.at > since) report(file, push.diagnostics);
        }
      },
    };
  },
};
