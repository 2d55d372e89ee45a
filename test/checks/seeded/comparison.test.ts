// Seeded edits to real projects give exactly the new errors that the compiler gives. `npm run test:seeded` runs 100 each.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { copyRealProject } from '../../support/real-projects';
import { sandboxForTest } from '../../support/sandbox';
import { type CompilerError, pyrightErrors, tscErrors } from './compilers';
import { Editor, type Files, python, seededRandom, typescript } from './edits';

const EDITS = Number(process.env.SEXTANT_SEEDED_EDITS ?? 4);
const SEED = Number(process.env.SEXTANT_SEED ?? 1);
/** Edits pile up against one baseline, and are all undone after this many. */
const STREAK = 4;

const projects = [
  { name: 'rxjs', language: typescript, tools: [], compile: tscErrors, unchecked: /umd\.ts$/, plantedErrors: 60 },
  {
    name: 'pip',
    language: python,
    tools: ['pyright', 'python'],
    compile: pyrightErrors,
    unchecked: /_vendor/,
    plantedErrors: 0,
  },
] as const;

/** The errors beyond those that their line had before. */
function newErrors(old: CompilerError[], oldFiles: Files, now: CompilerError[], files: Files) {
  const key = ({ file, line, code }: CompilerError, within: Files) => `${within.get(file)[line - 1]?.id} ${code}`;
  const left = old.map((error) => key(error, oldFiles));
  return now.filter((error) => {
    const at = left.indexOf(key(error, files));
    if (at >= 0) left.splice(at, 1);
    return at < 0;
  });
}

function without(items: string[], others: string[]) {
  const left = [...others];
  return items.filter((item) => !left.includes(item) || !left.splice(left.indexOf(item), 1));
}

test.each(projects)(
  `${EDITS} seeded edits to $name`,
  async ({ name, language, tools, compile, unchecked, plantedErrors }) => {
    const sandbox = await sandboxForTest({
      tools: [...tools],
      options: { checkTimeout: 120_000, warmupTimeout: 300_000 },
    });
    await copyRealProject(name, sandbox.folder);
    const random = seededRandom(SEED);
    const editor = new Editor(language, random);
    const names = readdirSync(sandbox.folder, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith(language.extension) && !unchecked.test(file))
      .sort();
    let files: Files = new Map(
      names.map((file) => [
        file,
        sandbox
          .read(file)
          .split('\n')
          .map((text) => editor.line(text)),
      ]),
    );
    const save = (next: Files) => {
      for (const file of files.keys()) if (!next.has(file)) sandbox.remove(file);
      for (const [file, lines] of next) {
        if (files.get(file) !== lines) sandbox.write({ [file]: lines.map(({ text }) => text).join('\n') });
      }
      files = next;
    };

    const original = new Map(files);
    for (let count = 0; count < plantedErrors;)
      count += Number(editor.kinds['error in a body'](original, editor.pick(names)));
    save(original);
    sandbox.commit();
    const old = compile(sandbox.folder, sandbox.env);
    expect(old.length).toBeGreaterThan(50);
    await sandbox.ask('checkEdits');

    const totals = { oldErrors: old.length, edits: EDITS, breaking: 0, newErrors: 0, missed: [], invented: [] };
    const kinds = Object.keys(editor.kinds);
    for (let index = 0; index < EDITS; index++) {
      const next = new Map(index % STREAK === 0 ? original : files);
      const kind = kinds[(index * 2) % kinds.length];
      // Half of the edits go to a file with old errors, where they are hardest to tell from new ones.
      const pickFile = () => (random(2) === 0 ? editor.pick(old).file : editor.pick([...next.keys()]));
      let file = pickFile();
      while (!next.has(file) || !editor.kinds[kind](next, file)) file = pickFile();
      save(next);

      const answer = await sandbox.rows('checkEdits');
      expect(answer.status, answer.text).toBe('ok');
      const reported = answer.rows
        .filter((row) => row.text.startsWith('error') && !unchecked.test(row.file))
        .map((row) => `${path.relative(sandbox.folder, row.file)}:${row.line}`);
      const expected = newErrors(old, original, compile(sandbox.folder, sandbox.env), files).map(
        (error) => `${error.file}:${error.line}`,
      );
      const label = (place: string) => `edit ${index} (${kind} in ${file}): ${place}`;
      totals.missed.push(...without(expected, reported).map(label));
      totals.invented.push(...without(reported, expected).map(label));
      totals.newErrors += expected.length;
      totals.breaking += Number(expected.length > 0);
      if (EDITS > STREAK)
        console.log(
          `${label(answer.text.split('\n')[0])}; so far ${totals.missed.length} missed, ${totals.invented.length} invented`,
        );
    }
    console.log(name, totals);
    expect(totals).toMatchObject({ missed: [], invented: [] });
    expect(totals.newErrors).toBeGreaterThan(0);
  },
  EDITS * 120_000,
);
