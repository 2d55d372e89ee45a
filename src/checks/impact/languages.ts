import path from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { configNameOf } from '../../workspace/config-names';
import type { Change } from '../changes';
import { extensionOf, type Grammar, grammarOf } from '../parsers';
import { summariseGo, summariseJava } from './go-java';
import { summarisePython } from './python';
import { importsIn } from './python-imports';
import type { Summariser } from './summary';
import { summariseTypeScript, throughImports } from './typescript';

/** Files that can depend on each other. */
export type Family = 'script' | 'python' | 'go' | 'java' | 'c' | 'shell' | 'rust';

const FAMILIES: Record<Grammar, Family> = {
  typescript: 'script',
  tsx: 'script',
  javascript: 'script',
  python: 'python',
  go: 'go',
  java: 'java',
  cpp: 'c',
  bash: 'shell',
  rust: 'rust',
};

/** A file of the other families is known only by its name, and by the names of files that it holds. */
export const SUMMARISERS: Partial<Record<Family, Summariser>> = {
  script: summariseTypeScript,
  python: summarisePython,
  go: summariseGo,
  java: summariseJava,
};

/** The part of a text that holds its imports. */
export const IMPORT_PARTS: Partial<Record<Family, (text: string) => string>> = {
  script: throughImports,
  python: importsIn,
};

export function familyOf(file: string): Family | undefined {
  const grammar = grammarOf(file);
  return grammar ? FAMILIES[grammar] : /^\.(vue|svelte|astro)$/.test(extensionOf(file)) ? 'script' : undefined;
}

/** No other file of its own kind has findings that depend on it. */
export function standsAlone(file: string): boolean {
  return /\.(jsonc?|ya?ml|toml|xml|css|html?|md|txt)$|(^|\.)dockerfile$/i.test(path.basename(file));
}

const OTHER_CODE =
  /\.(scala|groovy|fsx?|vb|m|mm|cu|r|p[lm]|[eh]rl|elm|nim|cr|d|v|sv|vhdl?|f(90|95|03|08)?|ad[abs]|pas|lisp|el|scm|rkt|purs|res|sol|odin|gd|tcl|coffee|pyx|proto|zsh)$/i;

/** Source code in a language that the catalog lacks, as against a note or an asset. */
export function isOtherCode(file: string): boolean {
  return OTHER_CODE.test(file);
}

interface ProjectFile {
  name: RegExp;
  family: Family;
  /** The part that matters to a compiler, where much of the file does not. */
  relevant?: (text: string) => unknown;
}

const pick = (value: unknown, ...keys: string[]): unknown[] =>
  keys.map((key) => (value as Record<string, unknown> | undefined)?.[key]);

const PROJECT_FILES: ProjectFile[] = [
  { name: /^[tj]sconfig.*\.json$/, family: 'script', relevant: (text): unknown => parseJson(text) },
  {
    name: /^package\.json$/,
    family: 'script',
    relevant: (text) => pick(parseJson(text), 'type', 'exports', 'imports', 'main', 'types'),
  },
  { name: /^pyrightconfig\.json$/, family: 'python', relevant: (text): unknown => parseJson(text) },
  {
    name: /^pyproject\.toml$/,
    family: 'python',
    relevant: (text) => pick(parseToml(text)['tool'], 'pyright', 'basedpyright'),
  },
  { name: /^__builtins__\.pyi$/, family: 'python' },
  { name: /^go\.(mod|work)$/, family: 'go' },
  { name: /^Cargo\.toml$/, family: 'rust' },
  { name: /^compile_(commands\.json|flags\.txt)$/, family: 'c' },
  { name: /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/, family: 'java' },
];

export function projectFileOf(file: string, text?: string): ProjectFile | undefined {
  const name = configNameOf(file, () => text);
  return PROJECT_FILES.find((candidate) => candidate.name.test(name));
}

/** The family whose files the change has compiled differently, if it is a project file's. */
export function reconfigured({ file, before, after }: Change): Family | undefined {
  const project = projectFileOf(file, before) ?? projectFileOf(file, after);
  const relevant = (text: string = ''): unknown => {
    try {
      return JSON.stringify(project?.relevant?.(text)) ?? text;
    } catch {
      return text;
    }
  };
  return project && relevant(before) !== relevant(after) ? project.family : undefined;
}
