import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { listFiles, PackageManager } from '@vscode/vsce';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { entrySchema } from '../../src/config/schema';
import { QUERY_OPERATIONS } from '../../src/tools/descriptions';
import { queryInput } from '../../src/tools/schemas';
import { checkout } from '../support/build';
import { packagedExtension } from '../support/editor-package';

const read = (file) => readFileSync(path.join(checkout, file), 'utf8');

test('the VSIX is under 10 MB', async () => {
  expect(statSync(await packagedExtension()).size).toBeLessThan(10_000_000);
});

test('it holds each file that the manifest names, and no sources or tests', async () => {
  const files = await listFiles({ cwd: checkout, packageManager: PackageManager.None });
  const named = [...JSON.stringify(manifest).matchAll(/"(?:\.\/)?((?:dist|media|syntaxes)\/[^"]+\.\w+)"/g)].map(
    ([, file]) => file,
  );
  const unnamed = ['dist/window.js', 'dist/engine.js', 'api/sextant.d.ts', 'media/plugin/.claude-plugin/plugin.json'];
  expect(files).toEqual(expect.arrayContaining([...named, ...unnamed]));
  expect(files.filter((file) => /^(src|test|node_modules)\/|\.(map|vsix)$/.test(file))).toEqual([]);
});

test.each(['vscode-languageclient', 'zod', 'typescript', 'typescript-language-server'])(
  'the notices credit %s',
  (name) => {
    expect(read('dist/THIRD-PARTY-NOTICES.txt')).toMatch(new RegExp(`^${name} \\d.*\\n\\n.*\\w`, 'm'));
  },
);

test('each operation is a palette command', () => {
  const commands = manifest.contributes.commands.map(({ command }) => command);
  expect(commands).toEqual(expect.arrayContaining(QUERY_OPERATIONS.map((operation) => `sextant.${operation}`)));
});

test('the shipped types name every key and operation, and no others', () => {
  const bodyOf = (name) => new RegExp(`interface ${name} {([^]*?)\\n}`).exec(read('api/sextant.d.ts'))[1];
  const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, word]) => word).sort();
  expect(matches(bodyOf('ServerEntry'), /^ {2}(\w+)\??:/gm)).toEqual(Object.keys(entrySchema.shape).sort());
  expect(matches(bodyOf('QueryInput'), /^ {2}(\w+)\??:/gm)).toEqual(Object.keys(queryInput.shape).sort());
  expect(matches(bodyOf('QueryInput'), /\| '(\w+)'/g)).toEqual([...QUERY_OPERATIONS].sort());
});
