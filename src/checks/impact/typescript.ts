import path from 'node:path';
import { childrenOf, descendantsOf, grammarOf, type SyntaxNode } from '../parsers';
import { moduleName } from './modules';
import { endsBlock, inertStatements, MAY_NOT_RETURN, outermost } from './slice';
import {
  ANY,
  type Declaration,
  declaration,
  exportKey,
  memberChains,
  type Summariser,
  summary,
  surfaceOf,
  unindented,
  UNKNOWN_MODULE,
  WHOLE,
  wordsOf,
} from './summary';

const INLINE_IMPORT = /(?:\b(?:import|require)\s*\(|@import\b[^'"]*)\s*['"`]([^'"`\n]+)/g;
const COMMON_JS_EXPORT = /\bmodule\.exports\b|\bexports[.[]/;
const FUNCTIONS = /^((generator_)?function(_declaration|_expression)?|arrow_function|method_definition)$/;
const SIMPLE_STATEMENTS = ['expression_statement', 'lexical_declaration', 'variable_declaration'];
const MERGING = /^(interface_declaration|ambient_declaration|internal_module|module)$/;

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

function surfaceOfStatement(node: SyntaxNode): string {
  const bodies = descendantsOf(node, 'statement_block').filter((block) => FUNCTIONS.test(block.parent?.type ?? ''));
  const inert = new Set(
    outermost(bodies)
      .filter((body) => !isOpaqueBody(body))
      .flatMap((body) => inertStatements(body, SIMPLE_STATEMENTS, influenceOf)),
  );
  const isHidden = (part: SyntaxNode): boolean =>
    part.type === 'comment' || inert.has(part.id) || (part.type === 'statement_block' && isOpaqueBody(part));
  return surfaceOf(node, ['comment', 'statement_block', ...SIMPLE_STATEMENTS], isHidden);
}

function declaredNames(node: SyntaxNode): string[] {
  if (/^(lexical|variable)_declaration$|^ambient_declaration$|^expression_statement$/.test(node.type)) {
    return childrenOf(node)
      .filter((child) => node.type !== 'expression_statement' || child.type === 'internal_module')
      .flatMap(declaredNames);
  }
  const name = node.type === 'import_alias' ? node.firstNamedChild : node.childForFieldName('name');
  return wordsOf(name?.text ?? '');
}

/** Turns one file's statements into declarations. */
class Reader {
  readonly passes: string[] = [];
  private readonly isJavaScript: boolean;
  private readonly isModule: boolean;
  private readonly textAfterImports: string;
  private readonly ownNames: Set<string>;

  constructor(
    private readonly statements: SyntaxNode[],
    private readonly file: string,
    text: string,
  ) {
    this.isJavaScript = grammarOf(file) === 'javascript';
    this.isModule =
      statements.some(({ type }) => type === 'import_statement' || type === 'export_statement') ||
      (this.isJavaScript && (COMMON_JS_EXPORT.test(text) || /\brequire\(/.test(text)));
    this.textAfterImports = statements
      .filter(({ type }) => type !== 'import_statement')
      .map((node) => node.text)
      .join('\n');
    this.ownNames = new Set(statements.flatMap((node) => declaredNames(node.childForFieldName('declaration') ?? node)));
  }

  read(): Declaration[] {
    const declarations = this.statements.flatMap((node, index) => {
      if (node.type === 'comment') return this.comment(node.text);
      if (node.type === 'import_statement') return this.import(node);
      if (node.type === 'export_statement' && node.childForFieldName('source')) return this.reExport(node);
      const clause = childrenOf(node).find(({ type }) => type === 'export_clause');
      return clause ? this.exportList(clause) : [this.statement(node, index)];
    });
    return this.isModule ? [...declarations, declaration('', { exports: [WHOLE] })] : declarations;
  }

  inlineNeeds(text: string): string[] {
    return [...text.matchAll(INLINE_IMPORT)].flatMap(([, specifier = '']) => this.needs(specifier, ANY));
  }

  private moduleOf(specifier: string): string {
    return moduleName(specifier.startsWith('.') ? path.resolve(this.file, '..', specifier) : specifier);
  }

  /** A package's name or a `paths` alias may stand for any file. */
  private needs(specifier: string, name: string): string[] {
    const module = this.moduleOf(specifier);
    const byName = name !== ANY && name !== WHOLE && !specifier.startsWith('.');
    return [exportKey(module, WHOLE), exportKey(byName ? UNKNOWN_MODULE : module, name)];
  }

  private comment(text: string): Declaration[] {
    if (/^\/\/\/\s*<reference/.test(text)) return [declaration(text, { mentions: [], reach: 'everything' })];
    const declares = this.isJavaScript && /@(typedef|callback|import)\b/.test(text);
    return declares ? [declaration(text, { needs: this.inlineNeeds(text), exports: [WHOLE] })] : [];
  }

  private import(node: SyntaxNode): Declaration[] {
    const specifier = descendantsOf(node, 'string').at(0)?.text.slice(1, -1) ?? '';
    const source = node.childForFieldName('source')?.text.slice(1, -1) ?? specifier;
    const kind = /^import\s+type\b/.test(node.text) ? 'type' : 'value';
    const bind = (local: string, how: string, names: string[]): Declaration =>
      declaration(`${kind} ${how} ${source}`, {
        names: [local],
        mentions: [],
        needs: [WHOLE, ...names].flatMap((name) => this.needs(source, name)),
      });
    const bindings = descendantsOf(node, 'identifier').flatMap((identifier) => {
      const { parent, text: local } = identifier;
      if (parent?.type === 'import_specifier') {
        const name = parent.childForFieldName('name')?.text ?? '';
        const isLocal = (parent.childForFieldName('alias')?.text ?? name) === local;
        return isLocal ? [bind(local, parent.text, [name === 'default' ? ANY : name])] : [];
      }
      if (parent?.type !== 'namespace_import') return [bind(local, `default ${local}`, [ANY])];
      const used = memberChains(this.textAfterImports, local).map(([member = ANY]) => member);
      return [bind(local, `* ${local}`, used)];
    });
    return bindings.length > 0 ? bindings : [bind('', '', [])];
  }

  private reExport(node: SyntaxNode): Declaration[] {
    const source = node.childForFieldName('source')?.text.slice(1, -1) ?? '';
    const kind = /^export\s+type\b/.test(node.text) ? 'type' : 'value';
    const pass = (how: string, name: string, exported: string): Declaration =>
      declaration(`export ${kind} ${how} ${source}`, {
        mentions: [],
        needs: this.needs(source, name === 'default' ? ANY : name),
        exports: [exported],
      });
    const [first] = childrenOf(node);
    if (first?.type === 'namespace_export') return [pass(first.text, ANY, first.lastChild?.text ?? WHOLE)];
    if (first?.type === 'export_clause') return specifiersOf(first).map((parts) => pass(...parts));
    this.passes.push(this.moduleOf(source));
    return [pass('*', WHOLE, WHOLE), pass('*', ANY, ANY)];
  }

  private exportList(clause: SyntaxNode): Declaration[] {
    const kind = /^export\s+type\b/.test(clause.parent?.text ?? '') ? 'type' : 'value';
    return specifiersOf(clause).map(([how, name, exported]) =>
      declaration(`export ${kind} ${how}`, { mentions: [name], exports: [exported] }),
    );
  }

  private statement(node: SyntaxNode, index: number): Declaration {
    // JavaScript's types are in its comments and its bodies.
    const surface = unindented(this.isJavaScript ? this.commentsAbove(index) + node.text : surfaceOfStatement(node));
    const declared = declaredNames(node.childForFieldName('declaration') ?? node);
    // Any other statement may narrow what it names, or give it a property.
    const names = declared.length > 0 ? declared : wordsOf(surface).filter((word) => this.ownNames.has(word));
    const parts = { names, needs: this.inlineNeeds(surface) };

    if (/^(declare\s+(global|module\s*['"])|export\s+as\b)/.test(surface)) {
      return declaration(surface, { ...parts, reach: 'everything' });
    }
    if (!this.isModule) {
      const merges = MERGING.test(node.type) || node.firstNamedChild?.type === 'internal_module';
      return declaration(surface, { ...parts, reach: merges ? 'everything' : 'global' });
    }
    if (node.type === 'export_statement') {
      const isDefault = node.children.some((child) => child?.type === 'default');
      const exports = isDefault ? ['default'] : declared.length > 0 ? declared : [WHOLE];
      return declaration(surface, { ...parts, names: declared, exports });
    }
    // A declaration file exports even what it does not mark.
    const exports = COMMON_JS_EXPORT.test(surface) ? [WHOLE] : /\.d\.[cm]?ts$/.test(this.file) ? declared : [];
    return declaration(surface, { ...parts, exports });
  }

  private commentsAbove(index: number): string {
    const above = this.statements[index - 1];
    return above?.type === 'comment'
      ? this.commentsAbove(index - 1) + (above.text.includes('@') ? above.text : '')
      : '';
  }
}

/** Each `a as b` of an export list: its text, the name inside and the name outside. */
function specifiersOf(clause: SyntaxNode): [string, string, string][] {
  return descendantsOf(clause, 'export_specifier').map((specifier) => {
    const name = specifier.childForFieldName('name')?.text ?? '';
    return [specifier.text, name, specifier.childForFieldName('alias')?.text ?? name];
  });
}

export const summariseTypeScript: Summariser = (root, file, text) => {
  const reader = new Reader(childrenOf(root), file, text);
  return summary(reader.read(), reader.inlineNeeds(text), reader.passes);
};
