import path from 'node:path';
import * as z from 'zod';
import { canonical } from '../../platform/paths';
import { pushDiagnostics } from '../diagnostics';
import type { Dialect, LaunchContext } from '../dialect';
import { parsed, readyOnceParsed } from '../readiness';
import { type CompileCommand, untrustedClangd } from './clangd-untrusted';

const HEADER = /\.(h|hh|hpp|hxx|inc|inl)$/i;
const DIRTY_HEADERS = '--use-dirty-headers';
const database = z.array(
  z.object({
    directory: z.string(),
    file: z.string(),
    arguments: z.array(z.string()).optional(),
    command: z.string().optional(),
  }),
);

function databasePaths({ root, entry }: LaunchContext): string[] {
  const given = entry.args.flatMap((arg) => /^--?compile-commands-dir=(.+)/.exec(arg)?.slice(1) ?? []);
  return [...given, '.', 'build'].map((folder) => path.resolve(root, folder, 'compile_commands.json'));
}

/** How to compile the files that clangd indexes in the background. */
function compileCommands(context: LaunchContext): CompileCommand[] {
  try {
    const text = databasePaths(context)
      .map((file) => context.workspace.texts.diskText(file))
      .find(Boolean);
    return database
      .parse(JSON.parse(text ?? ''))
      .map((command) => ({ ...command, file: canonical(path.resolve(command.directory, command.file)) }));
  } catch {
    return [];
  }
}

export const clangd: Dialect = {
  matches: (commandLine) => /\bclangd\b/.test(commandLine),
  recognises: ({ serverInfo }) => serverInfo?.name === 'clangd',
  launch(context) {
    const { entry, trusted } = context;
    const hardened = trusted ? undefined : untrustedClangd(context, compileCommands(context));
    const args = hardened?.args ?? entry.args;
    // By default it stops at 1,000 references and 100 symbols, in silence.
    const unlimited = ['--limit-references', '--limit-results'].filter(
      (flag) => !args.some((arg) => arg.startsWith(flag)),
    );
    // By default a header counts as it is on disk, whatever text it is shown.
    const dirtyHeaders = args.some((arg) => arg.includes(DIRTY_HEADERS)) ? [] : [DIRTY_HEADERS];
    const isDirect = /^clangd/.test(path.basename(entry.executable ?? ''));
    return {
      ...hardened,
      args: isDirect ? [...args, ...unlimited.map((flag) => `${flag}=0`), ...dirtyHeaders] : args,
      capabilities: { textDocument: { references: { container: true } } },
      restartOn: databasePaths(context),
    };
  },
  inCopy: (context) => ({ rewritten: databasePaths(context).toReversed() }),
  projectFiles: /^(compile_flags\.txt|\.clangd)$/,
  namesContainers: true,
  guessesDefinitions: true,
  mixesTexts: true,
  attach(server) {
    const { inbox, documents } = server;
    const compiled = new Set(compileCommands(server.context).map(({ file }) => file));
    // What it has parsed once stays in its index, open or not.
    const seen = new Set<string>();
    const firstParse = readyOnceParsed();
    return {
      async ready(session, file) {
        await firstParse(session, file);
        await session.until(() => inbox.progress.size === 0 && (compiled.size === 0 || inbox.hasFinished('indexing')));
      },
      settle: (session, files) => parsed(session, files),
      async cover(session, files) {
        const unseen = files.filter(
          (file) => !seen.has(file) && !compiled.has(file) && !(compiled.size > 0 && HEADER.test(file)),
        );
        const loaded = unseen.slice(0, documents.maxOpen);
        await parsed(session, loaded);
        for (const file of loaded) seen.add(file);
        return unseen.slice(loaded.length);
      },
      diagnostics: pushDiagnostics,
      importsFromDisk: !server.plan.command.args.includes(DIRTY_HEADERS),
    };
  },
};
