import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import picomatch from 'picomatch';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { ENVIRONMENT_NAMES } from '../../config/commands';
import { ancestors, canonical, displayPath } from '../../platform/paths';
import { pullDiagnostics } from '../diagnostics';
import { sectionOf } from '../settings';
import type { Dialect, LaunchContext } from '../dialect';

const patterns = z.array(z.string()).optional();
const fileSpecs = z.object({ include: patterns, exclude: patterns, strict: patterns, extends: z.string().optional() });
type FileSpecs = z.infer<typeof fileSpecs> | undefined;
const pyproject = z.object({ tool: z.object({ pyright: fileSpecs.optional(), basedpyright: fileSpecs.optional() }) });

function subfolders(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? [path.join(folder, entry.name)] : [],
  );
}

/** Where the project's virtual environment may be, likeliest first. It need not be active. */
function environmentCandidates({ root, file, workspace }: LaunchContext): string[] {
  const folders = [
    root,
    ...ancestors(path.dirname(file), root),
    ...ancestors(root, workspace.root),
    ...subfolders(root),
  ];
  return [...new Set(folders)].flatMap((folder) => ENVIRONMENT_NAMES.map((name) => path.join(folder, name)));
}

function interpreterIn(environment: string): string {
  return path.join(environment, ...(process.platform === 'win32' ? ['Scripts', 'python.exe'] : ['bin', 'python']));
}

function sitePackagesIn(environment: string): string[] {
  const libraries = [path.join(environment, 'Lib'), ...subfolders(path.join(environment, 'lib'))];
  return libraries.map((library) => path.join(library, 'site-packages')).filter((folder) => existsSync(folder));
}

function specsOf({ root, workspace }: LaunchContext): FileSpecs {
  const read = (name: string): string | undefined => workspace.texts.diskText(path.join(root, name));
  try {
    const json = read('pyrightconfig.json');
    const tool = json === undefined ? pyproject.parse(parseToml(read('pyproject.toml') ?? '')).tool : undefined;
    return tool ? (tool.pyright ?? tool.basedpyright) : fileSpecs.parse(parseJsonc(json ?? ''));
  } catch {
    // pyright also falls back to its defaults.
    return undefined;
  }
}

/** Whether pyright looks at a file without its being open, by the project's `include` and `exclude`. */
function includedBy(root: string, specs: FileSpecs): (file: string) => boolean {
  const matcher = (written: string[]): ((file: string) => boolean) => {
    const globs = written.map((pattern) => displayPath(root, path.resolve(root, pattern)));
    return picomatch(
      globs.flatMap((glob) => (glob === '.' ? ['**'] : [glob, `${glob}/**`])),
      { dot: true },
    );
  };
  const included = matcher(specs?.include?.length ? specs.include : ['.']);
  const excluded = matcher([...(specs?.exclude ?? []), '**/.*']);
  return (file) => included(displayPath(root, file)) && !excluded(displayPath(root, file));
}

/** Whether the file may be checked otherwise under another name: a package's own, a stub, or one that is made strict. */
function mayGoByName(file: string, specs: FileSpecs): boolean {
  const namesFiles =
    specs?.extends !== undefined || specs?.strict?.some((pattern) => /\.pyi?$|[*?][^/]*$/.test(pattern));
  return Boolean(namesFiles) || /^__\w+__\.py$|\.pyi$/.test(path.basename(file));
}

export const pyright: Dialect = {
  matches: (commandLine) => /\b(based)?pyright\b/.test(commandLine),
  recognises: ({ capabilities }) =>
    capabilities.executeCommandProvider?.commands.some((name) => /pyright\./.test(name)) ?? false,
  launch(context) {
    const { trusted, root, entry } = context;
    // An environment's interpreter is the project's code.
    const environment = trusted
      ? environmentCandidates(context).find((each) => existsSync(interpreterIn(each)))
      : undefined;
    const own = ancestors(canonical(entry.executable ?? '/')).find((folder) => /pyright$/.test(folder));
    return {
      settings: {
        'python.analysis': { autoSearchPaths: true },
        ...(environment !== undefined && { 'python.pythonPath': interpreterIn(environment) }),
      },
      ...(environment !== undefined && { detail: `interpreter ${displayPath(root, interpreterIn(environment))}` }),
      libraries: own === undefined ? [] : [own],
      restartOn:
        environment === undefined
          ? ENVIRONMENT_NAMES.map((name) => path.join(root, name, 'pyvenv.cfg'))
          : sitePackagesIn(environment),
    };
  },
  projectFiles: /^(pyrightconfig\.json|pyproject\.toml)$/,
  outlinesClosedFiles: true,
  takesOpeningForNoChange: true,
  importsFromBeside: (file) => !/^(test_.*|.*_test|conftest)\.py$/.test(path.basename(file)),
  dependsOnOrder: true,
  attach(server) {
    const specs = specsOf(server.context);
    const isIncluded = includedBy(server.root, specs);
    const level = sectionOf(server.plan.settings, 'python.analysis.logLevel');
    // With a quieter log it never says so, and the pull is the only signal.
    let hasListedFiles = typeof level === 'string' && /^(error|warning)$/i.test(level);
    let isLoaded = false;
    return {
      async ready(session, file) {
        if (isLoaded) return;
        // It answers from the files that it has listed so far. In a large project a pull returns before all are.
        await pullDiagnostics(session, [file], () => undefined);
        await session.until(() => hasListedFiles);
        isLoaded = true;
      },
      onLog(message) {
        hasListedFiles ||= /^(Found \d+ source files?|No source files found)/.test(message);
      },
      hasLoaded: isIncluded,
      // It leaves a hidden file out of the project.
      standInFor: (file) =>
        mayGoByName(file, specs) ? undefined : path.join(path.dirname(file), `.sextant-old-${path.basename(file)}`),
      cover: (_session, files) =>
        Promise.resolve(files.filter((file) => !isIncluded(file) && !server.documents.pin(file))),
      // A pull says "clean" for a file that is not open; this one opens each.
      diagnostics: pullDiagnostics,
    };
  },
};
