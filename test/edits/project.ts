import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { EditRequest } from '../../src/engine/protocol';
import type { Sandbox } from '../support/sandbox';

/** What the languages' own tools make. */
const GENERATED = /^(\.git|\.cache|target|Cargo\.lock)$/;

export const TSCONFIG = JSON.stringify({
  compilerOptions: {
    strict: true,
    module: 'esnext',
    moduleResolution: 'bundler',
    target: 'esnext',
    lib: ['es2022'],
    types: [],
  },
});

/** The text of the `lsp_edit` tool's answer. */
export async function edit(sandbox: Sandbox, operation: string, input: Record<string, unknown>) {
  return (await (await sandbox.connection()).sendRequest(EditRequest, { input: { operation, ...input } })).text;
}

/** Every entry below a folder, with its mode and its very bytes. */
export function treeOf(folder: string, prefix = ''): Record<string, string> {
  const entries = readdirSync(folder)
    .filter((name) => !GENERATED.test(name))
    .flatMap((name) => {
      const file = path.join(folder, name);
      const stats = lstatSync(file);
      if (stats.isDirectory())
        return Object.entries({ [`${prefix}${name}/`]: '', ...treeOf(file, `${prefix}${name}/`) });
      const content = stats.isSymbolicLink() ? readlinkSync(file) : readFileSync(file, 'latin1');
      return [[prefix + name, `${stats.mode.toString(8)} ${content}`]];
    });
  return Object.fromEntries(entries);
}

export function mapValues(files: Record<string, string>, change: (text: string, file: string) => string) {
  return Object.fromEntries(Object.entries(files).map(([file, text]) => [file, change(text, file)]));
}

/** The present text of each of these files. */
export function textsOf(sandbox: Sandbox, files: Record<string, string>) {
  return mapValues(files, (_, file) => sandbox.read(file));
}
