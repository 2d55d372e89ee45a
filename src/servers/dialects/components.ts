// Vue, Astro and Svelte: each server runs TypeScript inside itself, over its own kind of component.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { serverWithCommand } from '../../config/catalog';
import { installedProgram } from '../../config/installs';
import { bundled } from '../../platform/locations';
import { ancestors, canonical } from '../../platform/paths';
import { Unavailable } from '../../platform/report';
import { pullDiagnostics } from '../diagnostics';
import type { Behaviour, Dialect, Launch, LaunchContext } from '../dialect';
import { parsed } from '../readiness';
import type { Session } from '../session';
import { installMarks, PROJECT_FILES, projectTypeScript, typescriptAt as packageAt } from './typescript-projects';

const VUE_3 =
  "is version 3 or later, which answers only beside an editor's own tsserver. The user can run `sextant install vue-language-server`, which installs version 2, and remove any entry for it from lsp.json.";

/** Without a tsconfig only open files are seen, and a search never leaves the tsconfig that it starts in. */
async function cover(session: Session, files: string[]): Promise<string[]> {
  const { documents, root } = session.server;
  const hasConfig = (folder: string): boolean =>
    ['tsconfig.json', 'jsconfig.json'].some((name) => existsSync(path.join(folder, name)));
  const projects = new Set(files.map((file) => ancestors(path.dirname(file), root).find(hasConfig)));
  const loaded = files.slice(0, documents.maxOpen);
  await parsed(session, loaded);
  if (projects.size > 1) return files;
  return projects.has(undefined) ? files.slice(loaded.length) : [];
}

const behaviour: Behaviour = {
  // Requests wait while the project loads.
  ready: (session, file) => (session.server.documents.has(file) ? Promise.resolve() : parsed(session, [file])),
  cover,
  // Vue's and Astro's answer pulls without offering them. What they push first is only the syntax errors.
  diagnostics: pullDiagnostics,
};

/** They need TypeScript's JavaScript interface, which version 7 lacks. */
function withTypeScript(context: LaunchContext, options: Record<string, unknown> = {}): Launch {
  const own = projectTypeScript(context);
  const isUsable = own !== undefined && own.major >= 5 && own.major < 7;
  const typescript = isUsable ? own : packageAt(context, bundled('vendor', 'typescript'));
  return {
    initializationOptions: { ...options, typescript: { tsdk: typescript && path.join(typescript.folder, 'lib') } },
    detail: typescript && `TypeScript ${typescript.version}, ${isUsable ? "the project's" : "Sextant's"}`,
    restartOn: installMarks(context),
  };
}

/** The program is a link into the package, or a script in `node_modules/.bin` or beside `node_modules`. */
function isVue3(context: LaunchContext, executable: string): boolean {
  const beside = path.dirname(executable);
  const name = '@vue/language-server';
  const linked = ancestors(canonical(executable)).filter((folder) => folder.endsWith(path.normalize(name)));
  const found = [...linked, path.join(beside, '..', name), path.join(beside, 'node_modules', name)]
    .map((folder) => packageAt(context, folder))
    .find((each) => each !== undefined);
  return (found?.major ?? 0) >= 3;
}

export const vue: Dialect = {
  matches: (commandLine) => /\bvue-language-server\b/.test(commandLine),
  launch(context) {
    const { executable, builtin, commandLine } = context.entry;
    const launch = withTypeScript(context, { vue: { hybridMode: false } });
    if (executable === undefined || !isVue3(context, executable)) return launch;
    // Version 3 on PATH is there for the user's editor.
    const ours = builtin && installedProgram(homedir(), serverWithCommand('vue-language-server'), context.environment);
    if (!ours) throw new Unavailable(`${commandLine} ${VUE_3}`);
    return { ...launch, executable: ours };
  },
  projectFiles: PROJECT_FILES,
  attach(server) {
    server.inbox.listen('tsserver/request', z.unknown(), () => server.fail(VUE_3));
    return behaviour;
  },
};

export const astro: Dialect = {
  matches: (commandLine) => /\bastro-ls\b/.test(commandLine),
  launch: (context) => withTypeScript(context),
  projectFiles: PROJECT_FILES,
  attach: () => behaviour,
};

export const svelte: Dialect = {
  matches: (commandLine) => /\bsvelteserver\b/.test(commandLine),
  launch: (context) => ({
    // Trusted, it loads svelte.config.js and the project's own compiler.
    initializationOptions: { isTrusted: context.trusted },
    restartOn: installMarks(context),
  }),
  projectFiles: /^([tj]sconfig.*\.json|package\.json|svelte\.config\.[cm]?[jt]s)$/,
  attach: (server) => ({
    ...behaviour,
    async diagnostics(session, files, report) {
      await pullDiagnostics(session, files, report);
      return server.context.trusted ? undefined : "Svelte's own compiler checks run only in a trusted folder.";
    },
  }),
};
