// Real code for tests and benchmarks. Each builds offline.
import { cp, readdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { cached, condaPackages, debianPackages, npmPackages, unpackNpmPackage } from './cache';
import { goPrefix, pythonPrefix } from './toolchain';

const writeJson = (file: string, value: unknown) => writeFile(file, `${JSON.stringify(value, null, 2)}\n`);
const copy = (from: string, to: string) =>
  cp(from, to, { recursive: true, filter: (file) => path.basename(file) !== '__pycache__' });
const npmSource = (name: string, version: string) =>
  cached(`source-${name}-${version}`, (folder) => unpackNpmPackage(`${name}@${version}`, folder));

const projects = {
  /** TypeScript: rxjs 7.8.2 in `src`, compiled strictly, as in its repository. TypeScript 6 finds one old error. */
  async rxjs(folder: string) {
    await copy(path.join(await npmSource('rxjs', '7.8.2'), 'src'), path.join(folder, 'src'));
    // The published sources carry build configurations that extend files left out of the package.
    for (const name of await readdir(path.join(folder, 'src'))) {
      if (/^tsconfig\.|\.js$/.test(name)) await rm(path.join(folder, 'src', name));
    }
    await writeJson(path.join(folder, 'package.json'), { name: 'rxjs', private: true });
    await writeJson(path.join(folder, 'tsconfig.json'), {
      compilerOptions: {
        strict: true,
        noImplicitReturns: true,
        // Stricter checks that came after the TypeScript that rxjs is built with.
        useUnknownInCatchVariables: false,
        strictBuiltinIteratorReturn: false,
        target: 'esnext',
        module: 'esnext',
        moduleResolution: 'bundler',
        lib: ['esnext', 'dom'],
        types: [],
        noEmit: true,
      },
      include: ['src'],
      exclude: ['src/internal/umd.ts'],
    });
  },

  /** TypeScript, large and heavy on types: effect 3.22.6 in `src`, with the packages that it imports. */
  async effect(folder: string) {
    const packages = await npmPackages('effect', ['effect@3.22.6']);
    await copy(path.join(packages, 'effect', 'src'), path.join(folder, 'src'));
    for (const name of ['fast-check', 'pure-rand', '@standard-schema']) {
      await copy(path.join(packages, name), path.join(folder, 'node_modules', name));
    }
    await writeFile(path.join(folder, '.gitignore'), 'node_modules\n');
    await writeJson(path.join(folder, 'package.json'), { name: 'effect', private: true, type: 'module' });
    await writeJson(path.join(folder, 'tsconfig.json'), {
      compilerOptions: {
        strict: true,
        exactOptionalPropertyTypes: true,
        target: 'es2022',
        module: 'nodenext',
        lib: ['es2022', 'dom', 'dom.iterable'],
        types: [],
        skipLibCheck: true,
        noEmit: true,
      },
      include: ['src'],
    });
  },

  /** Python, large: Django 5.2.9 in `django`. It has few annotations, and pyright finds old errors in it. */
  async django(folder: string) {
    const prefix = await condaPackages('django', ['python=3.12', 'django=5.2.9']);
    await copy(path.join(prefix, 'lib', 'python3.12', 'site-packages', 'django'), path.join(folder, 'django'));
    await writeJson(path.join(folder, 'pyrightconfig.json'), { include: ['django'] });
  },

  /** Python: pip 26.2.1 in `pip`. pyright finds old errors in it. `pip/_vendor` is imported, but not checked. */
  async pip(folder: string) {
    await copy(path.join(await pythonPrefix(), 'lib', 'python3.12', 'site-packages', 'pip'), path.join(folder, 'pip'));
    await writeJson(path.join(folder, 'pyrightconfig.json'), { include: ['pip'], exclude: ['pip/_vendor'] });
  },

  /** Python: requests, as Debian 12 carries it, without its dependencies. pyright finds old errors in it. */
  async requests(folder: string) {
    const packages = path.join(await debianPackages('requests', ['python3-requests']), 'usr/lib/python3/dist-packages');
    await copy(path.join(packages, 'requests'), path.join(folder, 'requests'));
    await writeJson(path.join(folder, 'pyrightconfig.json'), { include: ['requests'] });
  },

  /** Go: golang.org/x/mod, as Go's own tools carry it. */
  async 'x-mod'(folder: string) {
    await copy(path.join(await goPrefix(), 'go', 'src', 'cmd', 'vendor', 'golang.org', 'x', 'mod'), folder);
    await writeFile(path.join(folder, 'go.mod'), 'module golang.org/x/mod\n\ngo 1.24\n');
  },

  /** Go, larger: the part of golang.org/x/tools that Go's own tools carry. */
  async 'x-tools'(folder: string) {
    await copy(path.join(await goPrefix(), 'go', 'src', 'cmd', 'vendor', 'golang.org', 'x', 'tools'), folder);
    await writeFile(path.join(folder, 'go.mod'), 'module golang.org/x/tools\n\ngo 1.25\n');
  },

  /** Rust: the regex-syntax crate, which has no dependencies, as Debian 12 carries it. */
  async 'regex-syntax'(folder: string) {
    const crates = path.join(
      await debianPackages('regex-syntax', ['librust-regex-syntax-dev']),
      'usr/share/cargo/registry',
    );
    await copy(path.join(crates, (await readdir(crates))[0]), folder);
  },

  /** C: the tree-sitter runtime. Its `compile_commands.json` is written by `copyRealProject`. */
  async 'tree-sitter'(folder: string) {
    await copy(path.join(await npmSource('tree-sitter', '0.25.1'), 'vendor', 'tree-sitter', 'lib'), folder);
    // These include every other source file, and bind to WebAssembly.
    for (const name of ['lib.c', 'wasm']) await rm(path.join(folder, 'src', name), { recursive: true, force: true });
  },
};

export type RealProject = keyof typeof projects;

/** The project in the cache, to read. Servers write into a project, so give them a copy. */
export function realProject(name: RealProject): Promise<string> {
  return cached(`project-${name}-1`, projects[name]);
}

/** Copies the project into `folder`, ready for its server. */
export async function copyRealProject(name: RealProject, folder: string): Promise<void> {
  await copy(await realProject(name), folder);
  if (name !== 'tree-sitter') return;
  const sources = (await readdir(path.join(folder, 'src'))).filter((file) => file.endsWith('.c'));
  await writeJson(
    path.join(folder, 'compile_commands.json'),
    sources.map((file) => ({
      directory: folder,
      file: `src/${file}`,
      arguments: ['cc', '-std=c11', '-D_DEFAULT_SOURCE', '-Iinclude', '-Isrc', '-c', `src/${file}`],
    })),
  );
}
