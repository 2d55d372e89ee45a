// Takes one project through the chosen contenders, one at a time, each with a new home and its own servers.
import { setTimeout } from 'node:timers/promises';
import { engineStatus } from '../support/editor-engine';
import { isAlive, Sandbox } from '../support/sandbox';
import type { Contender } from './contender';
import { bare } from './contenders/bare';
import { cclsp } from './contenders/cclsp';
import { copilot } from './contenders/copilot';
import { hooks } from './contenders/hooks';
import { commandLine, mcp, vscode } from './contenders/sextant';
import type { Project } from './projects';
import { judge, type Results } from './samples';
import * as edits from './scenarios/edits';
import * as navigation from './scenarios/navigation';
import * as processes from './scenarios/processes';
import type { Stage } from './scenarios/stage';
import { sizedWorkload } from './sizes';

type Step = (stage: Stage) => Promise<unknown>;

/** Hooks ask no questions, so an MCP client beside them warms the server, as in a terminal agent. */
const hooksBesideMcp: Contender = async (...args) => ({ ...(await mcp(...args)), check: (await hooks(...args)).check });
/** The least that could find the broken callers, though not all that an edit may break. */
const bareOnUsers: Contender = async (...args) => {
  const session = await bare(...args);
  return { ...session, check: (edit) => session.check({ ...edit, affected: edit.users }) };
};
const QUERIES = ['cold', 'warm', 'callers', 'operations'];
/** One server process can be half as fast again as the next, so the two that a target compares take several turns. */
const COMPARED = ['bare', 'mcp'];
const QUERY_ROUNDS = 3;

export const CONTENDERS: Record<string, { start: Contender; scenarios: string[] }> = {
  bare: { start: bare, scenarios: [...QUERIES, 'checks', 'look'] },
  'bare-users': { start: bareOnUsers, scenarios: ['checks'] },
  mcp: { start: mcp, scenarios: [...QUERIES, 'checks', 'look', 'shell', 'prompt'] },
  vscode: { start: vscode, scenarios: [...QUERIES, 'checks', 'shell'] },
  cli: { start: commandLine, scenarios: ['cold', 'startup'] },
  hook: { start: hooksBesideMcp, scenarios: ['checks', 'startup', 'baseline'] },
  copilot: { start: copilot('plainOptions'), scenarios: [...QUERIES, 'shell'] },
  cclsp: { start: cclsp('plainOptions'), scenarios: [...QUERIES, 'checks', 'shell'] },
  'copilot-tuned': { start: copilot('tunedOptions'), scenarios: ['cold'] },
  'cclsp-tuned': { start: cclsp('tunedOptions'), scenarios: ['cold'] },
};

/** In this order: a contender that misses an edit stays wrong afterwards. */
const WARM_SCENARIOS: Record<string, Step> = {
  warm: navigation.warm,
  callers: navigation.callers,
  operations: navigation.operations,
  startup: (stage) => (stage.contender === 'cli' ? processes.commandLine(stage) : processes.idleHook(stage)),
  checks: edits.checks,
  shell: edits.shell,
  baseline: processes.laterBaselines,
};
export const SCENARIOS = ['cold', 'prompt', 'look', ...Object.keys(WARM_SCENARIOS)];

export interface Choice {
  contender?: string[];
  scenario?: string[];
  seed: number;
  samples?: number;
  rounds?: number;
  patient?: boolean;
  verbose?: boolean;
}

/** The sandbox's own wait for its engine works only inside a test. */
async function endEngineOf({ home, folder, env }: Sandbox) {
  const status = await engineStatus(home, folder, env).catch(() => undefined);
  if (!status) return;
  process.kill(status.enginePid);
  for (let tries = 0; tries < 600 && isAlive(status.enginePid); tries++) await setTimeout(50);
}

