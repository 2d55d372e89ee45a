import type { Parsers } from '../checks/parsers';
import { uniqueBy } from '../platform/collections';
import { plural, someOf, Unavailable } from '../platform/report';
import { commonJsOnward, isDestructured, mayBeCommonJs } from '../navigation/common-js-text';
import { isJavaScript } from '../navigation/languages';
import { reach } from '../navigation/coverage';
import { definitionsOf, inOrder, keyOf, referencesAt, requireSupport, type Place } from '../navigation/places';
import { overrideFamily } from '../navigation/python';
import { referencesTo } from '../navigation/references';
import { resolveTarget, targetAt, type Target, type TargetInput } from '../navigation/target';
import { twinsOf } from '../navigation/twins';
import { readIfAllowed } from '../servers/access';
import { comparePositions } from '../servers/outline';
import type { Scope } from '../servers/scope';
import { offsetsOf } from '../workspace/words';
import { askForEdit } from './asking';
import { Draft } from './draft';
import { requireEditable } from './guards';
import { bareName, requireSameMeaning } from './new-name';
import { requireComplete, requireSameSyntax, type Proposal, type Proposed } from './proposal';
import { withShorthands } from './shorthands';
import { isText, mergedSteps, type Step, type TextStep } from './steps';
import { requireNoNewErrors } from './trial';

/** How many places one rename may be asked at: each re-export and each project takes one or two. */
const MAX_REQUESTS = 200;

export async function proposeRename(
  scope: Scope,
  parsers: Parsers,
  input: TargetInput & { newName?: string | undefined },
): Promise<Proposed> {
  if (input.newName === undefined) throw new Unavailable('rename needs newName.');
  const target = await resolveTarget(scope, input);
  if (target.kind === 'ambiguous') return target;
  const { session, word, name } = target;
  requireSupport(session, 'textDocument/rename', 'rename');
  if (word === '') throw new Unavailable(`There is no name at ${name}. Give symbol instead of character.`);
  const newName = bareName(target, input.newName);
  requireEditable(scope, target.file);

  const family = [...(await overrideFamily(scope, target)), ...(await twinsOf(scope, target))];
  for (const { file } of family) requireEditable(scope, file);
  const targets = uniqueBy([target, ...family.map((method) => targetAt(method))], keyOf);
  const references = (await Promise.all(targets.map((each) => knownReferences(scope, each)))).flat();
  requireComplete(scope, `The references to ${name} may not all be known.`);
  const rename = new Rename(scope, word, newName);
  for (const each of targets) await rename.from(each);
  if (rename.steps().length === 0) throw new Unavailable(`${session.name} cannot rename ${name}.`);
  for (let missed = await rename.missed(references); missed[0]; missed = await rename.missed(references)) {
    const next = missed.find((place) => rename.isWorthAsking(place));
    if (!next) {
      const places = missed.map(({ file, position }) => `${scope.display(file)}:${position.line + 1}`);
      throw new Unavailable(`The rename would miss ${plural(missed.length, 'reference')}: ${someOf(places)}.`);
    }
    requireSupport(next.session, 'textDocument/rename', `rename, and answers for ${scope.display(next.file)}`);
    await rename.from(next);
  }
  await rename.followKeys(references);
  const draft = new Draft(scope).apply(await withShorthands(scope, parsers, rename.steps(), newName));
  await requireSameSyntax(scope, parsers, draft, `${newName} is not a valid name there.`);
  await requireSameMeaning(scope, draft, target, newName);
  await requireNoNewErrors(scope, draft, word, new Set([target, ...references].map((place) => place.session.name)));
  const subject = `${name} to ${newName}${target.note}`;
  return { kind: 'proposal', intent: `rename ${subject}`, done: `Renamed ${subject}`, draft, words: [word] };
}

async function knownReferences(scope: Scope, target: Target): Promise<Place[]> {
  if (target.session.server.supports('textDocument/references')) return referencesTo(scope, target);
  return (await reach(scope, target, target.word)).anchors;
}

/** The replies to one rename, asked at as many places as it takes. */
class Rename {
  private readonly replies: Step[][] = [];
  private readonly asked = new Map<Place['session'], Set<string>>();
  private requests = 0;

  constructor(
    private readonly scope: Scope,
    private readonly word: string,
    private readonly newName: string,
  ) {}

  steps(): Step[] {
    return mergedSteps(this.replies);
  }

  /** In a project that another server process holds, or past a CommonJS export or import. */
  isWorthAsking(place: Place): boolean {
    const asked = this.asked.get(place.session);
    return !asked || (!asked.has(keyOf(place)) && isJavaScript(place.file));
  }

  /** TypeScript stops at an import or an export, and writes `old as new` there. Asking beyond it makes that needless. */
  async from(place: Place): Promise<void> {
    const { word, newName } = this;
    const { session, file, position } = place;
    const asked = this.asked.get(session) ?? new Set();
    if (asked.has(keyOf(place))) return;
    this.asked.set(session, asked.add(keyOf(place)));
    if (++this.requests > MAX_REQUESTS)
      throw new Unavailable(`${word} passes through more than the limit of ${MAX_REQUESTS} re-exports and projects.`);
    const steps = await askForEdit(this.scope, session, file, 'textDocument/rename', { position, newName });
    const [importing, exporting] = [`${word} as ${newName}`, `${newName} as ${word}`];
    const isAlias = (step: Step): step is TextStep =>
      isText(step) && ([importing, exporting].includes(step.newText) || this.spellsOutCommonJs(step));
    for (const step of steps.filter(isText)) this.requireFit(step, session.name);
    this.replies.push(steps.map((step) => (isAlias(step) ? { ...step, newText: newName } : step)));
    for (const { file, range, newText } of steps.filter(isAlias)) {
      const alias = { session, file, position: range.start };
      for (const beyond of newText === exporting ? [alias] : await this.declarationsOf(alias)) await this.from(beyond);
    }
  }

