import type * as z from 'zod';
import type { Environment } from '../platform/environment';
import type { optionsSchema } from './schema';

export type Layer = 'workspace' | 'user' | 'extension' | 'builtin';

export type Options = z.output<typeof optionsSchema>;

/** An entry that can run: adjustments merged, defaults filled in, variables expanded. */
export interface ServerEntry {
  name: string;
  layer: Layer;
  /** Its command is the catalog's, even if a higher layer adjusted other keys. */
  builtin: boolean;
  /** Differs whenever a running server must restart to follow the entry. */
  fingerprint: string;
  /** The command and arguments as written: the only form that may be shown or logged. */
  commandLine: string;
  /** Absolute. Undefined only for the built-in TypeScript entry when it is not on PATH: we ship that one. */
  executable: string | undefined;
  args: string[];
  env: Record<string, string>;
  initializationOptions: unknown;
  settings: Record<string, unknown> | undefined;
  /** Absolute. */
  workspaceFolder: string | undefined;
  /** File names, or globs such as `*.sln`. */
  rootMarkers: string[];
  startupTimeout: number;
  shutdownTimeout: number;
  requestTimeout: number;
  restartOnCrash: boolean;
  maxRestarts: number;
  diagnostics: boolean;
  diagnosticsOnly: boolean;
  /** Set on a workspace entry, or one that a workspace file adjusts: the whole of it as written, for consent. */
  workspaceText: string | undefined;
  /** Puts `${VAR}` back for what it expanded to. Undefined if no value needs hiding. */
  conceal: ((text: string) => string) | undefined;
  /** The language id, if one of the entry's keys matches the file's name. */
  languageOf(file: string): string | undefined;
}

export type Route =
  | {
      kind: 'server';
      entry: ServerEntry;
      /** Why the answer may not be the one that the user configured, such as a rejected entry for this file. */
      caveats: string[];
    }
  /** Some entry is meant for the file, but cannot run. `reason` gives the cause and the next step. */
  | { kind: 'unusable'; name: string; cause: 'missing' | 'untrusted' | 'rejected' | 'disabled'; reason: string }
  | { kind: 'unclaimed'; reason: string };

export type EntryState =
  'installed' | 'missing' | 'manual only' | 'trusted workspaces only' | 'shadowed' | 'rejected' | 'disabled';

/** One line of `sextant status`, before running processes are added. */
export interface ListedEntry {
  name: string;
  layer: Layer;
  state: EntryState;
  /** What shadows it, why it was rejected, or how to install it. */
  detail?: string;
  description?: string;
  commandLine: string;
  extensions: string[];
  /** Where it is written; the line is 1-based. */
  source?: { file: string; line: number };
  /** `sextant install` can install it. */
  installable: boolean;
}

/** All layers of lsp.json as they stand for one call in one folder. */
export interface Config {
  options: Options;
  /** Files that are ignored whole, each with its cause and line. A route repeats those that may affect it. */
  problems: string[];
  /** The keys that match a whole file name which has an ending, such as cmakelists.txt. */
  namesWithEndings: readonly string[];
  /** Quick enough to be called for every file of a large workspace. */
  route(file: string): Route;
  /** The runnable `diagnosticsOnly` entries for the file. */
  linters(file: string): ServerEntry[];
  /** Why a `diagnosticsOnly` entry for the file cannot run: its findings are missing, though navigation is whole. */
  linterCaveats(file: string): string[];
  /** The runnable entry of this name, if there still is one. */
  entry(name: string): ServerEntry | undefined;
  /** Why no server may start at this root, if `excludeRoots` covers it or cannot be read. */
  exclusion(root: string): string | undefined;
  list(): ListedEntry[];
}

export interface ConfigRequest {
  /** Canonical. */
  folder: string;
  /** The caller's, credentials included: `${VAR}` may pass one on. */
  environment: Environment;
  trusted: boolean;
  /** Entries that other extensions added, by name, not yet validated. */
  added: ReadonlyMap<string, unknown>;
}

/** Called on every call, so it notices changed files and new installs by a few `stat`s. */
export interface ConfigSource {
  options(): Options;
  load(request: ConfigRequest): Config;
}
