import { setTimeout } from 'node:timers/promises';
import { fileOf, type Reply } from '../contender';
import { runHook } from '../contenders/hooks';
import { judge } from '../samples';
import type { Case } from '../workload';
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
    for (const each of cases) {
      for (const suffix of ['', 'Again']) await pose(stage, measure + suffix, each);
      if (stage.session.askNothing) stage.record('emptyTool', '', await stage.session.askNothing());
    }
  }
}

/**
 * An answer without source text costs one read for each place that it lists, from there to the call's line. The reads
 * are counted at the length of those lines, and not timed.
 */
function readUpToCalls({ sandbox }: Stage, reply: Reply, calls: string[]) {
  const numberOf = (place: string) => Number(place.split(':')[1]);
  const listed = [...new Set(reply.places)].sort((a, b) => numberOf(a) - numberOf(b));
  const startFor = (call: string) =>
    listed.findLast((place) => fileOf(place) === fileOf(call) && numberOf(place) <= numberOf(call));
  reply.places = listed.flatMap((start) => {
    const reached = calls.filter((call) => startFor(call) === start);
    const end = Math.max(...[start, ...reached].map(numberOf));
    reply.calls++;
    reply.characters += sandbox
      .read(fileOf(start))
      .split('\n')
      .slice(numberOf(start) - 1, end)
      .join('\n').length;
    return reached.length > 0 ? reached : [start];
  });
}

export async function callers(stage: Stage) {
  for (const { question, places } of stage.workload.callers) {
    const reply = await stage.session.ask(question);
    if (/^(copilot|cclsp)/.test(stage.contender)) readUpToCalls(stage, reply, places);
    stage.record('callers', question.name, reply, { places });
  }
}

export async function operations(stage: Stage) {
  // Sextant tries a rename out on the server, which empties its caches for the next question.
  const isRename = ({ question }: Case) => Number(question.operation === 'rename');
  for (const each of stage.workload.operations.toSorted((a, b) => isRename(a) - isRename(b))) {
    // cclsp looks for a definition only in the file that it is given.
    const declared = stage.contender === 'cclsp' &&
      each.question.operation === 'goToDefinition' && { file: each.mentions[0] };
    await pose(stage, each.question.operation, { ...each, question: { ...each.question, ...declared } });
  }
}
