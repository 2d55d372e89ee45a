// tsserver is asked about a file without opening it only where the answer is the same.
import { linkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { placesIn } from '../support/places';
import { type Sandbox, sandboxForTest } from '../support/sandbox';

const tsconfig = { compilerOptions: { lib: ['es2022'], paths: { '@/*': ['./src/*'] } }, include: ['src'] };
const CONFIG = JSON.stringify(tsconfig);
const at = async (sandbox: Sandbox, filePath: string) =>
  placesIn(await sandbox.ask('goToDefinition', { filePath, line: 2, character: 1 }));

test("a file that another project imports is read by its own project's options", async () => {
  const sandbox = await sandboxForTest({
    files: {
      'package.json': '{}',
      'app/tsconfig.json': CONFIG,
      'app/src/util.ts': 'export function util() {}\n',
      'app/src/main.ts': "import { run } from '../../lib/src/run';\nrun();\n",
      'lib/tsconfig.json': CONFIG,
      'lib/src/util.ts': 'export function util() {}\n',
      'lib/src/run.ts': "import { util } from '@/util';\nutil();\nexport function run() {}\n",
    },
  });
  expect(await at(sandbox, 'app/src/main.ts')).toEqual(['lib/src/run.ts:3:17']);
  expect(await at(sandbox, 'lib/src/run.ts')).toEqual(['lib/src/util.ts:1:17']);
});

test('a file answers after it has left the project, and after a write that no watcher saw', async () => {
  const sandbox = await sandboxForTest({
    files: {
      'tsconfig.json': CONFIG,
      'src/user.ts': "import { help } from '../extra/help';\nhelp();\n",
      'src/linked.ts': 'export function one() {}\none();\nfunction two() {}\n',
      'extra/help.ts': 'export function help() {}\nhelp();\n',
    },
  });
  linkSync(sandbox.path('src/linked.ts'), `${sandbox.home}/link`);
  expect(await at(sandbox, 'src/user.ts')).toEqual(['extra/help.ts:1:17']);
  writeFileSync(`${sandbox.home}/link`, sandbox.read('src/linked.ts').replace('one();', 'two();'));
  expect(await at(sandbox, 'src/linked.ts')).toEqual(['src/linked.ts:3:10']);
  sandbox.write({ 'src/user.ts': 'export {};\n' });
  expect(await at(sandbox, 'extra/help.ts')).toEqual(['extra/help.ts:1:17']);
});
