// pyright finds some errors in untyped code only if it has inferred certain types first, so that the same text can
// have other findings from one check to the next. A finding that an edit plainly explains is none of those.
import type { Change } from './changes';
import type { Finding } from './finding';
import { wordsOf } from './impact/summary';

const DEFINITION = /^\s*(?:async\s+)?(?:def|class)\s+(\w+)|^(\w+)\s*[:=]/;

export type Evidence = (text: string, finding: Finding) => boolean;

/** Tells whether a finding is on a line that was edited, or that names something whose first line was. */
export function explainedBy(changes: Iterable<Change>): Evidence {
  const edited = new Set<string>();
  for (const { before = '', after = '' } of changes) {
    const [old, now] = [new Set(linesOf(before)), new Set(linesOf(after))];
    for (const line of [...old, ...now]) if (old.has(line) !== now.has(line)) edited.add(line);
  }
  const names = new Set([...edited].flatMap((line) => DEFINITION.exec(line)?.slice(1) ?? []));
  const split = new Map<string, string[]>();
  return (text, finding) => {
    if (!split.has(text)) split.set(text, linesOf(text));
    const line = split.get(text)?.[finding.line] ?? '';
    return edited.has(line) || wordsOf(line).some((word) => names.has(word));
  };
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}
