// A file as other files can see it: its top-level declarations, without what cannot matter to them.
import { shortHash } from '../../platform/locations';
import { childrenOf, descendantsOf, type SyntaxNode } from '../parsers';

/** In place of an exported name: some export of the module changed. */
export const ANY = '*';
/** In place of an exported name: the module came or went, or any of its names may have. */
export const WHOLE = '!';
/** In place of a module: one that we cannot tell from how it is imported, so that only the name counts. */
export const UNKNOWN_MODULE = '?';
/** In place of a module: the name is seen without an import. */
export const GLOBAL = '#';

/** An export as its importers name it. A module goes by its last name alone: two that share it cost only time. */
export function exportKey(module: string, name: string): string {
  return `${module}/${name}`;
}

export interface Declaration {
  /** Differs when the declaration may mean something else. */
  digest: string;
  /** What it is called inside its file. */
  names: readonly string[];
  /** The words of its surface. */
  mentions: readonly string[];
  /** The keys of other modules' exports that it stands on. */
  needs: readonly string[];
  /** What importers call it, or WHOLE. */
  exports: readonly string[];
  /** `global`: its names are seen without an import. `everything`: it can change files that never name it. */
  reach?: 'global' | 'everything';
}

export interface Summary {
  declarations: Declaration[];
  /** The keys that anything in the file stands on, bodies included. */
  needs: ReadonlySet<string>;
  /** Modules whose every export it passes on. */
  passes: readonly string[];
}

export interface Damage {
  /** How many top-level statements do not parse. Valid code that the grammar lacks is among them. */
  faults: number;
  /** It is unclear where some declarations begin and end. */
  broken: boolean;
}

export function damageOf(root: SyntaxNode): Damage {
  const faulty = root.hasError ? (root.isError ? [root] : childrenOf(root)).filter(({ hasError }) => hasError) : [];
  // A statement that holds an unindented word has swallowed the ones after it.
  return { faults: faulty.length, broken: faulty.some(({ isError, text }) => isError || /\n[A-Za-z@]/.test(text)) };
}

export type Summariser = (root: SyntaxNode, file: string, text: string) => Summary;

export function wordsOf(text: string): string[] {
  return [...new Set(text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu))];
}

export function declaration(surface: string, parts: Partial<Declaration>): Declaration {
  return { digest: shortHash(surface), names: [], mentions: wordsOf(surface), needs: [], exports: [], ...parts };
}

export function summary(declarations: Declaration[], needs: string[] = [], passes: string[] = []): Summary {
  return { declarations, needs: new Set([...needs, ...declarations.flatMap(({ needs }) => needs)]), passes };
}

/** The node's text without its descendants of these types that `isHidden` picks, and without blank lines. */
export function surfaceOf(node: SyntaxNode, types: string[], isHidden: (node: SyntaxNode) => boolean): string {
  const { text, startIndex } = node;
  let surface = '';
  let at = 0;
  for (const part of descendantsOf(node, ...types)) {
    if (part.startIndex - startIndex < at || part.hasError || !isHidden(part)) continue;
    surface += text.slice(at, part.startIndex - startIndex);
    at = part.endIndex - startIndex;
    // Python's `a; b` has a separator that belongs to neither.
    if (text.startsWith('; ', at) && part.type.endsWith('_statement')) at += 2;
  }
  return (surface + text.slice(at)).replace(/\s*\n/g, '\n');
}

/** For languages where indentation means nothing. */
export function unindented(text: string): string {
  return text.replace(/\n[ \t]+/g, '\n');
}

/** Each use of `name` in the text with the members that follow it: `a.b.c` gives `[b, c]`, and a bare `a` gives `[]`. */
export function memberChains(text: string, name: string): string[][] {
  const use = new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])((?:\\.[\\p{L}\\p{N}_$]+)*)`, 'gu');
  return [...new Set([...text.matchAll(use)].map(([, chain = '']) => chain))].map((chain) => chain.split('.').slice(1));
}
