// Both publish only when a file's findings change, and do so before they give its outline.
import { inBatches } from '../diagnostics';
import type { Dialect, ReportDiagnostics } from '../dialect';
import { parsed } from '../readiness';
import type { Session } from '../session';

function standingDiagnostics(session: Session, files: string[], report: ReportDiagnostics): Promise<void> {
  const { inbox, documents } = session.server;
  return inBatches(files, async (file) => {
    await parsed(session, [file]);
    await session.until(() => inbox.progress.size === 0);
    if (documents.has(file)) report(file, inbox.pushes.get(file)?.diagnostics ?? []);
  });
}

export const dart: Dialect = {
  matches: (commandLine) => /^dart(\.\w+)? language-server\b/.test(commandLine),
  launch: () => ({ env: { DASH__SUPPRESS_ANALYTICS: 'true' } }),
  attach: () => ({ diagnostics: standingDiagnostics }),
};

export const gleam: Dialect = {
  matches: (commandLine) => /^gleam(\.\w+)? lsp\b/.test(commandLine),
  projectFiles: /^gleam\.toml$/,
  // It takes any for a change to gleam.toml, and forgets which findings it has yet to clear.
  mistakesFileEvents: true,
  attach: ({ inbox }) => ({
    async diagnostics(session, files, report) {
      await standingDiagnostics(session, files, report);
      const failing = [...inbox.pushes].filter(([, push]) => push.diagnostics.some(({ severity }) => severity === 1));
      const mayHide = failing.some(([broken]) => files.some((file) => file !== broken));
      return mayHide ? 'Gleam stops at the first module with an error, so others may have errors too.' : undefined;
    },
  }),
};
