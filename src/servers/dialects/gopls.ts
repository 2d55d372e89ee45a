import which from 'which';
import { searchPath } from '../../platform/environment';
import { Unavailable } from '../../platform/report';
import { pullDiagnostics } from '../diagnostics';
import type { Dialect } from '../dialect';
import { parsed } from '../readiness';

export const gopls: Dialect = {
  matches: (commandLine) => /\bgopls\b/.test(commandLine),
  recognises: ({ serverInfo }) => serverInfo?.name === 'gopls',
  launch({ environment }) {
    // Without it gopls starts, and then fails each request with "no views".
    if (which.sync('go', { path: searchPath(environment), nothrow: true }) === null) {
      throw new Unavailable('gopls needs the go command, which is not on PATH. Install Go from https://go.dev/dl/.');
    }
    return {
      initializationOptions: { pullDiagnostics: true, diagnosticsDelay: '0s', symbolScope: 'workspace' },
    };
  },
  outlinesClosedFiles: true,
  importsUnsavedFiles: true,
  symbolLimit: 100,
  attach() {
    let isLoaded = false;
    return {
      async ready(session, file) {
        if (!isLoaded) await parsed(session, [file]);
        isLoaded = true;
      },
      // It learns which package a new file is in only when it is asked to check it.
      settle: (session, files) =>
        pullDiagnostics(
          session,
          files.filter((file) => session.server.documents.has(file)),
          () => undefined,
        ),
      diagnostics: pullDiagnostics,
    };
  },
};
