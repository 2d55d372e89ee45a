import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';

export type SyntaxNode = TreeSitter.Node;

const EXTENSIONS = {
  typescript: '.ts .mts .cts',
  tsx: '.tsx',
  javascript: '.js .mjs .cjs .jsx',
  python: '.py .pyi',
  go: '.go',
  rust: '.rs',
  java: '.java',
  cpp: '.c .h .cpp .cc .cxx .hpp .hxx .hh',
  bash: '.sh .bash',
};
export type Grammar = keyof typeof EXTENSIONS;

const GRAMMARS: ReadonlyMap<string, Grammar> = new Map(
  Object.entries(EXTENSIONS).flatMap(([grammar, extensions]) =>
    extensions.split(' ').map((extension) => [extension, grammar as Grammar] as const),
  ),
);

/** Parsing blocks the engine, and the parser's memory never shrinks. */
export const MAX_PARSED_LENGTH = 1_000_000;
const MAX_PARSE_MILLISECONDS = 2000;

export function extensionOf(file: string): string {
  return path.extname(file).toLowerCase();
}

export function grammarOf(file: string): Grammar | undefined {
  return GRAMMARS.get(extensionOf(file));
}

export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  return node?.namedChildren.filter((child) => child !== null) ?? [];
}

export function descendantsOf(node: SyntaxNode, ...types: string[]): SyntaxNode[] {
  return node.descendantsOfType(types).filter((descendant) => descendant !== null);
}

/**
 * Respells, at the same length, valid TypeScript that the grammar lacks: an escaped backtick in a type, variance
 * (`<in out A>`), and a generic call signature on the line after a member with no semicolon.
 */
function withinGrammar(text: string): string {
  return text
    .replace(/\\[\\`]/g, '__')
    .replace(/\b(?<=[<,]\s{0,40})(?:in out|in|out) (?=[A-Z_])/g, (modifiers) => modifiers.replaceAll(' ', '_'))
    .replace(
      /(?<=[\w\])"]|[^=]>)(\s*?\n(?:\s*(?:\/\*(?:[^*]|\*(?!\/))*\*\/|\/\/.*\n))*\s*)[ \t](?=<(?:[A-Z_\r\n]|const ))/g,
      '$1;',
    );
}

/** Tree-sitter's parsers. Nothing is loaded until a file of the language needs it. */
export class Parsers {
  private runtime: Promise<typeof TreeSitter> | undefined;
  private readonly parsers = new Map<Grammar, Promise<TreeSitter.Parser>>();

  /** `folder` holds the runtime's and the grammars' .wasm files. */
  constructor(private readonly folder: string) {}

  /** Undefined if the text is too much to parse. The tree lives only while `read` runs. */
  async parse<T>(grammar: Grammar, text: string, read: (root: SyntaxNode) => T): Promise<T | undefined> {
    if (text.length > MAX_PARSED_LENGTH) return undefined;
    if (!this.parsers.has(grammar)) this.parsers.set(grammar, this.load(grammar));
    const parser = await this.parsers.get(grammar);
    const deadline = Date.now() + MAX_PARSE_MILLISECONDS;
    const tree = parser?.parse(grammar === 'typescript' ? withinGrammar(text) : text, null, {
      progressCallback: () => Date.now() > deadline,
    });
    if (!tree) {
      parser?.reset();
      return undefined;
    }
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  }

  private async load(grammar: Grammar): Promise<TreeSitter.Parser> {
    this.runtime ??= this.start();
    const { Parser, Language } = await this.runtime;
    return new Parser().setLanguage(await Language.load(path.join(this.folder, `tree-sitter-${grammar}.wasm`)));
  }

  private async start(): Promise<typeof TreeSitter> {
    // Optimising a grammar's huge functions costs 10 to 40 MB and seconds of CPU, for little gain.
    setFlagsFromString('--liftoff-only');
    const { default: runtime } = await import('@vscode/tree-sitter-wasm');
    await runtime.Parser.init({ locateFile: (name: string) => path.join(this.folder, name) });
    return runtime;
  }
}
