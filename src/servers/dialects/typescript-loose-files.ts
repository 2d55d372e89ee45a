import path from 'node:path';
import { ancestors } from '../../platform/paths';
import { statOf } from '../../platform/stamp';
import type { Server } from '../server';
import { CONFIG_NAMES } from './typescript-projects';

/** Those that typescript-language-server gives a file with no tsconfig, so that its findings stay the same. */
const OPTIONS = {
  module: 'ESNext',
  moduleResolution: 'Bundler',
  target: 'ESNext',
  jsx: 'react-jsx',
  strict: true,
  allowJs: true,
  allowImportingTsExtensions: true,
  allowSyntheticDefaultImports: true,
  resolveJsonModule: true,
  maxNodeModuleJsDepth: 2,
  noEmit: true,
  disableSizeLimit: true,
};

/**
 * A project with no tsconfig.json or jsconfig.json at all. tsserver would see only its open files, and rebuild for
 * each one that is opened, so it is given the files that queries need as one project of our own.
 */
export class LooseFiles {
  /** Beside real projects it would take over the files that it imports from them, with the wrong options. */
  readonly isWholeProject: boolean;
  private readonly files = new Set<string>();

  constructor(private readonly server: Server) {
    const { root, workspace } = server;
    const above = ancestors(root).flatMap((folder) => CONFIG_NAMES.map((name) => path.join(folder, name)));
    const below = workspace.filesWhere((file) => file.endsWith('.json'));
    this.isWholeProject =
      !above.some((file) => statOf(file)) && !below.some((file) => CONFIG_NAMES.includes(path.basename(file)));
  }

  has(file: string): boolean {
    return this.files.has(file);
  }

  /** The arguments of the `openExternalProject` request that adds the files, unless it has them all. */
  including(files: string[]): object | undefined {
    const { root, documents } = this.server;
    if (files.every((file) => this.files.has(file))) return undefined;
    for (const file of [...files, ...documents.files()]) this.files.add(file);
    return {
      projectFileName: path.join(root, 'sextant-loose-files'),
      rootFiles: [...this.files].map((fileName) => ({ fileName })),
      options: OPTIONS,
      typeAcquisition: { enable: false },
    };
  }
}
