// Seeded edits to real projects give exactly the new errors that the compiler gives. `npm run test:seeded` runs 100 each.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { shortHash } from '../../../src/platform/hash';
import { cached } from '../../support/cache';
import { copyRealProject } from '../../support/real-projects';
import { type Sandbox, sandboxForTest } from '../../support/sandbox';
import { type CompilerError, pyrightErrors, tscErrors } from './compilers';
import { type Random, seededRandom } from '../../support/random';
import { Editor, type Files, type Line, python, typescript } from './edits';

const EDITS = Number(process.env.SEXTANT_SEEDED_EDITS ?? 4);
const SEED = Number(process.env.SEXTANT_SEED ?? 1);
/** Edits pile up against one baseline, and are all undone after this many. */
const STREAK = 4;

const projects = [
  // Its tsconfig.json leaves umd.ts out, so the compiler has no verdict on it.
  { name: 'rxjs', language: typescript, tools: [], compile: tscErrors, unchecked: ['umd.ts'], plantedErrors: 60 },
  {
    name: 'requests',
    language: python,
    tools: ['pyright', 'python'],
    compile: pyrightErrors,
    unchecked: [],
    plantedErrors: 0,
  },
] as const;
type Project = (typeof projects)[number];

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

const textOf = (lines: Line[]) => lines.map(({ text }) => text).join('\n');

/** Gives a function that brings a copy of the project from `files` to any later state. */
function writerFor(sandbox: Sandbox, files: Files) {
  return (next: Files) => {
    for (const file of files.keys()) if (!next.has(file)) sandbox.remove(file);
    for (const [file, lines] of next) if (files.get(file) !== lines) sandbox.write({ [file]: textOf(lines) });
    files = next;
  };
}

/** The compiler on a copy of its own. Its answer for a state is cached, since it takes most of the time. */
async function compilerFor({ name, tools, compile }: Project, files: Files) {
  const sandbox = await sandboxForTest({ tools: [...tools] });
  await copyRealProject(name, sandbox.folder);
  const write = writerFor(sandbox, files);
  return async (state: Files): Promise<CompilerError[]> => {
    const key = shortHash(
      JSON.stringify([ts.version, sandbox.env.PATH, ...[...state].map(([file, lines]) => [file, textOf(lines)])]),
    );
    const folder = await cached(`errors-${name}-${key}`, async (folder) => {
      write(state);
      writeFileSync(path.join(folder, 'errors.json'), JSON.stringify(await compile(sandbox.folder, sandbox.env)));
    });
    return JSON.parse(readFileSync(path.join(folder, 'errors.json'), 'utf8'));
  };
}

function editsTo(original: Files, old: CompilerError[], editor: Editor, random: Random) {
  const kinds = Object.keys(editor.kinds);
  let files = original;
  return Array.from({ length: EDITS }, (_, index) => {
    files = new Map(index % STREAK === 0 ? original : files);
    const kind = kinds[(index * 2) % kinds.length];
    // Half of the edits go to a file with old errors, where they are hardest to tell from new ones.
    const pickFile = () => (random(2) === 0 ? editor.pick(old).file : editor.pick([...files.keys()]));
    let file = pickFile();
    while (!files.has(file) || !editor.kinds[kind](files, file)) file = pickFile();
    return { files, label: `edit ${index} (${kind} in ${file})` };
  });
}

test.each(projects)(
  `${EDITS} seeded edits to $name`,
  async (project) => {
    const { name, language, tools, unchecked, plantedErrors } = project;
    const isCompiled = (file: string) => !unchecked.some((ending) => file.endsWith(ending));
    const sandbox = await sandboxForTest({
      tools: [...tools],
      options: { checkTimeout: 120_000, warmupTimeout: 300_000 },
    });
    await copyRealProject(name, sandbox.folder);
    const random = seededRandom(SEED);
    const editor = new Editor(language, random);
    const names = readdirSync(sandbox.folder, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith(language.extension) && isCompiled(file))
      .sort();
    const published: Files = new Map(
      names.map((file) => [
        file,
        sandbox
          .read(file)
          .split('\n')
          .map((text) => editor.line(text)),
      ]),
    );
    const [write, compile] = [writerFor(sandbox, published), await compilerFor(project, published)];

    const original = new Map(published);
    for (let count = 0; count < plantedErrors;)
      count += Number(editor.kinds['error in a body'](original, editor.pick(names)));
    write(original);
    sandbox.commit();
    await sandbox.ask('checkEdits');
    const old = await compile(original);
    expect(old.length).toBeGreaterThan(20);

    const edits = editsTo(original, old, editor, random);
    const totals = { oldErrors: old.length, edits: EDITS, withNewErrors: 0, newErrors: 0, missed: [], invented: [] };
    // Two compilers take turns beside the checks, at their own pace.
    const compilers = [compile, await compilerFor(project, published)];
    const compilations: Promise<CompilerError[]>[] = [];
    for (const [index, { files }] of edits.entries()) {
      compilations.push(Promise.resolve(compilations[index - 2]).then(() => compilers[index % 2](files)));
    }
    const comparisons: Promise<void>[] = [];
    for (const [index, { files, label }] of edits.entries()) {
      write(files);
      const answer = await sandbox.rows('checkEdits');
      expect.soft(answer.status, `${label}: ${answer.text}`).toBe('ok');
      const reported = answer.rows
        .filter((row) => row.text.startsWith('error') && isCompiled(row.file))
        .map((row) => `${label}: ${path.relative(sandbox.folder, row.file)}:${row.line}`);
      comparisons[index] = compilations[index].then((now) => {
        const expected = newErrors(old, original, now, files).map(({ file, line }) => `${label}: ${file}:${line}`);
        const [missed, invented] = [without(expected, reported), without(reported, expected)];
        totals.missed.push(...missed);
        totals.invented.push(...invented);
        totals.newErrors += expected.length;
        totals.withNewErrors += Number(expected.length > 0);
        if (EDITS > STREAK)
          console.log(
            `${label}: ${answer.text.split('\n')[0]}`,
            ...(missed.length + invented.length > 0 ? [{ missed, invented }] : []),
          );
      });
    }
    await Promise.all(comparisons);
    console.log(name, totals);
    expect(totals).toMatchObject({ missed: [], invented: [] });
    expect(totals.newErrors).toBeGreaterThan(0);
  },
  EDITS * 120_000,
);
