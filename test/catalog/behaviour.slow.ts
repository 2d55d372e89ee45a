// What the catalog's dialects promise beyond a query and an error.
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { condaPackages, npmPackages } from '../support/cache';
import { registryEnvironment } from '../support/registry';
import { sandboxForTest, type SandboxOptions } from '../support/sandbox';
import { CASES } from './cases';

const caseOf = (name) => CASES.find((each) => each.name === name);

async function withServers(names: string[], options: SandboxOptions, programs?: string) {
  const sandbox = await sandboxForTest({ ...options, env: await registryEnvironment() });
  if (programs) sandbox.env.PATH = `${programs}${path.delimiter}${sandbox.env.PATH}`;
  for (const name of names) expect(await sandbox.cli(['install', name])).toMatchObject({ code: 0 });
  return sandbox;
}

test('Vue 3 is explained rather than waited for, and gives way to our install', async () => {
  const vue3 = path.join(await npmPackages('vue3', ['@vue/language-server@3.1.8', 'typescript@5.9.3']), '.bin');
  const { files, query } = caseOf('vue-language-server');
  const sandbox = await withServers([], { files }, vue3);
  const explanation = /^Unavailable: .*version 3 or later.*sextant install vue-language-server/;
  expect(await sandbox.ask(...query)).toMatch(explanation);

  const wrapper = {
    command: 'sh',
    args: ['-c', 'exec vue-language-server --stdio'],
    extensionToLanguage: { vue: 'vue' },
  };
  sandbox.configure({ servers: { wrapper } });
  expect(await sandbox.ask(...query)).toMatch(explanation);

  sandbox.configure({});
  await sandbox.cli(['install', 'vue']);
  expect(await sandbox.ask(...query)).toMatch(/^\d+ references to price in 3 files/);
});

test.each(['vue', 'svelte', 'astro'])('a change to a TypeScript file is seen from %s components', async (language) => {
  const { name, files, error } = caseOf(`${language}-language-server`);
  const sandbox = await withServers([name], { files });
  sandbox.commit();
  const users = [`A.${language}:3`, `B.${language}:3`];
  const { places, text } = await sandbox.rows('findReferences', { symbol: 'price', filePath: 'price.ts' });
  expect(
    places.map((place) => place.replace(/:\d+$/, '')),
    text,
  ).toEqual(expect.arrayContaining(users));
  sandbox.write({ 'price.ts': files['price.ts'].replace('number', 'string') });
  expect(await sandbox.ask('diagnostics', { filePath: error.file })).toMatch(/^1 error/);
  expect((await sandbox.cli(['check'])).stdout).toMatch(/^2 new errors in 2 files/);
});

test("untrusted, Svelte runs none of the project's code", async () => {
  const { files, query } = caseOf('svelte-language-server');
  const marks = "require('fs').writeFileSync(require('path').join(process.env.HOME, 'marker'), '');\n";
  const hostile = {
    'svelte.config.js': marks,
    'node_modules/svelte/package.json': '{ "name": "svelte", "version": "5.0.0" }',
    'node_modules/svelte/compiler.js': marks,
  };
  const sandbox = await withServers(['svelte'], { files: { ...files, ...hostile }, trusted: false });
  expect(await sandbox.ask(...query)).toMatch(/^\d+ references to price in 3 files/);
  expect(await sandbox.ask('diagnostics', { filePath: 'A.svelte' })).toMatch(/^Incomplete: .*only in a trusted folder/);
  expect(existsSync(path.join(sandbox.home, 'marker'))).toBe(false);

  sandbox.configure({ trusted: true });
  await sandbox.ask('diagnostics', { filePath: 'A.svelte' });
  expect(existsSync(path.join(sandbox.home, 'marker'))).toBe(true);
});

test('JSON and YAML fetch no schema and say so, use a local one, and allow comments where tools do', async () => {
  const requests = [];
  const host = createServer((request, response) => (requests.push(request.url), response.end('{}')));
  await new Promise((resolve) => host.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void host.close());
  const url = `http://127.0.0.1:${host.address().port}/schema.json`;
  const files = {
    'remote.json': `{ "$schema": "${url}" }`,
    'remote.yaml': `# yaml-language-server: $schema=${url}\na: 1\n`,
    'schema.json': '{ "properties": { "a": { "type": "string" } } }',
    'local.yaml': '# yaml-language-server: $schema=./schema.json\na: 1\n',
    'tsconfig.app.json': '{ /* fine */ "files": [], }',
  };
  const sandbox = await withServers(['json', 'yaml'], { files });
  for (const filePath of ['remote.json', 'remote.yaml']) {
    expect(await sandbox.ask('diagnostics', { filePath })).toMatch(
      /^Incomplete: A schema on the network is not fetched/,
    );
  }
  expect(requests).toEqual([]);
  expect(await sandbox.ask('diagnostics', { filePath: 'local.yaml' })).toContain('Expected "string"');
  expect(await sandbox.ask('diagnostics', { filePath: 'tsconfig.app.json' })).toMatch(/^no errors/i);
});

test('jdtls finds what a change broke elsewhere, and writes nothing into the project', async () => {
  const { name, conda, files } = caseOf('jdtls');
  const sandbox = await withServers(
    [],
    { files, options: { warmupTimeout: 300_000 } },
    path.join(await condaPackages(name, [conda]), 'bin'),
  );
  sandbox.commit();
  sandbox.write({ 'src/A.java': files['src/A.java'].replace('int n)', 'int n, int m)') });
  expect((await sandbox.cli(['check'])).stdout).toMatch(/^1 new error in 1 file.*\nsrc\/B.java/);
  expect(readdirSync(sandbox.folder).sort()).toEqual(['.git', 'src']);
});

test.each([
  ['pnpm', 'pnpm@10.34.11'],
  ['yarn', 'yarn@1.22.22'],
])('%s installs a server that works', async (packageManager, spec) => {
  const { name, files, query } = caseOf('vue-language-server');
  const programs = path.join(await npmPackages(packageManager, [spec]), '.bin');
  const sandbox = await withServers([], { files, options: { packageManager } }, programs);
  expect(await sandbox.cli(['install', name])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(`with ${packageManager}`),
  });
  expect(await sandbox.ask(...query)).toMatch(/^\d+ references to price in 3 files/);
});
