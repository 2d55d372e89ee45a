import type { Position } from 'vscode-languageserver-protocol';
import { plural, Unavailable, type Ambiguous } from '../platform/report';
import { readNamed, resolvePath } from '../servers/access';
import { nameParts } from '../servers/outline';
import type { Scope } from '../servers/scope';
import type { Source } from '../workspace/texts';
import { lineText, wordAt } from '../workspace/words';
import type { Candidate, Declaration } from './candidates';
import { firstUse } from './mentions';
import { isPython } from './languages';
import { inFile, inWorkspace, nearLine } from './lookup';
import { inOrder, keyOf, type Place } from './places';
import { kindName, rowOf, sourceText } from './rows';

export interface TargetInput {
  symbol?: string | undefined;
  filePath?: string | undefined;
  line?: number | undefined;
  character?: number | undefined;
}

export interface Target extends Place {
  kind: 'target';
  /** The identifier itself; empty if the position is on none. */
  word: string;
  /** For headlines, such as `Cart.total`. */
  name: string;
  /** Known only if it was found by name. */
  declarations: Declaration[];
  /** Follows the headline, such as " (used line 12, not 10)". */
  note: string;
}

export type Resolution = Target | Ambiguous;

/** Turns a name, a position or both into one place, or into the list of symbols that they may mean. */
export async function resolveTarget(scope: Scope, input: TargetInput): Promise<Resolution> {
  const { filePath, line, character } = input;
  const parts = nameParts(input.symbol ?? '');
  if (!filePath) {
    if (parts.length === 0) throw new Unavailable('No target. Give symbol, or filePath with line and character.');
    return choose(scope, parts, await inWorkspace(scope, parts));
  }
  const file = resolvePath(scope, filePath);
  if (parts.length > 0 && scope.workspace.lists(file))
    return choose(scope, parts, await inWorkspace(scope, parts, file));
  const source = readNamed(scope, file);
  if (parts.length === 0) {
    if (line === undefined || character === undefined) {
      throw new Unavailable('No target in the file. Give symbol, or both line and character.');
    }
    const position = positionIn(scope, file, source, line, character);
    const word = wordAt(source, position);
    const name = word || `${scope.display(file)}:${line}:${character}`;
    return targetAt({ session: await scope.session(file), file, position, word }, name);
  }
  const session = await scope.session(file);
  if (line === undefined) return choose(scope, parts, await inFile(scope, session, file, source, parts));
  const resolution = await choose(scope, parts, await nearLine(scope, session, file, source, parts, line, character));
  const used = resolution.kind === 'target' ? resolution.position.line + 1 : line;
  return used === line ? resolution : { ...(resolution as Target), note: ` (used line ${used}, not ${line})` };
}

/** A target whose place is known already. */
export function targetAt(place: Place & { word: string }, name: string = place.word): Target {
  return { ...place, kind: 'target', name, declarations: [], note: '' };
}

export function positionIn(scope: Scope, file: string, source: Source, line: number, character: number): Position {
  const name = scope.display(file);
  if (line > source.lineCount)
    throw new Unavailable(`${name} ends at line ${source.lineCount}, before line ${line}. Give symbol instead.`);
  const { length } = lineText(source, line - 1);
  if (character > length + 1) {
    throw new Unavailable(
      `Line ${line} of ${name} has only ${plural(length, 'character')}. Give symbol instead of character.`,
    );
  }
  return { line: line - 1, character: character - 1 };
}

/** pyright answers nothing at the string in `__slots__` that declares an attribute, so a use stands in for it. */
async function answerable(scope: Scope, place: Place, word: string): Promise<Place> {
  const { session, file, position } = place;
  const source = isPython(file) ? scope.workspace.texts.source(file) : undefined;
  const before = source?.getText().charAt(source.offsetAt(position) - 1) ?? '';
  if (!/['"]/.test(before)) return place;
  const others = await scope.workspace.filesContaining(word, isPython);
  const quote = { file, position: { ...position, character: position.character - 1 } };
  return (
    (await firstUse(scope, session, [...new Set([file, ...others])], word, new Set([place, quote].map(keyOf)))) ?? place
  );
}

async function choose(scope: Scope, parts: string[], candidates: [Candidate, ...Candidate[]]): Promise<Resolution> {
  const [{ place, declarations }, ...others] = candidates;
  const word = parts.at(-1) ?? '';
  if (others.length === 0) {
    const { symbol } = declarations[0];
    const name = parts.length === 1 && symbol?.path.at(-1) === word && !symbol.isLocal ? symbol.path : parts;
    return {
      ...(await answerable(scope, place, word)),
      kind: 'target',
      word,
      name: name.join('.'),
      declarations,
      note: '',
    };
  }
  const rows = inOrder(candidates.map((candidate) => candidate.declarations[0])).map((declaration) => {
    const { symbol } = declaration;
    const what = symbol ? `  (${kindName(symbol.kind)} ${symbol.path.join('.')})` : '';
    return rowOf(declaration, sourceText(scope, declaration) + what);
  });
  const headline = `${candidates.length} symbols match ${parts.join('.')}. Give a qualified name, or one's filePath and line.`;
  return { kind: 'ambiguous', headline, rows };
}
