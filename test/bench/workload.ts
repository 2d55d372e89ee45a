// The questions and edits that every contender gets, with the answers of a fully warmed server of their own.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { shortHash } from '../../src/platform/hash';
import { inputAt } from '../support/places';
import { cached } from '../support/cache';
import type { Sandbox } from '../support/sandbox';
import { type Edit, fileOf, type Question, type Session } from './contender';
import { bare } from './contenders/bare';
import { type Declaration, declarationsIn } from './declarations';
import type { Language } from './languages';
import type { Project } from './projects';
import { reachOf, reachSources } from './reach';

export interface Case {
  question: Question;
  /** Exactly the places that a right answer lists. */
  places?: string[];
  /** Or words that it must hold. With neither, the answer is only timed. */
  mentions?: string[];
}
export interface EditCase {
  edit: Edit;
  /** References to the function that it changes. */
  look: Question;
  /** `file:line` of the errors in the affected files before the edit, and of those that it adds. */
  old: string[];
  places: string[];
}
export interface Workload {
  cold: Case;
  warmUp: Case[];
  byPosition: Case[];
  byName: Case[];
  callers: Case[];
  operations: Case[];
  cleanEdits: EditCase[];
  breakingEdits: EditCase[];
}
type Used = Declaration & { places: string[] };

const WARM_UP_SYMBOLS = 5;
const MAX_REFERENCES = 200;
const MAX_TRIES = 400;
/** A place outside the project is a `file:` URI. */
const filesOf = (places: string[]) => [...new Set(places.map(fileOf))].filter((file) => file !== 'file');
const referencesTo = ({ places, ...symbol }: Used, byName = false): Case => ({
  question: { ...symbol, operation: 'findReferences', byName },
  places,
});

/** The first `count` results that `attempt` gives. */
async function collect<T, R>(items: T[], count: number, attempt: (item: T) => Promise<R | undefined | false>) {
  const results: R[] = [];
  for (const item of items.slice(0, MAX_TRIES)) {
    if (results.length === count) break;
    const result = await attempt(item);
    if (result) results.push(result);
  }
  return results;
}

async function operationsOn(server: Session, sandbox: Sandbox, symbol: Used): Promise<Case[]> {
  const { name, file, places } = symbol;
  const ask = (operation: string) => server.ask({ ...symbol, operation });
  const expecting = (operation: string, mentions?: string[]) => ({ question: { ...symbol, operation }, mentions });
  // TypeScript takes the `[]` of `const all: Shape[] = []` for an implementation.
  const isEmptyList = (place: string) => {
    const { filePath, line, character } = inputAt(place);
    const text = fileOf(place) === 'file' ? '' : sandbox.read(filePath).split('\n')[line - 1];
    return text.startsWith('[]', character - 1);
  };
  const filesFor = async (operation: string) => {
    const reply = await ask(operation);
    return expecting(operation, reply && filesOf(reply.places.filter((place) => !isEmptyList(place))));
  };
  const namesFor = async (operation: string) => {
    const reply = await ask(operation);
    const items = reply && (JSON.parse(reply.text) ?? []).map((item) => item.to ?? item);
    return expecting(
      operation,
      items?.filter(({ uri }) => uri.includes(sandbox.folder)).map((item) => item.name),
    );
  };
  const { filePath, ...use } = inputAt(places.findLast((place) => fileOf(place) !== file));
  const fromUse = { ...symbol, ...use, file: filePath };
  if (symbol.kind === 'types') {
    const hierarchy = [await namesFor('supertypes'), await namesFor('subtypes')];
    return [await filesFor('goToTypeDefinition'), await filesFor('goToImplementation'), ...hierarchy];
  }
  return [
    { question: { ...fromUse, operation: 'goToDefinition' }, mentions: [file] },
    ...['hover', 'documentSymbol', 'prepareCallHierarchy'].map((operation) => expecting(operation, [name])),
    expecting('workspaceSymbol', [file]),
    await namesFor('outgoingCalls'),
    expecting('readSymbol', [name]),
    { question: { ...symbol, operation: 'diagnostics' }, places: (await ask('diagnostics')).places },
    expecting('codeActions'),
    expecting('rename', [`${name}Renamed`]),
    expecting('status'),
  ];
}

async function editCase(server: Session, sandbox: Sandbox, symbol: Used, edit: Edit): Promise<EditCase | undefined> {
  const original = { ...edit, text: sandbox.read(edit.file) };
  // gopls refuses a file that its build leaves out.
  const errorsAfter = (change: Edit) =>
    server.check(change).then(
      ({ places }) => places,
      (error) => (change.file.endsWith('.go') ? undefined : Promise.reject(error)),
    );
  const [now, old] = [await errorsAfter(edit), await errorsAfter(original)];
  if (!now || !old) return undefined;
  return { edit, look: referencesTo(symbol).question, old, places: now.filter((place) => !old.includes(place)) };
}

