// A file as other files can see it: its top-level declarations, without what cannot matter to them.
import { shortHash } from '../../platform/hash';
import { childrenOf, type SyntaxNode } from '../parsers';

/** In place of an exported name: some export of the module changed. */
export const ANY = '*';
/** In place of an exported name: the module came or went, or any of its names may have. */
export const WHOLE = '!';
/** In place of a module: one that we cannot tell from how it is imported, so that only the name counts. */
export const UNKNOWN_MODULE = '?';
/** In place of a module: the name is seen without an import. */
export const GLOBAL = '#';

/** An export as its importers name it. A module goes by the end of its path: two that share it cost only time. */
export function exportKey(module: string, name: string): string {
  return `${module}/${name}`;
}

export interface Declaration {
  /** Differs when the declaration may mean something else. */
  digest: string;
  /** What it is called inside its file. */
  names: readonly string[];
  /** The words of its surface. One that follows a dot keeps it: a member is none of the file's own names. */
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
  /** Python: the modules that its imported names may stand for. Others can import those from it. */
  binds?: readonly string[];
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

/** With `imports`, most declarations are left out, but no need and no module that is passed on. */
export type Extent = 'imports' | 'all';

/** For `imports`, `root` is that of a part of the text, which holds every import. */
export type Summariser = (root: SyntaxNode, file: string, text: string, extent: Extent) => Summary;

export function wordsOf(text: string): string[] {
  return [...new Set(text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu))];
}

export function mentionsIn(text: string): string[] {
  return [...new Set(text.match(/(?:(?<!\.)\.)?[\p{L}_$][\p{L}\p{N}_$]*/gu))];
}

export function declaration(surface: string, parts: Partial<Declaration>): Declaration {
  const mentions = parts.mentions ?? mentionsIn(surface);
  return { digest: shortHash(surface), names: [], needs: [], exports: [], ...parts, mentions };
}

export function summary(declarations: Declaration[], needs: string[] = [], passes: string[] = []): Summary {
  return { declarations, needs: new Set([...needs, ...declarations.flatMap(({ needs }) => needs)]), passes };
}

/** The node's text without those of the hidden nodes that lie in it, and without blank lines. */
export function surfaceOf(node: SyntaxNode, hidden: readonly SyntaxNode[]): string {
  const { text, startIndex, endIndex } = node;
  let surface = '';
  let at = 0;
  for (const part of hidden.toSorted((a, b) => a.startIndex - b.startIndex || b.endIndex - a.endIndex)) {
    if (part.startIndex - startIndex < at || part.endIndex > endIndex || part.hasError) continue;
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

/** Each name in the text with the members that follow it, such as `[a, b, c]` for `a.b.c`. */
export function chainsIn(text: string): [string, ...string[]][] {
  const chains = new Set(text.match(/[\p{L}_$][\p{L}\p{N}_$]*(?:\s*\.[\p{L}_$][\p{L}\p{N}_$]*)*/gu));
  return [...chains].map((chain) => chain.split(/\s*\./) as [string, ...string[]]);
}
