// For each language: its server, and how to find and edit a declaration without asking a server.
import path from 'node:path';
import { checkout } from '../support/build';
import type { ToolName } from '../support/toolchain';

export interface Language {
  id: 'typescript' | 'python' | 'go';
  extension: string;
  tools: ToolName[];
  /** The very program that Sextant starts. */
  command: string[];
  /** What any contender needs to run the same compiler and stay off the network. */
  plainOptions: object;
  /** What makes the server's answers complete and prompt. */
  tunedOptions: object;
  /** Top-level declarations. The group is the name; a function's match ends before its first parameter. */
  functions: RegExp;
  types: RegExp;
  /** Any declaration, to tell which names are unique. */
  declarations: RegExp;
  /** The line that opens a top-level function's body. */
  bodyStart: RegExp;
  comment: string;
  harmlessStatement: string;
  newParameter: string;
}

/** The name of the parameter that a breaking edit adds. */
export const ADDED = 'added';

const vendor = path.join(checkout, 'dist', 'vendor');
const tsserver = { path: path.join(vendor, 'typescript', 'lib', 'tsserver.js') };

export const typescript: Language = {
  id: 'typescript',
  extension: '.ts',
  tools: [],
  command: [process.execPath, path.join(vendor, 'typescript-language-server', 'lib', 'cli.mjs'), '--stdio'],
  plainOptions: { disableAutomaticTypingAcquisition: true, tsserver },
  tunedOptions: { disableAutomaticTypingAcquisition: true, tsserver: { ...tsserver, useSyntaxServer: 'never' } },
  functions: /^export (?:function|const) (\w+)(?: = )?(?:<.*?>)?\((?![<(])/d,
  types: /^export (?:abstract class|class|interface) (\w+)/d,
  declarations: /\b(?:function|const|class|interface|type) (\w+)/g,
  bodyStart: /^(export |\)).*(\)|=>|: [\w<>[\], |]+) \{$/,
  comment: '//',
  harmlessStatement: 'void 0',
  newParameter: `${ADDED}: symbol, `,
};

export const python: Language = {
  id: 'python',
  extension: '.py',
  tools: ['pyright', 'python'],
  command: ['pyright-langserver', '--stdio'],
  plainOptions: {},
  tunedOptions: {},
  functions: /^def ([a-z]\w+)\(/d,
  types: /^class (\w+)/d,
  declarations: /\b(?:def|class) (\w+)/g,
  bodyStart: /^(def |\)).*:$/,
  comment: '#',
  harmlessStatement: 'pass',
  newParameter: `${ADDED}: bytes, `,
};

export const go: Language = {
  id: 'go',
  extension: '.go',
  tools: ['gopls'],
  command: ['gopls'],
  plainOptions: {},
  tunedOptions: { pullDiagnostics: true, diagnosticsDelay: '0s', symbolScope: 'workspace' },
  functions: /^func ([A-Z]\w+)\(/d,
  types: /^type ([A-Z]\w+) (?:struct|interface)/d,
  declarations: /\b(?:func|type) (?:\(.*?\) )?(\w+)/g,
  bodyStart: /^(func |\)).*\{$/,
  comment: '//',
  harmlessStatement: '_ = 0',
  newParameter: `${ADDED} chan int, `,
};
