import { childrenOf, descendantsOf, type SyntaxNode } from '../parsers';
import { type Binding, bindingsOf, declarationsOf, memberNeeds } from './python-imports';
import { endsBlock, inertStatements, MAY_NOT_RETURN, outermost } from './slice';
import { type Declaration, declaration, type Summariser, summary, surfaceOf, WHOLE, wordsOf } from './summary';

const IMPORTS = ['import_statement', 'import_from_statement'];
const SIMPLE_STATEMENTS = ['expression_statement', 'pass_statement'];
const DEFINITIONS = /^(function|class)_definition$/;
/** A body that declares an attribute or a global, or makes a generator, shows outside whatever its annotation says. */
const TELLING_BODY = /\b(global|yield)\b/;
/** These decide what `import *` and attribute look-ups find. */
const MODULE_HOOKS = /^__(all|getattr)__$/;

function isOpaqueBody(block: SyntaxNode): boolean {
  const owner = block.parent;
  if (owner?.type !== 'function_definition' || !owner.childForFieldName('return_type')) return false;
  const statements = childrenOf(block).filter((node) => node.type !== 'comment' && !isDocstring(node));
  // A method with no real body is abstract.
  const isStub = statements.every(({ text }) => /^(\.\.\.|pass|raise\b[^]*)$/.test(text));
  if (isStub || TELLING_BODY.test(block.text)) return false;
  const self = wordsOf(owner.childForFieldName('parameters')?.text ?? '')[0];
  return !descendantsOf(block, 'assignment', 'augmented_assignment', 'for_statement', 'as_pattern_target').some(
    (node) =>
      descendantsOf(node.childForFieldName('left') ?? node, 'attribute').some(
        (target) => target.firstNamedChild?.text === self && !/^(attribute|subscript)$/.test(target.parent?.type ?? ''),
      ),
  );
}

function isDocstring(node: SyntaxNode): boolean {
  return node.type === 'expression_statement' && node.namedChildCount === 1 && node.firstChild?.type === 'string';
}

function influenceOf(statement: SyntaxNode): string[] | 'always' {
  const expression = statement.firstNamedChild;
  // The assignments in a local class declare its members.
  const isInClass = statement.parent?.parent?.type === 'class_definition';
  if (isInClass || TELLING_BODY.test(statement.text) || statement.text.includes(':=')) return 'always';
  const targets = descendantsOf(statement, 'assignment', 'augmented_assignment').map((each) =>
    each.childForFieldName('left'),
  );
  // An attribute is declared by assigning to it.
  if (targets.some((target) => target?.text.includes('.'))) return 'always';
  if (targets.length > 0) return targets.flatMap((target) => wordsOf(target?.text ?? ''));
  return endsBlock(statement) || MAY_NOT_RETURN.test(expression?.childForFieldName('function')?.text ?? '')
    ? 'always'
    : [];
}

function surfaceOfStatement(node: SyntaxNode): string {
  const inert = outermost(descendantsOf(node, 'block').filter(({ parent }) => parent?.type === 'function_definition'))
    .filter((body) => !isOpaqueBody(body))
    .flatMap((body) => inertStatements(body, SIMPLE_STATEMENTS, influenceOf));
  return surfaceOf(node, [
    ...inert,
    ...descendantsOf(node, 'comment', 'block', 'expression_statement').filter(isHidden),
  ]);
}

function isTypeComment(node: SyntaxNode | null): boolean {
  return node?.type === 'comment' && /^#\s*type:(?!\s*ignore)/.test(node.text);
}

function isHidden(node: SyntaxNode): boolean {
  if (node.type === 'comment') return !isTypeComment(node);
  return node.type === 'block' ? isOpaqueBody(node) : isDocstring(node);
}

/** The names that a top-level statement binds, also under `if` and `try`. */
function boundNames(node: SyntaxNode): string[] {
  if (DEFINITIONS.test(node.type)) {
    const globals = descendantsOf(node, 'global_statement').flatMap(childrenOf);
    return [node.childForFieldName('name'), ...globals].map((name) => name?.text ?? '');
  }
  if (IMPORTS.includes(node.type)) return [];
  const target = /^(assignment|augmented_assignment|for_statement|type_alias_statement)$/.test(node.type)
    ? node.childForFieldName('left')
    : /^(as_pattern_target|delete_statement|case_pattern)$/.test(node.type)
      ? node
      : node.type === 'named_expression'
        ? node.childForFieldName('name')
        : null;
  return [...wordsOf(target?.text ?? ''), ...childrenOf(node).flatMap(boundNames)];
}

export const summarisePython: Summariser = (root, file, text, extent) => {
  const unused = (): SyntaxNode[] => descendantsOf(root, ...IMPORTS, 'comment').filter((node) => !isTypeComment(node));
  const uses = extent === 'all' ? surfaceOf(root, unused()) : text;
  const statements = childrenOf(root).filter((node) => node.type !== 'comment' && !isDocstring(node));
  const ownNames = new Set(statements.flatMap(boundNames));
  const bindingsIn = statements.map((node) =>
    descendantsOf(node, ...IMPORTS).flatMap((statement) => bindingsOf(statement, file)),
  );
  const all = bindingsIn.flat();
  const byLocal = Map.groupBy(all, ({ local }) => local);

  const read = (node: SyntaxNode, bindings: Binding[]): Declaration[] => {
    const isDefinition = DEFINITIONS.test((node.childForFieldName('definition') ?? node).type);
    // Under `if` or `try`, the condition is part of what an import means.
    const condition = IMPORTS.includes(node.type) ? '' : (node.text.split('\n', 1)[0] ?? '');
    const imported = isDefinition ? [] : bindings.flatMap((binding) => declarationsOf(binding, condition, file));
    if (IMPORTS.includes(node.type)) return imported;

    const { nextSibling } = node;
    const surface = surfaceOfStatement(node) + (isTypeComment(nextSibling) ? nextSibling?.text : '');
    const words = wordsOf(surface);
    if (!isDefinition && words.includes('__all__')) {
      imported.push(declaration(surface, { mentions: [], exports: [WHOLE] }));
    }
    const bound = boundNames(node).filter((name) => name !== '__all__');
    // An assertion narrows what it names.
    const names = node.type === 'assert_statement' ? words.filter((word) => ownNames.has(word)) : bound;
    const own = bindings.filter(({ local }) => isDefinition && words.includes(local));
    const needs = [...own.flatMap((each) => each.needs), ...memberNeeds(surface, byLocal)];
    const exports = names.map((name) => (MODULE_HOOKS.test(name) ? WHOLE : name));
    return [...imported, declaration(surface, { names, needs, exports })];
  };
  // `import *` replaces the names that were bound before it.
  let stars = 0;
  const declarations = statements.flatMap((node, index) => {
    const bindings = bindingsIn[index] ?? [];
    stars += bindings.filter(({ local }) => local === WHOLE).length;
    return read(node, bindings).map((each) => (stars > 0 ? { ...each, digest: `${stars} ${each.digest}` } : each));
  });
  const needs = [...all.flatMap((each) => each.needs), ...memberNeeds(uses, byLocal)];
  const passes = byLocal.get(WHOLE)?.map(({ target }) => target);
  return { ...summary(declarations, needs, passes), binds: all.map(({ target }) => target) };
};
