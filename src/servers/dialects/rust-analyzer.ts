import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { within } from '../../platform/waiting';
import { uriOf } from '../../workspace/uris';
import { roundTrip } from '../diagnostics';
import type { Dialect } from '../dialect';
import { anything } from '../replies';

const serverStatus = z.object({ quiescent: z.boolean(), health: z.string(), message: z.string().nullish() });
/** The title of its check: `cargo check`, `cargo clippy (#2)`. */
const CHECK = /^cargo (?!metadata)/;
/** A check that it cancels ends like one that finished. Only the next one's beginning, 50 ms later, tells them apart. */
const RESTART_MS = 200;
const OPTIONS = {
  // A folder of its own under target/, so that the user's builds never wait for its lock.
  cargo: { targetDir: true },
  workspace: { symbol: { search: { kind: 'all_symbols', limit: 1000 } } },
};

function refusesMove(file: string, to: string): string | undefined {
  const [from, target] = [path.parse(file), path.parse(to)];
  const isModule = ({ name, ext }: path.ParsedPath): boolean =>
    ext === '.rs' && !['mod', 'lib', 'main', 'build'].includes(name);
  if (from.dir !== target.dir || !isModule(from) || !isModule(target))
    return 'rust-analyzer updates paths only when a module gets a new name in the same folder.';
  const hasSubmodules = existsSync(path.join(from.dir, from.name));
  return hasSubmodules
    ? `${from.name} has a folder of submodules, which only a rename of the module moves too.`
    : undefined;
}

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
  // In a shared folder, Cargo would take the copy's results for those of the real crates.
  inCopy: (_context, root) => ({ env: { CARGO_TARGET_DIR: path.join(root, 'target-of-copy') } }),
  refusesMove,
  symbolLimit: 1000,
  attach(server) {
    const { inbox } = server;
    let status: z.infer<typeof serverStatus> | undefined;
    const inCrates = new Set<string>();
    const failures: string[] = [];
    inbox.listen('experimental/serverStatus', serverStatus, (params) => (status = params));
    return {
      ready: (session) => session.until(() => status?.quiescent === true),
      isReloading: () => status?.quiescent === false,
      // It knows nothing of a file that no crate of the workspace includes, as built with the default features.
      async cover(session, files) {
        const unknown = files.filter((file) => !inCrates.has(file));
        const manifests = await Promise.all(
          unknown.map((file) =>
            session.request('experimental/openCargoToml', { textDocument: { uri: uriOf(file) } }, anything),
          ),
        );
        for (const [index, file] of unknown.entries()) if (manifests[index]) inCrates.add(file);
        return existsSync(path.join(server.root, 'rust-project.json'))
          ? []
          : unknown.filter((file) => !inCrates.has(file));
      },
      // Its own analysis finds few errors; the compiler's come from a check that a save starts.
      async diagnostics(session, files, report) {
        const since = inbox.clock;
        failures.length = 0;
        server.notify('rust-analyzer/runFlycheck', { textDocument: null });
        const hasChecked = (): boolean => inbox.progress.size === 0 && inbox.hasFinished(CHECK, since);
        for (let seen = -1; failures.length === 0 && seen !== inbox.progressedAt;) {
          await session.until(() => failures.length > 0 || hasChecked());
          seen = inbox.progressedAt;
          await within(
            RESTART_MS,
            session.until(() => inbox.progressedAt !== seen),
          );
          // It publishes after it reports the end.
          await roundTrip(session);
        }
        if (failures.length > 0) return `rust-analyzer could not run the compiler: ${failures[0]}`;
        const unsaved = server.workspace.texts.unsavedFiles().filter((file) => server.entry.languageOf(file));
        if (unsaved.some((file) => server.workspace.text(file) !== server.workspace.texts.diskText(file))) {
          return 'rust-analyzer checks only saved files, and there are unsaved changes.';
        }
        for (const file of files) {
          // Its own come at any time, and repeat the compiler's.
          report(file, inbox.pushes.get(file)?.diagnostics.filter(({ source }) => source !== 'rust-analyzer') ?? []);
        }
        return undefined;
      },
      onLog(message) {
        if (/^cargo \w+ failed/i.test(message)) failures[0] = message.trim().split('\n').slice(0, 3).join(' ');
      },
    };
  },
};
