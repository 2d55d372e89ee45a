import which from 'which';
import { searchPath } from '../../platform/environment';
import { pushDiagnostics } from '../diagnostics';
import type { Dialect } from '../dialect';
import { parsed } from '../readiness';

export const bash: Dialect = {
  matches: (commandLine) => /\bbash-language-server\b/.test(commandLine),
  launch: () => ({
    // By default it indexes 500 files.
    settings: { bashIde: { backgroundAnalysisMaxFiles: 100_000 } },
  }),
  outlinesClosedFiles: true,
  blindToDependents: true,
  guessesDefinitions: true,
  listsNamesakes: true,
  attach(server) {
    let isIndexed = false;
    return {
      onLog(message) {
        isIndexed ||= message.includes('BackgroundAnalysis: Completed');
      },
      ready: (session) => session.until(() => isIndexed),
      settle: (session, files) => parsed(session, files),
      async diagnostics(session, files, report) {
        if (!which.sync('shellcheck', { path: searchPath(server.context.environment), nothrow: true })) {
          return 'shellcheck is not on PATH, and without it bash-language-server finds no errors.';
        }
        return pushDiagnostics(session, files, report);
      },
    };
  },
};
