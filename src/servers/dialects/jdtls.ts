import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { shortHash, stateFolder } from '../../platform/locations';
import { canonical } from '../../platform/paths';
import { uriOf } from '../../workspace/uris';
import type { Dialect, Launch, LaunchContext } from '../dialect';
import { anything } from '../replies';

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
    return {
      ready: (session) => session.until(() => isReady),
      async diagnostics(session, files, report) {
        for (const file of files) {
          if (!documents.open(file)) continue;
          // It publishes before it replies.
          const command = { command: 'java.project.refreshDiagnostics', arguments: [uriOf(file), 'thisFile', false] };
          const since = inbox.clock;
          await session.request('workspace/executeCommand', command, anything);
          const push = inbox.pushes.get(file);
          if (push && push.at > since) report(file, push.diagnostics);
        }
      },
    };
  },
};
