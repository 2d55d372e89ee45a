// `npm run bench`. docs/benchmark.md has the method.
import { Command } from 'commander';
import { integerIn } from '../../src/clients/cli/queries';
import { machine, publish, published } from './markdown';
import { someOf } from './options';
import { projects } from './projects';
import { faults, report } from './report';
import { type Choice, CONTENDERS, runProject, SCENARIOS } from './run';
import type { Results } from './samples';
import { sum } from './targets';

const [projectNames, contenderNames] = [projects.map(({ name }) => name), Object.keys(CONTENDERS)];
const options = new Command('npm run bench --')
  .option('--project <names>', projectNames.join(','), someOf(projectNames))
  .option('--contender <names>', contenderNames.join(','), someOf(contenderNames))
  .option('--scenario <names>', SCENARIOS.join(','), someOf(SCENARIOS))
  .option('--samples <n>', 'this many symbols and edits of each kind, and one cold start', integerIn(1, 100))
  .option('--rounds <n>', 'this many turns each for the bare server and MCP', integerIn(1, 100))
  .option('--seed <n>', 'chooses the symbols', integerIn(1), 1)
  .option('--patient', "raise Sextant's timeouts, to judge its answers on a busy machine")
  .option('--verbose', "print each answer's time and first line as it comes")
  .option('--keep', "keep the last run's results for the other projects")
  .option('--write', 'put the tables in docs/benchmark.md')
  .parse()
  .opts<Choice & { project?: string[]; keep?: boolean; write?: boolean }>();

const chosen = projects.filter(({ name }) => options.project?.includes(name) ?? true);
const results: Results = { samples: [], memory: [], failures: [], times: [] };
const nameIn = (item: string | { project: string }) =>
  typeof item === 'string' ? item.split(/[,:]/)[0] : item.project;
for (const [key, items] of Object.entries<[]>(options.keep ? published('results') : {})) {
  results[key] = items.filter((item) => !chosen.some(({ name }) => name === nameIn(item)));
}
for (const project of chosen) {
  const start = Date.now();
  await runProject(project, options, results).catch((error) => {
    results.failures.push(`${project.name}: ${String(error).split('\n')[0]}`);
    console.error(error);
  });
  results.times.push({ project: project.name, seconds: (Date.now() - start) / 1000 });
}
for (const items of Object.values(results))
  items.sort((a, b) => projectNames.indexOf(nameIn(a)) - projectNames.indexOf(nameIn(b)));

const heading = `It took ${Math.round(sum(results.times.map(({ seconds }) => seconds)) / 60)} minutes on ${machine()}.`;
await publish('results', `${heading}\n\n${report(results)}`, results, options.write);
for (const fault of faults(results)) console.error(fault);
// A rival that stalls is a result, not a fault of the run.
if (results.failures.some((failure) => !/^\S+, (copilot|cclsp)/.test(failure))) process.exitCode = 1;
