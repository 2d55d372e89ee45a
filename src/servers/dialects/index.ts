import path from 'node:path';
import type { InitializeResult } from 'vscode-languageserver-protocol';
import type { Dialect, LaunchContext } from '../dialect';
import { bash } from './bash';
import { clangd } from './clangd';
import { astro, svelte, vue } from './components';
import { dart, gleam } from './dart-and-gleam';
import { json, yaml } from './data-files';
import { gopls } from './gopls';
import { intelephense } from './intelephense';
import { jdtls } from './jdtls';
import { kotlin } from './kotlin';
import { lua } from './lua';
import { prisma } from './prisma';
import { pyright } from './pyright';
import { rustAnalyzer } from './rust-analyzer';
import { cssAndHtml, dockerfile } from './single-file';
import { typescriptLanguageServer } from './typescript-language-server';
import { typescriptNative } from './typescript-native';

/** The protocol alone. */
export const PLAIN: Dialect = { matches: () => true, mayOmitDeclaration: true };

const DIALECTS: Dialect[] = [
  typescriptNative,
  typescriptLanguageServer,
  pyright,
  gopls,
  clangd,
  rustAnalyzer,
  lua,
  bash,
  vue,
  astro,
  svelte,
  json,
  yaml,
  cssAndHtml,
  dockerfile,
  intelephense,
  jdtls,
  kotlin,
  prisma,
  dart,
  gleam,
];

export function dialectFor(context: LaunchContext): Dialect {
  const { executable, args, commandLine } = context.entry;
  const line = executable === undefined ? commandLine : [path.basename(executable), ...args].join(' ');
  return DIALECTS.find((dialect) => dialect.matches(line, context)) ?? PLAIN;
}

export function dialectRecognising(result: InitializeResult): Dialect | undefined {
  return DIALECTS.find((dialect) => dialect.recognises?.(result));
}
