import { setTimeout } from 'node:timers/promises';
import { fileOf } from '../contender';
import { runHook } from '../contenders/hooks';
import { judge } from '../samples';
import { pose, type Stage } from './stage';

const THINKING_TIME = 3000;
const MAX_WARM_UP = 45_000;

export const cold = (stage: Stage) => pose(stage, 'cold', stage.workload.cold);

export async function prompt(stage: Stage) {
  runHook(stage.sandbox, 'task', 'UserPromptSubmit');
  // What is measured: the head start that a model's first thoughts give.
  await setTimeout(THINKING_TIME);
  await pose(stage, 'prompt', stage.workload.cold);
}

/** Warm: it has answered the cold question rightly, then questions about other symbols than those measured. */
export async function warmUp({ session, workload }: Stage) {
  const deadline = Date.now() + MAX_WARM_UP;
  const isRight = async () => judge(await session.ask(workload.cold.question), workload.cold).outcome === 'right';
  // A rival gives no sign that its server is ready, and asking without a pause would slow that server down.
  while (!(await isRight()) && Date.now() < deadline) await setTimeout(500);
  for (const { question } of workload.warmUp) {
    for (const byName of [false, true]) await session.ask({ ...question, byName });
  }
}

export async function warm(stage: Stage) {
  for (const [measure, cases] of [
    ['position', stage.workload.byPosition],
    ['name', stage.workload.byName],
  ] as const) {
    for (const each of cases) for (const suffix of ['', 'Again']) await pose(stage, measure + suffix, each);
  }
}

/** An answer without source text costs a read of each calling line: counted at that line's length, and not timed. */
export async function callers(stage: Stage) {
  for (const each of stage.workload.callers) {
    const reply = await pose(stage, 'callers', each);
    if (!/^(copilot|cclsp)/.test(stage.contender)) continue;
    for (const place of new Set(reply.places)) {
      reply.calls++;
      reply.characters += stage.sandbox.read(fileOf(place)).split('\n')[Number(place.split(':')[1]) - 1].length;
    }
  }
}

export async function operations(stage: Stage) {
  for (const each of stage.workload.operations) {
    // cclsp looks for a definition only in the file that it is given.
    const declared = stage.contender === 'cclsp' &&
      each.question.operation === 'goToDefinition' && { file: each.mentions[0] };
    await pose(stage, each.question.operation, { ...each, question: { ...each.question, ...declared } });
  }
}
