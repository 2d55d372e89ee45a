import path from 'node:path';
import which from 'which';
import { searchPath } from '../../platform/environment';
import { ancestors } from '../../platform/paths';
import { Unavailable } from '../../platform/report';
import { sourceFrom } from '../../workspace/texts';
import { inBatches, pullDiagnostics } from '../diagnostics';
import type { Dialect } from '../dialect';
import { readyOnceParsed } from '../readiness';
import type { Session } from '../session';

const PLATFORM_SUFFIX =
  /_((?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|zos|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)(?:_\w+)?)\.go$/;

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
  includesUnsavedFiles: true,
  symbolLimit: 100,
  // It marks no fix as preferred, and looks for imports on every request.
  fixableCodes: /^Undeclared/,
  attach(server) {
    const { root, workspace } = server;
    const placed = new Set(workspace.filesWhere((file) => file.endsWith('.go')));
    // It has a view for each module and each build, and searches only the view of the file that is asked about.
    const partOf = (file: string): string => {
      const module = ancestors(path.dirname(file), root).find((folder) =>
        workspace.files().has(path.join(folder, 'go.mod')),
      );
      const constraint = /^\/\/go:build .*/m.exec(workspace.text(file)?.slice(0, 2000) ?? '')?.[0];
      return [module === root ? '' : module, constraint, PLATFORM_SUFFIX.exec(file)?.[1]].join('');
    };
    const hasLoaded = (file: string): boolean => partOf(file) === '';
    const lost = new Set<string>();
    const place = async (session: Session, file: string): Promise<void> => {
      const ask = (): Promise<void> => pullDiagnostics(session, [file], () => placed.add(file));
      // A load that raced with the file's creation marks it as unloadable, until its package clause changes.
      const askAfterChange = (): Promise<void> => (server.documents.show(file, sourceFrom(file, '')), ask());
      await ask()
        .catch(askAfterChange)
        .catch(() => undefined);
      if (placed.has(file)) lost.delete(file);
      else lost.add(file);
    };
    return {
      ready: readyOnceParsed(),
      // It learns which package a new file is in only when it is asked to check it.
      settle(session, files) {
        const { documents } = server;
        for (const file of files) if (!documents.has(file)) placed.delete(file);
        const created = files.filter((file) => documents.has(file) && !placed.has(file));
        return inBatches(created, (file) => place(session, file));
      },
      cover: (_session, files) => Promise.resolve(files.filter((file) => lost.has(file))),
      // Opening or closing a file sets off a check of the workspace.
      diagnostics: (session, files, report) => pullDiagnostics(session, files, report, hasLoaded),
      answersClosed: (file) => placed.has(file) && workspace.files().has(file) && hasLoaded(file),
      partOf,
      hasLoaded,
    };
  },
};
