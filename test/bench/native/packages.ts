// Packages that ship their sources. None ships its tsconfig, so each gets the checking options of its repository's.
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { type Language, typescript } from '../../checks/seeded/edits';
import { npmPackages } from '../../support/cache';
import type { Sandbox } from '../../support/sandbox';

export interface Package {
  name: string;
  version: string;
  /** The least release of the range that its package.json declares. */
  typescript: string;
  sources: string | string[];
  language: Language;
  compilerOptions: Record<string, unknown>;
}

const javascript: Language = {
  ...typescript,
  extension: '.js',
  signature: /^(export function \w+\()(.*)$/,
  newParameter: '/** @type {symbol} */ added, ',
  wrongStatement: (name) => `\t/** @type {number} */ const ${name} = 'text';`,
  reImport: (line, from, to) => line.replace(`/${from}.js'`, `/${to}.js'`),
};
/** The edits' own patterns expect single quotes, and two spaces. */
const anyStyle: Language = {
  ...typescript,
  reImport: (line, from, to) => line.replace(new RegExp(`(from ['"].*/)${from}(['"])`), `$1${to}$2`),
};

// prettier-ignore
export const packages: Package[] = [
  {
    name: 'immer', version: '11.2.26', typescript: '5.0.2', sources: 'src', language: anyStyle,
    compilerOptions: {
      target: 'es2020', module: 'esnext', moduleResolution: 'node', esModuleInterop: true, noUnusedLocals: true,
      allowJs: true, types: [],
    },
  },
  {
    name: 'redux', version: '5.0.1', typescript: '5.2.2', sources: 'src', language: anyStyle,
    compilerOptions: {
      target: 'esnext', module: 'esnext', moduleResolution: 'node', esModuleInterop: true,
    },
  },
  {
    name: 'ajv', version: '8.21.0', typescript: '5.3.3', sources: 'lib', language: anyStyle,
    compilerOptions: {
      target: 'es2018', module: 'commonjs', moduleResolution: 'node', lib: ['es2018', 'es2022.regexp', 'dom'],
      resolveJsonModule: true, allowJs: true, noImplicitReturns: true, noUnusedLocals: true, noUnusedParameters: true,
    },
  },
  {
    name: '@tanstack/query-core', version: '5.109.0', typescript: '6.0.3', sources: 'src', language: anyStyle,
    compilerOptions: {
      target: 'es2020', module: 'es2022', moduleResolution: 'bundler', lib: ['es2022', 'dom', 'dom.iterable'],
      isolatedModules: true, noImplicitReturns: true, noUncheckedIndexedAccess: true, noUnusedLocals: true,
      noUnusedParameters: true,
    },
  },
  {
    name: 'svelte', version: '5.64.0', typescript: '6.0.2', language: javascript,
    sources: ['src/reactivity', 'src/store', 'src/motion', 'src/internal/client/reactivity'],
    compilerOptions: {
      target: 'esnext', module: 'esnext', moduleResolution: 'bundler', verbatimModuleSyntax: true, allowJs: true,
      checkJs: true,
    },
  },
];

/** Puts the sources in the sandbox, with what they import, and gives the folder of the project's own TypeScript. */
export async function unpack({ name, version, typescript, sources, compilerOptions }: Package, sandbox: Sandbox) {
  const specs = [`${name}@${version}`, `typescript@${typescript}`, '@types/node@20.11.30'];
  const modules = await npmPackages(`native-${path.basename(name)}`, specs);
  cpSync(path.join(modules, name), sandbox.folder, { recursive: true });
  rmSync(sandbox.path('node_modules'), { recursive: true, force: true });
  symlinkSync(modules, sandbox.path('node_modules'));
  const common = { strict: true, noEmit: true, skipLibCheck: true, types: ['node'] };
  sandbox.write({
    'tsconfig.json': JSON.stringify({ compilerOptions: { ...common, ...compilerOptions }, include: [sources].flat() }),
  });
  return path.join(modules, 'typescript');
}
