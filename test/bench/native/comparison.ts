// One package's references and new errors, by both compilers.
import { Editor, type Files } from '../../checks/seeded/edits';
import { Sandbox } from '../../support/sandbox';
import { seededRandom, shuffled } from '../../support/random';
import { type Errors, nativeCompiler, ownCompiler } from './compilers';
import { type Package, unpack } from './packages';

export interface Difference {
  subject: string;
  /** How many the project's own compiler gives. */
  expected: number;
  onlyOwn: string[];
  onlyNative: string[];
}
export type Comparison = Awaited<ReturnType<typeof compare>>;

const MAX_PICKS = 500;

/** Each of `others` takes away one item that has its key. */
function without<T>(items: T[], others: T[], key: (item: T) => string) {
  const left = others.map(key);
  return items.filter((item) => !left.includes(key(item)) || !left.splice(left.indexOf(key(item)), 1));
}

function difference(subject: string, own: string[], native: string[]): Difference {
  return {
    subject,
    expected: own.length,
    onlyOwn: without(own, native, String),
    onlyNative: without(native, own, String),
  };
}

/** An error is old if its line, wherever the edit moved it, had one with that code. */
function identified(errors: Errors, files: Files) {
  return errors.map(({ place, code }) => {
    const [file, line] = place.split(':');
    return { text: `${place} TS${code}`, key: `${files.get(file)?.[Number(line) - 1]?.id ?? place} ${code}` };
  });
}

function rewrite(sandbox: Sandbox, from: Files, to: Files) {
  for (const file of from.keys()) if (!to.has(file)) sandbox.remove(file);
  for (const [file, lines] of to)
    if (from.get(file) !== lines) sandbox.write({ [file]: lines.map(({ text }) => text).join('\n') });
}

export async function compare(project: Package, counts: { symbols: number; edits: number; seed: number }) {
  const sandbox = await Sandbox.create();
  try {
    const own = ownCompiler(sandbox, await unpack(project, sandbox));
    const native = await nativeCompiler(sandbox);
    const names = own.files();
    const targets = shuffled(own.declarations(), counts.seed).slice(0, counts.symbols);
    const references = (await native.references(targets)).map((places, index) => {
      const { name, file, line } = targets[index];
      return difference(
        `${name} at ${file}:${line}`,
        [...new Set(own.references(targets[index]))],
        [...new Set(places)],
      );
    });

    async function errorsOfBoth(files: Files) {
      const checked = own.files().filter((file) => !file.endsWith('.json'));
      const [byNative, byOwn] = [await native.errors(checked), own.errors(checked)];
      return [byOwn, byNative].map((errors) => identified(errors, files));
    }
    const editor = new Editor(project.language, seededRandom(counts.seed));
    const editable = names.filter((file) => file.endsWith(project.language.extension) && !file.endsWith('.d.ts'));
    const original: Files = new Map(
      editable.map((file) => [
        file,
        sandbox
          .read(file)
          .split('\n')
          .map((text) => editor.line(text)),
      ]),
    );
    const old = await errorsOfBoth(original);
    const kinds = Object.keys(editor.kinds);
    const edits: Difference[] = [];
    for (let index = 0; index < counts.edits; index++) {
      const [kind, files] = [kinds[index % kinds.length], new Map(original)];
      const file = Array.from({ length: MAX_PICKS }, () => editor.pick(editable)).find((each) =>
        editor.kinds[kind](files, each),
      );
      if (!file) continue;
      rewrite(sandbox, original, files);
      const now = await errorsOfBoth(files);
      const [byOwn, byNative] = now.map((errors, side) =>
        without(errors, old[side], ({ key }) => key).map(({ text }) => text),
      );
      edits.push(difference(`${kind} in ${file}`, byOwn, byNative));
      rewrite(sandbox, files, original);
    }
    const [oldOwn, oldNative] = old.map((errors) => errors.map(({ text }) => text));
    return {
      files: names.length,
      objections: native.objections(),
      old: difference('old errors', oldOwn, oldNative),
      references,
      edits,
    };
  } finally {
    await sandbox.dispose();
  }
}
