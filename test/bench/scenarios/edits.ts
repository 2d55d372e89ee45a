import { setTimeout } from 'node:timers/promises';
import { fileOf } from '../contender';
import { errorsIn } from '../contenders/sextant';
import { ADDED } from '../languages';
import type { Case, EditCase } from '../workload';
import { pose, type Stage } from './stage';

const OTHER_ERROR = new RegExp(`^ {2}\\d+:\\d+ (?!.*["']${ADDED}["']).*\\n?`, 'gm');
const MAX_SETTLING_CHECKS = 10;
/** A model reads and thinks before its first edit, and takes a moment to write each. Every contender gets the pauses. */
const THINKING_TIME = 5000;
const WRITING_TIME = 2000;

async function verdicts({ session, sandbox, record }: Stage, measure: string, cases: EditCase[], looksFirst = false) {
  for (const { edit, look, old, places } of cases) {
    if (looksFirst) await session.ask(look).then(() => setTimeout(WRITING_TIME));
    const original = { ...edit, text: sandbox.read(edit.file) };
    try {
      const reply = await session.check(edit);
      // Only Sextant tells old errors from new ones. The reference cannot see a new one on a line that had another.
      const named = errorsIn(reply.text.replace(OTHER_ERROR, ''));
      const tolerated = (place: string) => old.includes(place) && (!session.knowsOldErrors || named.includes(place));
      record(measure, edit.file, reply, { places, tolerated });
    } finally {
      for (let tries = 0; tries < MAX_SETTLING_CHECKS && (await session.check(original)).flagged;) tries++;
      // So that every server has taken in the undoing, and the next edit is timed alone.
      await session.ask({ operation: 'diagnostics', name: '', file: edit.file, line: 1, character: 1 });
    }
  }
}

async function beginTask(stage: Stage) {
  await stage.session.ask(stage.workload.cold.question);
  await setTimeout(THINKING_TIME);
  // So that no contender is timed on its first check. Its text is no timed edit's, whose verdict could be remembered.
  const [first] = stage.workload.cleanEdits;
  const edit = { ...first.edit, text: `${first.edit.text}${stage.language.comment} A note.\n` };
  await verdicts({ ...stage, record: () => undefined }, 'clean', [{ ...first, edit }]);
}

export async function checks(stage: Stage) {
  await beginTask(stage);
  await verdicts(stage, 'clean', stage.workload.cleanEdits);
  await verdicts(stage, 'broken', stage.workload.breakingEdits);
}

/** The same edits by an agent that first looks at the function's references. */
export async function checksAfterLook(stage: Stage) {
  await beginTask(stage);
  await verdicts(stage, 'cleanSeen', stage.workload.cleanEdits, true);
  await verdicts(stage, 'brokenSeen', stage.workload.breakingEdits, true);
}

/** What a shell command writes, and the references that follow from it by arithmetic. */
function shellEdit({ sandbox, language }: Stage, { question, places }: Case, kind: number) {
  const user = places.map(fileOf).findLast((file) => file !== question.file);
  // In Go a copy would declare everything twice.
  if (kind === 2 && language.id !== 'go') {
    const file = user.replace(/\.\w+$/, '_copy$&');
    const copied = places.filter((place) => fileOf(place) === user).map((place) => place.replace(user, file));
    return {
      file,
      text: sandbox.read(user),
      question,
      places: [...places, ...copied],
      undo: () => sandbox.remove(file),
    };
  }
  const file = kind === 0 ? question.file : user;
  const before = sandbox.read(file);
  return {
    file,
    text: `${language.comment} A note.\n\n${before}`,
    question: { ...question, line: question.line + (kind === 0 ? 2 : 0) },
    places: places.map((place) =>
      fileOf(place) === file ? place.replace(/:(\d+)/, (_, line) => `:${Number(line) + 2}`) : place,
    ),
    undo: () => sandbox.write({ [file]: before }),
  };
}

/** In turn: lines added to the declaring file, lines added to a using file, a new using file. Then each undone. */
export async function shell(stage: Stage) {
  const { byPosition, cleanEdits } = stage.workload;
  for (const [index, each] of byPosition.slice(0, Math.max(3, cleanEdits.length)).entries()) {
    await stage.session.ask(each.question);
    const { file, text, undo, ...edited } = shellEdit(stage, each, index % 3);
    stage.sandbox.write({ [file]: text });
    await pose(stage, 'shell', edited).finally(undo);
    await pose(stage, 'shell', each);
  }
}
