// A seeded sample of a project's symbols, found by their text so that no contender chooses them.
import { readdirSync } from 'node:fs';
import { shuffled } from '../support/random';
import type { Sandbox } from '../support/sandbox';
import type { Target } from './contender';
import type { Language } from './languages';

export interface Declaration extends Target {
  kind: 'functions' | 'types';
  /** A function with overloads has several. */
  signatures: number;
}

/** The top-level functions and types whose name is declared in one file only, in a seeded order. */
export function declarationsIn(sandbox: Sandbox, language: Language, seed: number): Declaration[] {
  const files = readdirSync(sandbox.folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith(language.extension) && !/^(node_modules|\.git)\//.test(file))
    .sort();
  const declaredIn = new Map<string, string[]>();
  const found = new Map<string, Omit<Declaration, 'signatures'>>();
  for (const file of files) {
    for (const [index, text] of sandbox.read(file).split('\n').entries()) {
      if (/^\s*(\*|\/\/|#|import )/.test(text)) continue;
      for (const [, name] of text.matchAll(language.declarations))
        declaredIn.set(name, [...(declaredIn.get(name) ?? []), file].slice(-50));
      for (const kind of ['functions', 'types'] as const) {
        const match = language[kind].exec(text);
        if (!match || found.has(match[1])) continue;
        found.set(match[1], { kind, name: match[1], file, line: index + 1, character: match.indices[1][0] + 1 });
      }
    }
  }
  const unique = [...found.values()].filter(({ name }) => new Set(declaredIn.get(name)).size === 1);
  return shuffled(unique, seed).map((each) => ({ ...each, signatures: declaredIn.get(each.name).length }));
}
