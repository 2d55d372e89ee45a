// Whether an entry can run for this caller right now, and if not, why.
import path from 'node:path';
import { pathFrom } from '../platform/file-uri';
import { shortHash } from '../platform/hash';
import { canonical } from '../platform/paths';
import { serverWithCommand } from './catalog';
import type { CommandFinder } from './commands';
import { expandHome, placeOf } from './file';
import { howToInstall } from './installs';
import { languageOf } from './languages';
import { type Slot, type Standing, whereIs } from './layers';
import type { WrittenEntry } from './schema';
import { quote } from './syntax';
import type { ConfigRequest, Route, ServerEntry } from './types';
import { spellingIn } from './variables';

export type Unusable = Extract<Route, { kind: 'unusable' }>;
export type Availability = { kind: 'server'; entry: ServerEntry } | Unusable;

export interface Surroundings extends Omit<ConfigRequest, 'added'> {
  home: string;
  commands: CommandFinder;
}

export const HOW_TO_TRUST = 'The user can trust the folder in VS Code, or run `sextant trust` in it.';

const digests = new WeakMap<object, string>();

export function availabilityOf(slot: Slot, surroundings: Surroundings): Availability {
  const { name, standing, builtin, sources } = slot;
  const unusable = (cause: Unusable['cause'], reason: string): Unusable => ({ kind: 'unusable', name, cause, reason });
  const subject = (): string => (builtin ? name : `The entry ${quote(name)} (${whereIs(slot)})`);
  const untrusted = (): Unusable =>
    unusable('untrusted', `${subject()} is not used, because this folder is not trusted. ${HOW_TO_TRUST}`);

  if (standing.kind === 'withheld') return untrusted();
  if (standing.kind === 'disabled') {
    return unusable('disabled', `${quote(name)} is turned off by "enabled": false (${whereIs(slot)}).`);
  }
  if (standing.kind === 'rejected') {
    const [first] = standing.problems;
    const place = sources[0] && first ? placeOf(sources[0].file, first.span.offset) : whereIs(slot);
    const causes = [...new Set(standing.problems.map(({ cause }) => cause))].slice(0, 3).join('; ');
    return unusable('rejected', `The entry ${quote(name)} (${place}) is rejected: ${causes}.`);
  }

  const needsTrust = !surroundings.trusted && !builtin?.hardened;
  if (builtin?.install.kind === 'shipped' && !surroundings.trusted) {
    return { kind: 'server', entry: toServerEntry(slot, standing, undefined, surroundings) };
  }
  const lookup = standing.unset[0]
    ? { cause: `the variable ${standing.unset[0]} is not set` }
    : surroundings.commands.find(standing.expanded.command, standing.entry.command);
  if (lookup.executable === undefined && builtin?.install.kind !== 'shipped') {
    const known = builtin ?? serverWithCommand(standing.entry.command);
    const next = known ? howToInstall(known) : adviceOn(standing.entry.command);
    const trust = needsTrust ? ` It runs only in trusted folders, and this one is not. ${HOW_TO_TRUST}` : '';
    return unusable(
      'missing',
      `${subject()} ${builtin ? 'is not installed' : 'cannot start'}: ${lookup.cause}. ${next}${trust}`,
    );
  }
  return needsTrust
    ? untrusted()
    : { kind: 'server', entry: toServerEntry(slot, standing, lookup.executable, surroundings) };
}

export function adviceOn(command: string): string {
  return /\s/.test(command.trim())
    ? 'No shell runs "command": put its arguments in "args".'
    : 'The user can install it, or correct "command".';
}

export function commandLineOf({ command = '', args = [] }: WrittenEntry): string {
  return [command, ...args].map((word, index) => (/\s/.test(word) || (index && !word) ? `"${word}"` : word)).join(' ');
}

/** Of the entry as written: callers with different environments share one process, and must not restart it in turn. */
function digestOf(entry: object): string {
  const digest = digests.get(entry) ?? shortHash(JSON.stringify({ ...entry, description: undefined }));
  digests.set(entry, digest);
  return digest;
}

function toServerEntry(
  { name, layer, builtin, written, sources, languages }: Slot,
  { entry, expanded, conceal }: Extract<Standing, { kind: 'enabled' }>,
  executable: string | undefined,
  { folder, environment, trusted, home, commands }: Surroundings,
): ServerEntry {
  const root = expanded.workspaceFolder && (pathFrom(expanded.workspaceFolder) ?? expanded.workspaceFolder);
  return {
    name,
    layer,
    builtin: builtin !== undefined,
    fingerprint: `${trusted} ${digestOf(entry)}`,
    commandLine: commandLineOf(written),
    executable,
    args: expanded.args,
    // A server finds its own runtime and helpers on PATH, so that must not lead into an untrusted folder either.
    env: trusted
      ? expanded.env
      : {
          [spellingIn(environment, 'PATH')]:
            commands.searchFolders.join(path.delimiter) || path.dirname(process.execPath),
        },
    initializationOptions: entry.initializationOptions,
    settings: entry.settings,
    workspaceFolder: root ? canonical(path.resolve(folder, expandHome(root, home))) : undefined,
    rootMarkers: entry.rootMarkers,
    startupTimeout: entry.startupTimeout,
    shutdownTimeout: entry.shutdownTimeout,
    requestTimeout: entry.requestTimeout,
    restartOnCrash: entry.restartOnCrash,
    maxRestarts: entry.maxRestarts,
    diagnostics: entry.diagnostics,
    diagnosticsOnly: entry.diagnosticsOnly,
    workspaceText: sources.some(({ file }) => file.layer === 'workspace')
      ? JSON.stringify(
          {
            [name]: builtin
              ? (Object.assign({}, ...sources.map(({ declaration }) => declaration.written)) as WrittenEntry)
              : written,
          },
          null,
          2,
        )
      : undefined,
    conceal,
    languageOf: (file) => languageOf(languages, file),
  };
}
