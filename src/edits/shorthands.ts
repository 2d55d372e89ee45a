// TypeScript turns `{ a }` into `{ a: b }`, and that into `{ a: a }`. Renaming back should leave what was there.
import { grammarOf, type Parsers, type SyntaxNode } from '../checks/parsers';
import { readIfAllowed } from '../servers/access';
import type { Scope } from '../servers/scope';
import { isText, type Step, type TextStep } from './steps';

export async function withShorthands(scope: Scope, parsers: Parsers, steps: Step[], newName: string): Promise<Step[]> {
  const widened = new Map<Step, TextStep>();
  const plain = steps.filter(isText).filter(({ newText }) => newText === newName);
  for (const [file, edits] of Map.groupBy(plain, (step) => step.file)) {
    const grammar = grammarOf(file);
    const source = readIfAllowed(scope, file);
    const isScript = grammar === 'typescript' || grammar === 'tsx' || grammar === 'javascript';
    // `{ __proto__: x }` sets the prototype, which the shorthand does not.
    if (!isScript || !source?.getText().includes(newName) || newName === '__proto__') continue;
    await parsers.parse(grammar, source.getText(), (root) => {
      for (const edit of edits) {
        const name = root.descendantForIndex(source.offsetAt(edit.range.start), source.offsetAt(edit.range.end));
        const [key, value] = pairAround(name) ?? [];
        if (!key || !value || (name?.id === key.id ? value : key).text !== newName) continue;
        if (source.getText().slice(key.endIndex, value.startIndex) !== ': ') continue;
        const range = { start: source.positionAt(key.startIndex), end: source.positionAt(value.endIndex) };
        widened.set(edit, { ...edit, range });
      }
    });
  }
  return steps.map((step) => widened.get(step) ?? step);
}

/** The two names of `key: value` in an object or a destructuring pattern, if the node is one of them. */
function pairAround(name: SyntaxNode | null): [SyntaxNode, SyntaxNode] | undefined {
  const pair = name?.parent?.type === 'assignment_pattern' ? name.parent.parent : name?.parent;
  if (pair?.type !== 'pair' && pair?.type !== 'pair_pattern') return undefined;
  const key = pair.childForFieldName('key');
  const right = pair.childForFieldName('value');
  const value = right?.type === 'assignment_pattern' ? right.childForFieldName('left') : right;
  if (key?.type !== 'property_identifier' || value?.type !== 'identifier') return undefined;
  return name?.id === key.id || name?.id === value.id ? [key, value] : undefined;
}
