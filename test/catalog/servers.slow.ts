import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CATALOG } from '../../src/config/catalog';
import { condaPackages } from '../support/cache';
import { registryEnvironment } from '../support/registry';
import { sandboxForTest } from '../support/sandbox';
import { CASES } from './cases';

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
    if (conda) {
      const prefix = await condaPackages(name, [conda]);
      // conda-forge's Dart lacks this file of the SDK, without which its language server does not start.
      if (name === 'dart') writeFileSync(path.join(prefix, 'version'), conda.split('=')[1]);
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
