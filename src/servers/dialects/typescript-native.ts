import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { ancestors } from '../../platform/paths';
import type { Dialect, Launch, LaunchContext } from '../dialect';
import { symbols } from '../replies';
import { installMarks, PROJECT_FILES, Projects, projectTypeScript, type TypeScript } from './typescript-projects';

const ARGS = ['--lsp', '--stdio'];
/** Its outline lists the names in these as if they were declared there. */
const IMPORT_OR_REEXPORT = /^(?:import\b[^;'"=(]*['"=]|export\s+(?:type\s+)?(?:\{[^}]*\}|\* as \S+))/gm;
const projectInfo = z.object({ configFilePath: z.string().nullish() }).nullish();

/** The project's TypeScript 7 or later, when the built-in entry is to run it in place of typescript-language-server. */
function adopted(context: LaunchContext): TypeScript | undefined {
  const { builtin, name } = context.entry;
  const own = builtin && name === 'typescript-language-server' ? projectTypeScript(context) : undefined;
  return own && own.major >= 7 ? own : undefined;
}

/** The native binary itself where it can be found: its launcher would cost a Node process. */
function commandOf({ folder }: TypeScript): Launch {
  const binary = `node_modules/@typescript/typescript-${process.platform}-${process.arch}/lib/tsc`;
  const executable = ancestors(folder)
    .map((each) => path.join(each, process.platform === 'win32' ? `${binary}.exe` : binary))
    .find((candidate) => existsSync(candidate));
  if (executable !== undefined) return { executable, args: ARGS };
  return {
    executable: process.execPath,
    args: [path.join(folder, 'bin', 'tsc'), ...ARGS],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  };
}

export const typescriptNative: Dialect = {
  matches: (commandLine, context) => /\b(tsc|tsgo)\b.* --lsp\b/.test(commandLine) || adopted(context) !== undefined,
  recognises: ({ serverInfo }) => serverInfo?.name === 'typescript-go',
  launch(context) {
    const own = adopted(context);
    const preferences = {
      // By default it calls some of the compiler's errors warnings.
      reportStyleChecksAsWarnings: false,
      disableAutomaticTypeAcquisition: true,
      tsserver: { automaticTypeAcquisition: { enabled: false } },
    };
    return {
      ...(own && { ...commandOf(own), detail: `TypeScript ${own.version}, the project's native server` }),
      settings: { typescript: preferences, 'js/ts': preferences },
      restartOn: installMarks(context),
    };
  },
  projectFiles: PROJECT_FILES,
  symbolLimit: 256,
  attach(server) {
    const projects = new Projects(async (session, file) => {
      const info = await session.ask(file, 'custom/projectInfo', {}, projectInfo);
      return { config: info?.configFilePath || undefined, files: [] };
    });
    return {
      ready: async (session, file) => void (await projects.cover(session, [file])),
      cover: (session, files) => projects.cover(session, files),
      async outline(session, file) {
        const listed = await session.ask(file, 'textDocument/documentSymbol', {}, symbols);
        const source = server.documents.sourceOf(file);
        const passedOn = [...(source?.getText().matchAll(IMPORT_OR_REEXPORT) ?? [])];
        return listed.filter(({ range }) => {
          const offset = (range && source?.offsetAt(range.start)) ?? -1;
          return !passedOn.some(({ 0: text, index }) => index <= offset && offset < index + text.length);
        });
      },
      // A project is brought up to date only by a request about it, and a move would get its old positions.
      async beforeEdit(session) {
        const { documents } = server;
        for (const file of documents.files().filter((each) => documents.isPinned(each)))
          await session.ask(file, 'custom/projectInfo', {}, projectInfo);
      },
      missesCallers: () => projects.areSeveral,
    };
  },
};
