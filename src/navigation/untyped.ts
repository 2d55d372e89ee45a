// In JavaScript and Python, `x.f` on a value of unknown type is no reference to anything, though it may be a use.
import { isInside } from '../platform/paths';
import { someOf } from '../platform/report';
import { hoverText } from '../servers/replies';
import type { Scope } from '../servers/scope';
import { lineText } from '../workspace/words';
import { declarationAt } from './candidates';
import type { Node } from './hierarchy';
import { isSpecialMethod } from './languages';
import { MAX_PROBES, mentionsIn, PROBES_AT_ONCE } from './mentions';
import { definitionsOf, keyOf, type Place } from './places';

const OPTIONALLY_TYPED = /\.([cm]?js|jsx|py)$/i;
/** How many unresolved mentions are enough to name. */
const MAX_NAMED = 8;

interface Options {
  isWanted?: (place: Place) => boolean;
  /** It may be a member of its module's exports. */
  isExported?: boolean;
}

/** If the target is a member, names the places that may use it without the server knowing. */
export async function noteUntyped(
  scope: Scope,
  target: Node,
  known: Place[],
  { isWanted = () => true, isExported = false }: Options,
): Promise<void> {
  const { session, word } = target;
  if (word === '' || isSpecialMethod(target) || !OPTIONALLY_TYPED.test(target.file)) return;
  if (!isExported && !(await isMember(scope, target))) return;
  const explained = new Set([target, ...known].map(keyOf));
  const mentions = (await memberMentions(scope, target)).filter(
    (each) => !explained.has(keyOf(each)) && isWanted(each),
  );
  const untyped: Place[] = [];
  let probed = 0;
  for (; probed < Math.min(mentions.length, MAX_PROBES) && untyped.length <= MAX_NAMED; probed += PROBES_AT_ONCE) {
    const batch = mentions.slice(probed, probed + PROBES_AT_ONCE);
    const verdicts = await Promise.all(batch.map((mention) => isUntyped(scope, mention)));
    untyped.push(...batch.filter((_, index) => verdicts[index]));
  }
  const names = [...new Set(untyped.map(({ file, position }) => `${scope.display(file)}:${position.line + 1}`))];
  if (names.length > 0) {
    scope.gaps.add(
      `.${word} is also used on values whose type ${session.name} does not know, and may be this one there: ${someOf(names, MAX_NAMED)}.`,
    );
  }
  if (probed < mentions.length)
    scope.gaps.add(`${mentions.length - probed} more mentions of .${word} were not looked up; search for the text.`);
}

/** A module's own names are reached through imports, which the server follows. */
async function isMember(scope: Scope, target: Place): Promise<boolean> {
  const [definition = target] = await definitionsOf(scope, target);
  const declarations = await Promise.all([target, definition].map((place) => declarationAt(scope, place)));
  return declarations.some(({ symbol }) => symbol !== undefined && symbol.path.length > 1 && !symbol.isLocal);
}

async function memberMentions(scope: Scope, { session, word }: Node): Promise<Place[]> {
  const { workspace } = scope;
  const { entry, root } = session.server;
  const files = await workspace.filesContaining(
    word,
    (file) => OPTIONALLY_TYPED.test(file) && entry.languageOf(file) !== undefined && isInside(root, file),
  );
  return files.flatMap((file) => {
    const source = workspace.texts.source(file);
    if (!source) return [];
    return mentionsIn(session, file, source, word).filter(({ position: { line, character } }) =>
      /(?<!\.)\.$/.test(lineText(source, line).slice(Math.max(0, character - 2), character)),
    );
  });
}

async function isUntyped(scope: Scope, mention: Place): Promise<boolean> {
  return (await definitionsOf(scope, mention)).length === 0 && isCode(mention);
}

/** A comment or a string has no definition either, but it has no hover. */
export async function isCode({ session, file, position }: Place): Promise<boolean> {
  const method = 'textDocument/hover';
  return session.server.supports(method) && (await session.askAt(file, position, method, hoverText)) !== '';
}
