// `npm run bench:native`: could TypeScript 7's server stand in for the compiler of a project on TypeScript 5 or 6?
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { integerIn } from '../../../src/clients/cli/queries';
import { shortHash } from '../../../src/platform/hash';
import { cached } from '../../support/cache';
import { publish, table } from '../markdown';
import { someOf } from '../options';
import { sum } from '../targets';
import { compare, type Comparison, type Difference } from './comparison';
import { packages } from './packages';

const names = packages.map(({ name }) => name);
const {
  project: chosen = names,
  write,
  ...counts
} = new Command('npm run bench:native --')
  .option('--project <names>', names.join(','), someOf(names))
  .option('--symbols <n>', 'for each project', integerIn(1, 1000), 100)
  .option('--edits <n>', 'for each project', integerIn(1, 1000), 18)
  .option('--seed <n>', 'chooses the symbols and the edits', integerIn(1), 1)
  .option('--write', 'put the table in docs/benchmark.md')
  .parse()
  .opts<{ project?: string[]; symbols: number; edits: number; seed: number; write?: boolean }>();

const sources = ['comparison.ts', 'compilers.ts', '../contenders/direct-client.ts', '../../checks/seeded/edits.ts'];
const code = sources.map((file) => readFileSync(path.join(import.meta.dirname, file), 'utf8'));
const results: Record<string, Comparison> = {};
const projects = packages.filter(({ name }) => chosen.includes(name));
for (const project of projects) {
  // The counts do not depend on the machine, so a result holds until its inputs change.
  const key = shortHash(JSON.stringify([project, counts, code]));
  const folder = await cached(`native-result-${path.basename(project.name)}-${key}`, async (folder) =>
    writeFileSync(path.join(folder, 'result.json'), JSON.stringify(await compare(project, counts))),
  );
  results[project.name] = JSON.parse(readFileSync(path.join(folder, 'result.json'), 'utf8'));
}

const equal = (cases: Difference[]) =>
  `${cases.filter(({ onlyOwn, onlyNative }) => onlyOwn.length + onlyNative.length === 0).length}/${cases.length}`;
const items = (cases: Difference[]) => {
  const total = (count: (each: Difference) => number) => sum(cases.map(count));
  return `${total((each) => each.expected)} (−${total((each) => each.onlyOwn.length)}, +${total((each) => each.onlyNative.length)})`;
};
const rows = projects.map(({ name, version, typescript, language }) => {
  const { files, objections, old, references, edits } = results[name];
  return [
    ...[`${name} ${version}`, typescript, `${files} ${language.extension}`],
    objections.map((message) => `\`${/'(.*?)'/.exec(message)?.[1] ?? message}\``).join(', ') || 'none',
    ...[items([old]), equal(references), items(references), equal(edits), items(edits)],
  ];
});
const heading = [
  'Project',
  'TypeScript',
  'Files',
  'Options that 7 rejects',
  'Old errors',
  'Symbols equal',
  'References',
  'Edits equal',
  'New errors',
];
await publish('native', table(heading, rows), results, write);
