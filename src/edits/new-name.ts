// Few servers look at the new name, and write whatever they are given.
import { keyOf, locate, type Place } from '../navigation/places';
import type { Target } from '../navigation/target';
import { someOf, Unavailable } from '../platform/report';
import type { Scope } from '../servers/scope';
import { sourceFrom } from '../workspace/texts';
import { offsetsOf } from '../workspace/words';
import { pathOf, type Draft } from './draft';
import { offsetAfter, type Span } from './spans';

/** How many uses of the new name are looked up, before and after. */
const MAX_LOOKED_UP = 300;

/** `Cart.sum` is taken for `sum` when the target is `Cart.total`. */
export function bareName({ name, word }: Target, written: string): string {
  const qualifier = name.slice(0, -word.length);
  const dotted = written.trim().replaceAll('::', '.');
  const newName = dotted.startsWith(qualifier) ? dotted.slice(qualifier.length) : dotted;
  if (!/^[^\s\p{C}.,;()[\]{}"`]+$/u.test(newName)) throw new Unavailable(`${JSON.stringify(written)} is not a name.`);
  if (newName === word) throw new Unavailable(`${name} has that name already.`);
  return newName;
}

/**
 * A name that is in use may shadow the symbol, or be shadowed by it, and still compile. So where an edited file has
 * the new name already, the server is shown the result, and asked what each use of that name then means.
 */
export async function requireSameMeaning(scope: Scope, draft: Draft, target: Target, newName: string): Promise<void> {
  const { session } = target;
  const changes = draft.changes();
  const crowded = changes.filter(
    ({ from, before }) =>
      session.server.entry.languageOf(from ?? '') !== undefined && offsetsOf(before, newName).length > 0,
  );
  const method = 'textDocument/definition';
  const canTell = session.server.supports(method) && !session.server.dialect.guessesDefinitions;
  if (crowded.length === 0 || changes.some(({ from, to }) => from !== to) || !canTell) return;

  const texts = new Map(
    changes.map((change) => {
      const file = pathOf(change);
      return [file, { spans: change.spans, old: sourceFrom(file, change.before), new: sourceFrom(file, change.after) }];
    }),
  );
  const moved = (place: Place): Place => {
    const text = texts.get(place.file);
    if (!text) return place;
    return { ...place, position: text.new.positionAt(offsetAfter(text.old.offsetAt(place.position), text.spans)) };
  };
  const isPlain = ({ start, end, text }: Span): boolean => text === newName && end - start === target.word.length;
  const uses = crowded
    .flatMap((change) => {
      const renamed = change.spans.filter(isPlain).map(({ start }) => start);
      const file = pathOf(change);
      const source = sourceFrom(file, change.before);
      const offsets = [...renamed, ...offsetsOf(change.before, newName)];
      return offsets.map((offset): Place => ({ session, file, position: source.positionAt(offset) }));
    })
    .slice(0, MAX_LOOKED_UP);
  // A shorthand stands for two symbols, so it tells nothing.
  const isInShorthand = ({ file, position }: Place): boolean => {
    const text = texts.get(file);
    const offset = text?.old.offsetAt(position) ?? 0;
    return text?.spans.some((span) => span.start <= offset && offset < span.end && !isPlain(span)) ?? false;
  };
  const meanings: [Place, Set<string>][] = [];
  for (const use of uses.filter((each) => !isInShorthand(each))) {
    const definitions = await locate(scope, use, method);
    if (definitions.length > 0 && !definitions.some(isInShorthand))
      meanings.push([use, new Set(definitions.map(moved).map(keyOf))]);
  }
  const captured = await session.withTexts(draft.texts(), async (inside) => {
    const found: Place[] = [];
    for (const [use, meant] of meanings) {
      const now = await locate(scope, { ...moved(use), session: inside }, method);
      if (now.length > 0 && !now.some((each) => meant.has(keyOf(each)))) found.push(use);
    }
    return found;
  });
  if (captured.length === 0) return;
  const places = new Set(captured.map(({ file, position }) => `${scope.display(file)}:${position.line + 1}`));
  throw new Unavailable(
    `${newName} is in use, and ${someOf([...places])} would refer to something else afterwards. Choose another name.`,
  );
}
