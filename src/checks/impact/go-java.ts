// Go and Java declare every signature in full, and see their package's names without an import.
import { childrenOf, descendantsOf, type SyntaxNode } from '../parsers';
import { type Declaration, declaration, type Summariser, summary, surfaceOf, unindented, wordsOf } from './summary';

function nameFields(nodes: SyntaxNode[]): string[] {
  return nodes.flatMap((node) => node.childrenForFieldName('name').flatMap((name) => wordsOf(name?.text ?? '')));
}

function goDeclarations(node: SyntaxNode): Declaration[] {
  if (node.type === 'comment') {
    return /^\/\/\s*(go:|\+)build/.test(node.text)
      ? [declaration(node.text, { mentions: [], reach: 'everything' })]
      : [];
  }
  if (node.type === 'package_clause') return [declaration(node.text, { mentions: [], reach: 'everything' })];
  if (node.type === 'import_declaration') {
    return descendantsOf(node, 'import_spec').map(({ text }) =>
      declaration(text, { names: wordsOf(text), mentions: [] }),
    );
  }
  const surface = unindented(surfaceOf(node, descendantsOf(node, 'comment', 'block')));
  const receiver = node.childForFieldName('receiver');
  // A method is a part of its type.
  const names = receiver
    ? descendantsOf(receiver, 'type_identifier')
        .slice(0, 1)
        .map(({ text }) => text)
    : nameFields(
        node.type === 'function_declaration'
          ? [node]
          : descendantsOf(node, 'type_spec', 'type_alias', 'const_spec', 'var_spec'),
      );
  return [declaration(surface, { names: names.filter((name) => name !== '_'), reach: 'global' })];
}

export const summariseGo: Summariser = (root) => summary(childrenOf(root).flatMap(goDeclarations));

export const summariseJava: Summariser = (root) => {
  const nodes = childrenOf(root).filter(({ type }) => !type.endsWith('comment'));
  const types = nameFields(nodes);
  return summary(
    nodes.map((node) => {
      const hidden = ['line_comment', 'block_comment', 'block', 'constructor_body'];
      const surface = unindented(surfaceOf(node, descendantsOf(node, ...hidden)));
      if (node.type === 'module_declaration') return declaration(surface, { reach: 'everything' });
      if (node.type === 'import_declaration' && !surface.includes('*')) {
        return declaration(surface, { names: wordsOf(surface).slice(-1) });
      }
      // The package, or an import of a whole one, can change what any of the file's types means.
      const names = nameFields([node]);
      return declaration(surface, { names: names.length > 0 ? names : types, reach: 'global' });
    }),
  );
};