export async function runProject(project: Project, choice: Choice, results: Results) {
  const { language } = project;
  const home = await Sandbox.create({ tools: language.tools });
  const { folder } = home;
  const patience = choice.patient && { checkTimeout: 120_000, warmupTimeout: 170_000 };

  async function inSession(contender: string, step: Step, start = CONTENDERS[contender].start) {
    const sandbox = await Sandbox.create({
      tools: language.tools,
      options: { trustedWorkspaces: [folder], ...patience },
    });
    sandbox.folder = folder;
    // Users have no such cache.
    delete sandbox.env.NODE_COMPILE_CACHE;
    const record: Stage['record'] = (measure, subject, reply, expectation = {}, who = contender) => {
      if (choice.verbose)
        console.error(
          `${who}, ${measure}, ${subject}: ${reply.milliseconds.toFixed(1)} ms: ${reply.text.split('\n')[0].slice(0, 120)}`,
        );
      results.samples.push({
        project: project.name,
        contender: who,
        measure,
        subject,
        reply,
        ...judge(reply, expectation),
      });
    };
    try {
      const session = await start(sandbox, language);
      await step({ contender, session, sandbox, language, workload, record }).finally(() => session.close());
    } catch (error) {
      results.failures.push(`${project.name}, ${contender}: ${String(error).split('\n')[0]}`);
      console.error(error);
    } finally {
      await endEngineOf(sandbox);
      await sandbox.dispose();
    }
  }

  async function noteMemory({ contender, sandbox }: Stage, after: string) {
    if (contender !== 'mcp') return;
    const kilobytes = sandbox.run('ps', '-o', 'rss=', '-p', `${(await sandbox.status()).enginePid}`);
    results.memory.push({ project: project.name, after, megabytes: Number(kilobytes) / 1024 });
  }

  function roundsOf(scenario: string) {
    if (QUERIES.includes(scenario)) return choice.rounds ?? QUERY_ROUNDS;
    return scenario === 'checks' || scenario === 'look' ? (choice.rounds ?? project.editRounds) : 1;
  }

  async function runContender(contender: string, round: number) {
    const has = (scenario: string) =>
      CONTENDERS[contender].scenarios.includes(scenario) &&
      (choice.scenario?.includes(scenario) ?? true) &&
      round <= roundsOf(scenario);
    const warmScenarios = Object.keys(WARM_SCENARIOS).filter(has);
    // Starting an editor, or a rival only to show one more setting, takes too long to repeat.
    const starts = choice.samples || /vscode|tuned/.test(contender) ? 1 : project.sizes.coldStarts;
    for (let start = 1; has('cold') && !COMPARED.includes(contender) && start < starts; start++)
      await inSession(contender, navigation.cold);
    if (has('cold') || warmScenarios.length > 0) {
      await inSession(contender, async (stage) => {
        if (has('cold')) await navigation.cold(stage);
        if (warmScenarios.length > 0) await navigation.warmUp(stage);
        for (const scenario of warmScenarios) {
          await WARM_SCENARIOS[scenario](stage);
          if (round === 1 && (scenario === 'warm' || scenario === 'checks')) await noteMemory(stage, scenario);
        }
      });
    }
    // In a session of its own, which knows nothing from the same edits.
    if (has('look'))
      await inSession(contender, (stage) => navigation.warmUp(stage).then(() => edits.checksAfterLook(stage)));
    for (let start = 0; has('prompt') && start < starts; start++) await inSession(contender, navigation.prompt);
    if (!has('baseline')) return;
    // With no MCP client, whose connection would have taken a baseline already.
    await inSession(contender, processes.firstBaseline('baselineFirst'), hooks);
    await processes.withoutGit(folder, () => inSession(contender, processes.firstBaseline('baselineNoGit'), hooks));
  }

  let workload: Stage['workload'];
  try {
    await project.fill(folder);
    // Git would otherwise pack a large commit in the background, during the first contender's turn.
    home.write({ [`${home.home}/.gitconfig`]: '[gc]\nauto = 0\n[maintenance]\nauto = false\n' });
    home.commit();
    workload = await sizedWorkload(home, project, choice);
    const contenders = choice.contender ?? project.contenders;
    const compared = contenders.filter((contender) => COMPARED.includes(contender));
    const turns = Array.from({ length: Math.max(...SCENARIOS.map(roundsOf)) }, (_, index) =>
      (index === 0 ? contenders : compared).map((contender) => [contender, index + 1] as const),
    );
    for (const [contender, round] of turns.flat()) {
      const start = Date.now();
      await runContender(contender, round);
      // In case it failed in the middle of an edit.
      home.git('reset', '-q', '--hard');
      home.git('clean', '-qfd');
      console.error(`${project.name}, ${contender}, round ${round}: ${Math.round((Date.now() - start) / 1000)} s`);
    }
  } finally {
    await home.dispose();
  }
}
