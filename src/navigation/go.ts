// gopls's search misses the uses in other packages of a generic type's field.
import { SymbolKind } from 'vscode-languageserver-protocol';
import { readIfAllowed } from '../servers/access';
import { contains } from '../servers/outline';
import type { Scope } from '../servers/scope';
import { lineText } from '../workspace/words';
import { declarationAt, outlineIfOffered } from './candidates';
import { mentionsOf, usesAmong } from './mentions';
import type { Node } from './hierarchy';
import { isGo } from './languages';
import { definitionsOf, keyOf, type Place } from './places';

/** If one of the references declares such a field, the other mentions of its name that are defined there. */
export async function genericFieldUses(
  scope: Scope,
  { session, file, word }: Node,
  references: Place[],
): Promise<Place[]> {
  const [first] = isGo(file) ? references : [];
  if (!first || !(await isGenericField(scope, first))) return [];
  const known = new Set(references.map(keyOf));
  const files = await scope.workspace.filesContaining(word, isGo);
  const mentions = mentionsOf(scope, session, files, word).filter((place) => !known.has(keyOf(place)));
  // It refuses to look up a word in a comment.
  const lookUp = (mention: Place): Promise<Place[]> => definitionsOf(scope, mention).catch(() => []);
  const uses: Place[] = [];
  for await (const use of usesAmong(scope, mentions, word, known, lookUp)) uses.push(use);
  return uses;
}

/** gopls lists the declaration first. */
async function isGenericField(scope: Scope, declaration: Place): Promise<boolean> {
  const { session, file, position } = declaration;
  const source = readIfAllowed(scope, file);
  if (!source || !/\w\[.*\] struct\b/.test(source.getText())) return false;
  if ((await declarationAt(scope, declaration)).symbol?.kind !== SymbolKind.Field) return false;
  const owner = (await outlineIfOffered(scope, session, file)).find(({ range }) => contains(range, position));
  return owner !== undefined && /^\w+\[/.test(lineText(source, owner.position.line).slice(owner.position.character));
}