/** Neither edit moves a line, so that old errors keep their places. */
function editsOf(sandbox: Sandbox, language: Language, { file, line, places }: Used) {
  const lines = sandbox.read(file).split('\n');
  const changing = (index: number, text: string, users: string[]) => ({
    file,
    text: lines.with(index, text).join('\n'),
    users,
    affected: users,
  });
  const body = lines.findIndex((text, index) => index >= line - 1 && (text === '' || language.bodyStart.test(text)));
  const first = /^(\s+)((?:return|const|let|raise|var)\b.*|[\w.]+ :?= .*)$/.exec(lines[body] ? lines[body + 1] : '');
  return {
    clean: first && changing(body + 1, `${first[1]}${language.harmlessStatement}; ${first[2]}`, [file]),
    breaking: changing(
      line - 1,
      lines[line - 1].replace(language.functions, `$&${language.newParameter}`),
      filesOf(places),
    ),
  };
}

async function build(server: Session, sandbox: Sandbox, { language, sizes }: Project, seed: number): Promise<Workload> {
  const declarations = declarationsIn(sandbox, language, seed);
  const known = new Map<Declaration, Used | false>();
  /** Only a symbol that another file uses can show a partial answer. */
  async function used(symbol: Declaration) {
    if (!known.has(symbol)) {
      const { places } = await server.ask({ ...symbol, operation: 'findReferences' });
      known.set(symbol, filesOf(places).length > 1 && places.length <= MAX_REFERENCES && { ...symbol, places });
    }
    return known.get(symbol);
  }
  const ofKind = <R>(kind: string, count: number, attempt: (symbol: Used) => Promise<R | undefined | false>) =>
    collect(
      declarations.filter((each) => each.kind === kind),
      count,
      (each) => used(each).then((symbol) => symbol && attempt(symbol)),
    );

  await server.ask({ ...declarations[0], operation: 'diagnostics' });
  const symbols = await collect(declarations, 1 + WARM_UP_SYMBOLS + 2 * sizes.symbols, used);
  const mostUsed = symbols.reduce((a, b) => (b.places.length > a.places.length ? b : a));
  const others = symbols.filter((symbol) => symbol !== mostUsed);
  const measured = others.slice(WARM_UP_SYMBOLS);
  const operations = (kind: string) =>
    ofKind(kind, sizes.operations, (symbol) => operationsOn(server, sandbox, symbol));
  return {
    cold: referencesTo(mostUsed),
    warmUp: others.slice(0, WARM_UP_SYMBOLS).map((symbol) => referencesTo(symbol)),
    byPosition: measured.filter((_, index) => index % 2 === 0).map((symbol) => referencesTo(symbol)),
    byName: measured.filter((_, index) => index % 2 === 1).map((symbol) => referencesTo(symbol, true)),
    callers: await ofKind('functions', sizes.operations, async (symbol) => {
      const question = { ...symbol, operation: 'incomingCalls' };
      const { places } = await server.ask(question);
      return places.length >= 3 && { question, places };
    }),
    operations: [...(await operations('functions')), ...(await operations('types'))].flat(),
    cleanEdits: await ofKind('functions', sizes.edits, async (symbol) => {
      const { clean } = editsOf(sandbox, language, symbol);
      const found = clean && (await editCase(server, sandbox, symbol, clean));
      return found?.places.length === 0 && found;
    }),
    breakingEdits: await ofKind('functions', sizes.edits, async (symbol) => {
      if (symbol.signatures > 1) return false;
      const found = await editCase(server, sandbox, symbol, editsOf(sandbox, language, symbol).breaking);
      if (!found || found.places.every((place) => fileOf(place) === symbol.file)) return false;
      const affected = [...new Set([...found.edit.users, ...(await reachOf(sandbox, language, found.edit))])];
      return editCase(server, sandbox, symbol, { ...found.edit, affected });
    }),
  };
}

/** Kept in the test cache, until the project, the seed, the sizes or the code that makes it changes. */
export async function workloadFor(sandbox: Sandbox, project: Project, seed: number): Promise<Workload> {
  const sources = ['workload.ts', 'declarations.ts', 'languages.ts'];
  const code = [...sources, ...reachSources].map((file) =>
    readFileSync(path.resolve(import.meta.dirname, file), 'utf8'),
  );
  const key = shortHash(JSON.stringify([seed, project.sizes, code, sandbox.git('rev-parse', 'HEAD^{tree}')]));
  const folder = await cached(`workload-${project.name}-${key}`, async (folder) => {
    const server = await bare(sandbox, project.language);
    const workload = await build(server, sandbox, project, seed).finally(() => server.close());
    writeFileSync(path.join(folder, 'workload.json'), JSON.stringify(workload));
  });
  return JSON.parse(readFileSync(path.join(folder, 'workload.json'), 'utf8'));
}
