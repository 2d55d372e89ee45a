import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CATALOG } from '../../src/config/catalog';
import { condaPackages } from '../support/cache';
import { registryEnvironment } from '../support/registry';
import { type Sandbox, sandboxForTest } from '../support/sandbox';
import { CASES } from './cases';

/** Puts the server's own copy of the standard library where a Maven build would have. */
function lendKotlinLibrary(sandbox: Sandbox, prefix: string) {
  const libraries = path.join(prefix, 'libexec/kotlin-language-server/lib');
  const [jar, version] = readdirSync(libraries).flatMap((name) => /^kotlin-stdlib-([\d.]+)\.jar$/.exec(name) ?? []);
  const repository = path.join(sandbox.home, '.m2/repository/org/jetbrains/kotlin/kotlin-stdlib');
  sandbox.write({ [path.join(repository, version, jar)]: readFileSync(path.join(libraries, jar)) });
}

test('every npm server has a case', () => {
  const names = CATALOG.filter(({ install }) => install.kind === 'npm').map(({ name }) => name);
  expect(CASES.filter(({ conda }) => !conda).map(({ name }) => name)).toEqual(names);
});

test.each(CASES)(
  '$name answers a query and reports an introduced error',
  async ({ name, conda, tools, files, query, rows, error }) => {
    const sandbox = await sandboxForTest({
      files,
      tools,
      options: { warmupTimeout: 300_000 },
      env: await registryEnvironment(),
    });
    // Java takes the home folder from the system, not from HOME.
    sandbox.env.JAVA_TOOL_OPTIONS = `-Duser.home=${sandbox.home}`;
    if (conda) {
      const prefix = await condaPackages(name, conda.split(' '));
      // conda-forge's Dart lacks this file of the SDK, without which its language server does not start.
      if (name === 'dart') writeFileSync(path.join(prefix, 'version'), conda.split('=')[1]);
      if (name === 'kotlin-language-server') lendKotlinLibrary(sandbox, prefix);
      sandbox.env.PATH = [path.join(prefix, 'bin'), sandbox.env.PATH].join(path.delimiter);
    } else {
      expect(await sandbox.ask('hover', { filePath: error.file, line: 1, character: 1 })).toContain(
        `sextant install ${name}`,
      );
      expect(await sandbox.cli(['install', name])).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/^Installed/),
      });
    }
    const linesOf = async (...call: typeof query) => {
      const { status, text, places } = await sandbox.rows(...call);
      expect(status, text).toBe('ok');
      return [...new Set(places.map((place) => place.replace(/:\d+$/, '')))].sort();
    };
    expect(await linesOf(...query)).toEqual(rows);

    const findings = () => linesOf('diagnostics', { filePath: error.file });
    expect(await findings()).toEqual([]);
    for (let round = 0; round < 3; round++) {
      sandbox.write({ [error.file]: files[error.file].replace(error.from, error.to) });
      expect(await findings()).toContain(`${error.file}:${error.line}`);
      sandbox.write({ [error.file]: files[error.file] });
      expect(await findings()).toEqual([]);
    }
  },
);
