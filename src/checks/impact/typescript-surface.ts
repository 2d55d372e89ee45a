// The parts of a TypeScript statement that its types can come from.
import { childrenOf, descendantsOf, type SyntaxNode } from '../parsers';
import { endsBlock, inertStatements, MAY_NOT_RETURN, outermost } from './slice';
import { surfaceOf, wordsOf } from './summary';

const FUNCTIONS = /^((generator_)?function(_declaration|_expression)?|arrow_function|method_definition)$/;
const SIMPLE_STATEMENTS = ['expression_statement', 'lexical_declaration', 'variable_declaration'];
const PARTS = [
  ...['comment', 'statement_block', 'public_field_definition', 'arrow_function'],
  ...['string', 'predefined_type', 'property_identifier', 'pair_pattern'],
];

export function declaredNames(node: SyntaxNode): string[] {
  if (/^(lexical|variable)_declaration$|^ambient_declaration$|^expression_statement$/.test(node.type)) {
    return childrenOf(node)
      .filter((child) => node.type !== 'expression_statement' || child.type === 'internal_module')
      .flatMap(declaredNames);
  }
  const name = node.type === 'import_alias' ? node.firstNamedChild : node.childForFieldName('name');
  return wordsOf(name?.text ?? '');
}

/** Whether nothing outside a function can be inferred from this body of it. */
function isOpaqueBody(block: SyntaxNode): boolean {
  const owner = block.parent;
  if (!owner || !FUNCTIONS.test(owner.type)) return false;
  if (owner.childForFieldName('return_type')) return true;
  // A constructor gives its type to a field that has none; an expression that only throws returns `never`.
  if (owner.childForFieldName('name')?.text === 'constructor') {
    return childrenOf(owner.parent).every(
      (member) =>
        member.type !== 'public_field_definition' ||
        (member.childForFieldName('type') ?? member.childForFieldName('value')) !== null,
    );
  }
  const isDeclared = owner.type === 'function_declaration' || owner.parent?.type === 'class_body';
  return isDeclared && !/\b(return\b(?!;)|yield\b)/.test(block.text);
}

function influenceOf(statement: SyntaxNode): string[] | 'always' {
  const { text, type } = statement;
  if (/\b(yield|this|super)\b/.test(text)) return 'always';
  if (type !== 'expression_statement') return declaredNames(statement);
  const callee = statement.firstNamedChild?.childForFieldName('function')?.text ?? '';
  if (/^console\./.test(callee) && !text.includes('=')) return [];
  // A call may be an assertion about its arguments, or add to an array whose type is still open.
  return endsBlock(statement) || MAY_NOT_RETURN.test(callee) ? 'always' : wordsOf(text);
}

/** Where a type is declared for it, the value of a field or the result of an arrow function. */
function typedValueOf(node: SyntaxNode): SyntaxNode[] {
  const [type, value] = node.type === 'arrow_function' ? ['return_type', 'body'] : ['type', 'value'];
  const found = node.childForFieldName(type) && node.childForFieldName(value);
  return found ? [found] : [];
}

/** `hidden`: no type comes from them. `lookalikes`: their words refer to no declaration. */
function partsOf(node: SyntaxNode): { hidden: SyntaxNode[]; lookalikes: SyntaxNode[] } {
  // One walk, since each costs about as much as parsing does.
  const parts = Map.groupBy(descendantsOf(node, ...PARTS), ({ type }) => type);
  const all = (...types: string[]): SyntaxNode[] => types.flatMap((type) => parts.get(type) ?? []);
  const bodies = all('statement_block').filter((block) => FUNCTIONS.test(block.parent?.type ?? ''));
  const opaque = new Set(bodies.filter(isOpaqueBody));
  const inert = outermost(bodies)
    .filter((body) => !opaque.has(body))
    .flatMap((body) => inertStatements(body, SIMPLE_STATEMENTS, influenceOf));
  const values = all('public_field_definition', 'arrow_function').flatMap(typedValueOf);
  // A global can be read as `window.a`, `window['a']` or `{ a: b } = window`.
  const { text, startIndex: start } = node;
  const keys = new Set(all('pair_pattern').map(({ startIndex }) => startIndex));
  const lookalikes = all('string', 'predefined_type', 'property_identifier').filter(
    ({ startIndex }) => !keys.has(startIndex) && !/[.[]/.test(text.charAt(startIndex - start - 1)),
  );
  return { hidden: [...all('comment'), ...values, ...opaque, ...inert], lookalikes };
}

/** The `a` of `a as T`. The grammar also reads `a ?? b as T` as an assertion of the whole, which it is not. */
function assertedIn(value: SyntaxNode): SyntaxNode[] {
  if (value.type !== 'as_expression' || value.lastChild?.type === 'const') return [];
  let operand = value.firstNamedChild;
  while (operand?.type === 'as_expression') operand = operand.firstNamedChild;
  return operand && /^(identifier|object|array|(call|new|member|parenthesized)_expression)$/.test(operand.type)
    ? [operand]
    : [];
}

export interface Surfaces {
  /** What other files can see. */
  outer: string;
  /** `outer` without the words that refer to no declaration. */
  references: string;
  /** What only its own file can see: there, a variable of a union type has the narrower type of its value. */
  inner: string[];
}

export function surfacesOf(statement: SyntaxNode): Surfaces {
  const { hidden, lookalikes } = partsOf(statement);
  const values: SyntaxNode[] = [];
  const inner: string[] = [];
  for (const variable of childrenOf(statement.childForFieldName('declaration') ?? statement)) {
    const value = variable.type === 'variable_declarator' && variable.childForFieldName('value');
    if (!value || variable.firstChild?.type !== 'identifier') continue;
    lookalikes.push(variable.firstChild);
    const type = variable.childForFieldName('type')?.firstNamedChild?.type;
    values.push(...(type ? [value] : assertedIn(value)));
    if (type && !/^(function|object)_type$/.test(type)) inner.push(surfaceOf(value, hidden));
  }
  return {
    outer: surfaceOf(statement, [...hidden, ...values]),
    references: surfaceOf(statement, [...hidden, ...values, ...lookalikes]),
    inner,
  };
}
