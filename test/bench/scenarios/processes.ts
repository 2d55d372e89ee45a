// What the short-lived processes cost: the command line and the hooks.
import { renameSync } from 'node:fs';
import path from 'node:path';
import { CLI } from '../../support/sandbox';
import { runHook, timeProcess } from '../contenders/hooks';
import type { Stage } from './stage';

const ROUNDS = 20;
const CHANGED_FILES = 20;
const BASELINE_ROUNDS = 5;

/** Interleaved with a bare Node start, so that a change in the machine's load falls on both alike. */
function besideNode({ sandbox, record }: Stage, measure: string, round: (index: number) => void) {
  const empty = path.join(sandbox.home, 'empty.js');
  sandbox.write({ [empty]: '' });
  for (let index = 0; index < ROUNDS; index++) {
    record(measure, 'Node', timeProcess(sandbox, [process.execPath, empty]), {}, 'bare');
    round(index);
  }
}

export async function commandLine(stage: Stage) {
  const cases = stage.workload.operations.filter(({ question }) => question.operation === 'goToDefinition');
  for (const { question } of cases) await stage.session.ask(question);
  besideNode(stage, 'commandLine', (index) => {
    const { question, mentions } = cases[index % cases.length];
    const place = ['--file', question.file, '--line', `${question.line}`, '--character', `${question.character}`];
    const reply = timeProcess(stage.sandbox, [process.execPath, CLI, question.operation, ...place]);
    stage.record('commandLine', question.name, reply, { mentions }, 'cli');
  });
}

/** Around a shell command that wrote nothing: the engine must still look for changes. */
export async function idleHook(stage: Stage) {
  runHook(stage.sandbox, 'idle', 'UserPromptSubmit');
  besideNode(stage, 'idleHook', (index) => {
    const call = { tool_name: 'Bash', tool_use_id: `call-${index}`, tool_input: { command: 'true' } };
    for (const event of ['PreToolUse', 'PostToolUse'] as const) {
      stage.record('idleHook', event, runHook(stage.sandbox, 'idle', event, call), { places: [] }, 'hook');
    }
  });
}

export function firstBaseline(measure: string) {
  return async ({ sandbox, record }: Stage) => record(measure, 'prompt', runHook(sandbox, 'first', 'UserPromptSubmit'));
}

export async function laterBaselines({ sandbox, workload, language, record }: Stage) {
  const used = [...workload.byPosition, ...workload.byName].flatMap(({ places }) =>
    places.map((place) => place.split(':')[0]),
  );
  const originals = [...new Set(used)].slice(0, CHANGED_FILES).map((file) => [file, sandbox.read(file)]);
  for (let round = 0; round < BASELINE_ROUNDS; round++) {
    sandbox.write(Object.fromEntries(originals.map(([file, text]) => [file, `${text}${language.comment} ${round}\n`])));
    record('baseline', 'prompt', runHook(sandbox, `task-${round}`, 'UserPromptSubmit'), {}, 'hook');
  }
  sandbox.write(Object.fromEntries(originals));
}

/** Runs `action` while the folder is no repository. */
export async function withoutGit(folder: string, action: () => Promise<unknown>) {
  const [inside, outside] = [path.join(folder, '.git'), `${folder}.git`];
  renameSync(inside, outside);
  await action().finally(() => renameSync(outside, inside));
}