  /** The references that keep the old name, though what they refer to does not. */
  async missed(references: Place[]): Promise<Place[]> {
    const edits = Map.groupBy(this.steps().filter(isText), ({ file }) => file);
    const editsAt = ({ file, position }: Place): TextStep[] =>
      edits.get(file)?.filter(({ range }) => {
        const end = { ...position, character: position.character + this.word.length };
        return comparePositions(range.start, end) <= 0 && comparePositions(position, range.end) <= 0;
      }) ?? [];
    // A shorthand that is spelled out still declares the old name.
    const isRenamed = (place: Place): boolean =>
      editsAt(place).some(({ newText }) => offsetsOf(newText, this.word).length === 0);
    const missed: Place[] = [];
    for (const place of references.filter((each) => editsAt(each).length === 0 && this.holdsWord(each))) {
      if (place.session.server.dialect.listsNamesakes && edits.has(place.file)) continue;
      // Servers also list what is merely related, such as calls through an interface in Go.
      const definitions = await definitionsOf(this.scope, place);
      if (definitions.length === 0 || definitions.some(isRenamed)) missed.push(place);
    }
    return missed;
  }

  /** Asked at the local of `const { f } = other`, TypeScript keeps the key, even if the key's symbol is renamed too. */
  async followKeys(references: Place[]): Promise<void> {
    const { scope, word, newName } = this;
    const edits = this.replies.flat().filter(isText);
    const keyAt = ({ file, range }: TextStep): string => keyOf({ file, position: range.start });
    const renamed = new Set(edits.filter(({ newText }) => newText === newName).map(keyAt));
    for (const edit of edits.filter(({ file, newText }) => isJavaScript(file) && newText === `${word}: ${newName}`)) {
      const source = readIfAllowed(scope, edit.file);
      const place = references.find((each) => keyOf(each) === keyAt(edit));
      if (!source || !place || !isDestructured(source, place.position)) continue;
      if ((await definitionsOf(scope, place)).some((each) => renamed.has(keyOf(each)))) edit.newText = newName;
    }
  }

  /** `module.exports = { f }` and `const { f } = require(…)` pass the new name on, as a re-export does. */
  private spellsOutCommonJs(step: TextStep): boolean {
    const { word, newName } = this;
    if (![`${word}: ${newName}`, `${newName}: ${word}`].includes(step.newText)) return false;
    const source = mayBeCommonJs(step.file) ? readIfAllowed(this.scope, step.file) : undefined;
    return source !== undefined && commonJsOnward(source, step.range.start) !== undefined;
  }

  private async declarationsOf(alias: Place): Promise<Place[]> {
    const declarations = await definitionsOf(this.scope, alias);
    for (const { file } of declarations) requireEditable(this.scope, file);
    const named = declarations.filter((each) => keyOf(each) !== keyOf(alias) && this.holdsWord(each));
    if (named.length > 0) return named.slice(0, 1);
    // Going to the definition passes over `export { other as word }`.
    const references = await referencesAt(this.scope, alias);
    const exported = inOrder(references).filter((each) => this.holdsWord(each) && this.isExportedAs(each));
    if (exported.length === 1) return exported;
    throw new Unavailable(
      `${this.scope.display(alias.file)} imports ${this.word} from a module that does not declare it by that name. ` +
        'Give the filePath and line of the export.',
    );
  }

  private isExportedAs({ file, position }: Place): boolean {
    const before = readIfAllowed(this.scope, file)?.getText({ start: { line: 0, character: 0 }, end: position }) ?? '';
    return /^export\s+(type\s+)?(\{[^{}]*|\*)\sas\s+$/.test(before.slice(before.lastIndexOf('export')));
  }

  private holdsWord({ file, position }: Place): boolean {
    const end = { ...position, character: position.character + this.word.length + 1 };
    const text = readIfAllowed(this.scope, file)?.getText({ start: position, end });
    return text === undefined || offsetsOf(text, this.word)[0] === 0;
  }

  /** A server with a stale index would write the new name over other text. */
  private requireFit({ file, range, newText }: TextStep, serverName: string): void {
    const replaced = newText === this.newName ? readIfAllowed(this.scope, file)?.getText(range) : undefined;
    if (!replaced || replaced.includes(this.word) || replaced === this.newName) return;
    throw new Unavailable(
      `${serverName} would rename ${JSON.stringify(replaced.slice(0, 40))} at ${this.scope.display(file)}:` +
        `${range.start.line + 1}, which is not ${this.word}. Restart it, and ask again.`,
    );
  }
}

/** After a rename: where the old name still stands, which no server counts as a reference. */
export async function remainingMentions(scope: Scope, { words: [word = ''] }: Proposal): Promise<string[]> {
  const { workspace } = scope;
  await workspace.refresh();
  const files = await workspace.filesContaining(word, (file) => scope.isSource(file));
  if (files.length === 0) return [];
  return [`The word ${word} is still in ${scope.list(files)}: in comments, in strings, or as another symbol.`];
}
