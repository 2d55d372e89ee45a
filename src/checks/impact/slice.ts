// A function with no declared type shows its body to other files, but only the part that its type is inferred from.
import { descendantsOf, type SyntaxNode } from '../parsers';
import { wordsOf } from './summary';

/** The words through which a statement can change a type, or "always" if it can whatever they are. */
export type Influence = (statement: SyntaxNode) => string[] | 'always';

/** A call that may never return changes what is known after it. */
export const MAY_NOT_RETURN = /exit|abort|fail|raise|throw|die|fatal|panic|never|unreachable/i;

/** The simple statements, of these types, that nothing else in the function's body depends on. */
export function inertStatements(body: SyntaxNode, types: string[], influence: Influence): SyntaxNode[] {
  const { text, startIndex } = body;
  const candidates = new Map<SyntaxNode, string[]>();
  let rest = '';
  let at = 0;
  for (const statement of descendantsOf(body, ...types)) {
    const through = statement.startIndex - startIndex < at || statement.hasError ? 'always' : influence(statement);
    if (through === 'always') continue;
    candidates.set(statement, through);
    rest += `${text.slice(at, statement.startIndex - startIndex)} `;
    at = statement.endIndex - startIndex;
  }
  const relevant = new Set(wordsOf(rest + text.slice(at)));
  for (let size = -1; size !== candidates.size;) {
    ({ size } = candidates);
    for (const [statement, through] of candidates) {
      if (!through.some((word) => relevant.has(word))) continue;
      candidates.delete(statement);
      for (const word of wordsOf(statement.text)) relevant.add(word);
    }
  }
  return [...candidates.keys()];
}

/** Whether the statement ends its block, where a call that never returns is most likely to stand. */
export function endsBlock(statement: SyntaxNode): boolean {
  let next = statement.nextNamedSibling;
  while (next?.type === 'comment') next = next.nextNamedSibling;
  return next === null;
}

/** An inner function shares the outer one's variables, so only the outermost bodies are sliced. */
export function outermost(bodies: SyntaxNode[]): SyntaxNode[] {
  let end = 0;
  return bodies.filter(({ startIndex, endIndex }) => startIndex >= end && (end = endIndex) > 0);
}
