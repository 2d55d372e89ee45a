import path from 'node:path';
import { childrenOf, descendantsOf, grammarOf, type SyntaxNode } from '../parsers';
import { moduleName } from './modules';
import {
  ANY,
  chainsIn,
  type Declaration,
  declaration,
  exportKey,
  mentionsIn,
  type Summariser,
  summary,
  unindented,
  UNKNOWN_MODULE,
  WHOLE,
  wordsOf,
} from './summary';
import { declaredNames, surfacesOf } from './typescript-surface';

const INLINE_IMPORT = /(?:\b(?:import|require)\s*\(|@import\b[^'"]*)\s*['"`]([^'"`\n]+)/g;
const COMMON_JS_EXPORT = /\bmodule\.exports\b|\bexports[.[]/;
const MERGING = /^(interface_declaration|ambient_declaration|internal_module|module)$/;

/** Turns one file's statements into declarations. */
class Reader {
  readonly passes: string[] = [];
  private readonly isJavaScript: boolean;
  private readonly isModule: boolean;
  /** What each `import * as` names, by its local name. */
  private readonly namespaces: Map<string, string>;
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
    this.namespaces = new Map(
      statements
        .filter(({ type }) => type === 'import_statement')
        .flatMap((node) =>
          descendantsOf(node, 'namespace_import').map((each) => [each.lastChild?.text ?? '', sourceOf(node)] as const),
        ),
    );
    this.ownNames = new Set(statements.flatMap((node) => declaredNames(node.childForFieldName('declaration') ?? node)));
  }

  read(): Declaration[] {
    const declarations = this.statements.flatMap((node, index) => {
      if (node.type === 'comment') return this.comment(node.text);
      if (node.type === 'import_statement') return this.import(node);
      if (node.type === 'export_statement' && node.childForFieldName('source')) return this.reExport(node);
      const clause = childrenOf(node).find(({ type }) => type === 'export_clause');
      return clause ? this.exportList(clause) : this.statement(node, index);
    });
    if (this.isModule) return [...declarations, declaration('', { exports: [WHOLE] })];
    // The same text means something else once an import or an export makes its file a module.
    return declarations.map((each) => ({ ...each, digest: `script ${each.digest}` }));
  }

  /** What the text takes from other modules without a name of its own: `import('a')`, and `b` in `a.b`. */
  inlineNeeds(text: string, references: string = text): string[] {
    const members = (this.namespaces.size > 0 ? chainsIn(references) : []).flatMap(([local, member = ANY]) => {
      const source = this.namespaces.get(local);
      return source === undefined ? [] : this.needs(source, member === 'default' ? ANY : member);
    });
    const whole = [...text.matchAll(INLINE_IMPORT)].flatMap(([, specifier = '']) => this.needs(specifier, ANY));
    return [...new Set([...members, ...whole])];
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
    const source = sourceOf(node);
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
      return [bind(local, `* ${local}`, [])];
    });
    return bindings.length > 0 ? bindings : [bind('', '', [])];
  }

  private reExport(node: SyntaxNode): Declaration[] {
    const source = sourceOf(node);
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
      declaration(`export ${kind} ${how}`, { mentions: [name], needs: this.inlineNeeds(name), exports: [exported] }),
    );
  }

  private statement(node: SyntaxNode, index: number): Declaration[] {
    const names = declaredNames(node.childForFieldName('declaration') ?? node);
    // JavaScript's types are in its comments and its bodies.
    if (this.isJavaScript) return [this.outside(node, unindented(this.commentsAbove(index) + node.text), names)];
    const { outer, references, inner } = surfacesOf(node);
    return [
      this.outside(node, unindented(outer), names, references),
      ...inner.map((value) => declaration(unindented(value), { names, needs: this.inlineNeeds(value) })),
    ];
  }

  private outside(node: SyntaxNode, surface: string, declared: string[], references: string = surface): Declaration {
    // Any other statement may narrow what it names, or give it a property.
    const names = declared.length > 0 ? declared : wordsOf(surface).filter((word) => this.ownNames.has(word));
    const parts = { names, mentions: mentionsIn(references), needs: this.inlineNeeds(surface, references) };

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

function sourceOf(statement: SyntaxNode): string {
  return (statement.childForFieldName('source') ?? descendantsOf(statement, 'string').at(0))?.text.slice(1, -1) ?? '';
}

/** Each `a as b` of an export list: its text, the name inside and the name outside. */
function specifiersOf(clause: SyntaxNode): [string, string, string][] {
  return descendantsOf(clause, 'export_specifier').map((specifier) => {
    const name = specifier.childForFieldName('name')?.text ?? '';
    return [specifier.text, name, specifier.childForFieldName('alias')?.text ?? name];
  });
}

export const summariseTypeScript: Summariser = (root, file, text) => {
  const statements = childrenOf(root);
  const reader = new Reader(statements, file, text);
  // Only JavaScript has types in its comments.
  const unused = grammarOf(file) === 'javascript' ? ['import_statement'] : ['import_statement', 'comment'];
  const uses = statements.flatMap((node) => (unused.includes(node.type) ? [] : node.text)).join('\n');
  return summary(reader.read(), reader.inlineNeeds(`${uses}\n${text.slice(root.endIndex)}`), reader.passes);
};

/** The script up to the last line that may end an import or a re-export. Examples in comments do not count. */
export function throughImports(text: string): string {
  const last = [...text.matchAll(/\b(?:from|import)\s*['"/].*|\bimport\b.*=\s*require\b.*/g)].findLast(
    ({ index }) => !/^\s*(\*|\/\/)\s+import\b/.test(text.slice(text.lastIndexOf('\n', index) + 1, index + 6)),
  );
  return last ? text.slice(0, last.index + last[0].length) : '';
}
