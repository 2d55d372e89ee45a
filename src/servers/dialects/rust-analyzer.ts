import * as z from 'zod';
import { uriOf } from '../../workspace/uris';
import type { Dialect } from '../dialect';

const serverStatus = z.object({ quiescent: z.boolean(), health: z.string(), message: z.string().nullish() });
const OPTIONS = {
  // A folder of its own under target/, so that the user's builds never wait for its lock.
  cargo: { targetDir: true },
  workspace: { symbol: { search: { kind: 'all_symbols', limit: 1000 } } },
};

export const rustAnalyzer: Dialect = {
  matches: (commandLine) => /\brust-analyzer\b/.test(commandLine),
  recognises: ({ serverInfo }) => serverInfo?.name === 'rust-analyzer',
  launch: () => ({
    initializationOptions: OPTIONS,
    settings: { 'rust-analyzer': OPTIONS },
    capabilities: { experimental: { serverStatusNotification: true } },
  }),
  projectFiles: /^(Cargo\.toml|rust-project\.json)$/,
  outlinesClosedFiles: true,
  checksDiskOnly: true,
  symbolLimit: 1000,
  attach(server) {
    const { inbox } = server;
    let status: z.infer<typeof serverStatus> | undefined;
    inbox.listen('experimental/serverStatus', serverStatus, (params) => (status = params));
    return {
      ready: (session) => session.until(() => status?.quiescent === true),
      // Its own analysis finds few errors; the compiler's come from a check that a save starts.
      async diagnostics(session, files, report) {
        const since = inbox.clock;
        for (const file of files.slice(0, 1))
          server.notify('textDocument/didSave', { textDocument: { uri: uriOf(file) } });
        await session.until(() => inbox.hasFinished('cargo check', since));
        for (const file of files) report(file, inbox.pushes.get(file)?.diagnostics ?? []);
      },
    };
  },
};
