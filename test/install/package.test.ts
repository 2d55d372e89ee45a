// Both ways to get the command line, each tried outside the checkout, with no language server on PATH.
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkout } from '../support/build';
import { run } from '../support/cache';
import { registryEnvironment } from '../support/registry';
import { Sandbox, sandboxForTest } from '../support/sandbox';

/** A copy of the working tree as a repository: packing builds, and other tests are using this checkout's build. */
let source: Sandbox;
beforeAll(async () => {
  source = await Sandbox.create();
  const files = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: checkout });
  for (const file of files.split('\0').filter((each) => each && existsSync(path.join(checkout, each)))) {
    cpSync(path.join(checkout, file), source.path(file));
  }
  source.commit();
});
afterAll(() => source.dispose());

async function packed() {
  symlinkSync(path.join(checkout, 'node_modules'), source.path('node_modules'));
  await run('npm', ['pack', '--pack-destination', source.top], { cwd: source.folder });
  return path.join(
    source.top,
    readdirSync(source.top).find((file) => file.endsWith('.tgz')),
  );
}

test.each([
  ['npm pack', packed],
  ['a git URL', async () => `git+${pathToFileURL(source.folder).href}`],
])('%s gives a sextant that answers for TypeScript and installs a server', async (_, specOf) => {
  const sandbox = await sandboxForTest({
    trusted: false,
    env: await registryEnvironment(),
    files: {
      'a.ts': 'export function price() {}\n',
      'b.ts': "import { price } from './a';\nprice();\n",
      Dockerfile: 'FROM scratch\nCOPPY a b\n',
    },
  });
  const prefix = path.join(sandbox.top, 'prefix');
  mkdirSync(prefix);
  await run('npm', ['install', '--global', '--install-links', '--prefix', prefix, await specOf()], { cwd: prefix });
  const sextant = (...args) => sandbox.run(path.join(prefix, 'bin/sextant'), ...args);

  expect(sextant('findReferences', '--symbol', 'price')).toMatch(/^3 references to price in 2 files/);
  expect(sextant('install', 'dockerfile')).toMatch(/^Installed dockerfile-ls/);
  expect(sextant('diagnostics', '--file', 'Dockerfile')).toMatch(/2:1 error Unknown instruction: COPPY/);
  expect(readdirSync(path.join(prefix, 'lib/node_modules/sextant')).filter((name) => name !== 'README.md')).toEqual([
    'LICENSE',
    'dist',
    'media',
    'package.json',
  ]);
});
