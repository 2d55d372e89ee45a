// How each kind of package is put into an empty folder.
import path from 'node:path';
import type { OwnInstall } from '../config/installs';
import type { Options } from '../config/types';

export interface Recipe {
  /** Such as "pyright@1.1.414". */
  packages: string[];
  /** Written into the folder first. */
  files: Record<string, string>;
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** None of them runs a package's install scripts, or looks for a project above the folder. */
const PACKAGE_MANAGERS: Record<Options['packageManager'], Pick<Recipe, 'args' | 'files'>> = {
  npm: {
    args: ['install', '--prefix', '.', '--global=false', '--ignore-scripts', '--no-audit', '--no-fund'],
    files: {},
  },
  pnpm: { args: ['install', '--ignore-scripts', '--ignore-workspace', '--no-frozen-lockfile'], files: {} },
  // Yarn 1 and its successors share no flag, but each ignores the other's file.
  yarn: {
    args: ['install'],
    files: {
      'yarn.lock': '',
      '.yarnrc': 'ignore-scripts true\n',
      '.yarnrc.yml':
        'nodeLinker: node-modules\nenableScripts: false\nenableImmutableInstalls: false\nenableTelemetry: false\n',
    },
  },
};

export function recipeFor(install: OwnInstall, packageManager: Options['packageManager'], folder: string): Recipe {
  if (install.kind === 'go') {
    const module = `${install.module}@${install.version}`;
    // A project's shell may set GOFLAGS to -mod=vendor, or GOOS for another machine.
    const env = { GOBIN: path.join(folder, 'bin'), GOWORK: 'off', GOFLAGS: '', GOOS: '', GOARCH: '' };
    return { packages: [module], files: {}, command: 'go', args: ['install', module], env };
  }
  const { args, files } = PACKAGE_MANAGERS[packageManager];
  // npm reads `overrides`; pnpm and Yarn read `resolutions`.
  const { packages: dependencies, overrides } = install;
  const manifest = { private: true, dependencies, overrides, resolutions: overrides };
  return {
    packages: Object.entries(install.packages).map(([name, version]) => `${name}@${version}`),
    files: { 'package.json': JSON.stringify(manifest, null, 2), ...files },
    command: packageManager,
    args,
    env: { NO_COLOR: '1', NO_UPDATE_NOTIFIER: '1' },
  };
}
