import which from 'which';
import { searchPath, type Environment } from '../../platform/environment';
import { pushDiagnostics } from '../diagnostics';
import type { Dialect } from '../dialect';
import { parsed } from '../readiness';

function shellcheckIn(environment: Environment): string | null {
  return which.sync('shellcheck', { path: searchPath(environment), nothrow: true });
}

export const bash: Dialect = {
  matches: (commandLine) => /\bbash-language-server\b/.test(commandLine),
  launch({ environment, trusted }) {
    // It runs shellcheck in the project's folder, where Windows would look for it first.
    const shellcheck = trusted ? {} : { shellcheckPath: shellcheckIn(environment) ?? '' };
    // By default it indexes 500 files.
    return { settings: { bashIde: { backgroundAnalysisMaxFiles: 100_000, ...shellcheck } } };
  },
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
        if (!shellcheckIn(server.context.environment)) {
          return 'shellcheck is not on PATH, and without it bash-language-server finds no errors.';
        }
        return pushDiagnostics(session, files, report);
      },
    };
  },
};
