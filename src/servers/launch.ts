import { homedir } from 'node:os';
import path from 'node:path';
import type { ClientCapabilities } from 'vscode-languageserver-protocol';
import type { ServerEntry } from '../config/types';
import { searchPath, withoutCredentials, type Environment } from '../platform/environment';
import { canonical, isInside } from '../platform/paths';
import type { Command } from '../platform/processes';
import { Unavailable } from '../platform/report';
import { CLIENT_CAPABILITIES } from './capabilities';
import type { Dialect, LaunchContext } from './dialect';
import { merged, nested } from './settings';

/** Everything needed to start one server: the entry laid over its dialect's defaults. */
export interface Plan {
  command: Command;
  capabilities: ClientCapabilities;
  initializationOptions: unknown;
  settings: Record<string, unknown> | undefined;
  detail: string | undefined;
  libraries: string[];
  restartOn: string[];
}

/** The caller's environment less its credentials and, if untrusted, less any PATH entry that leads into the folder. */
export function serverEnvironment(entry: ServerEntry, caller: Environment, untrustedFolder?: string): Environment {
  const environment = withoutCredentials(caller);
  if (untrustedFolder === undefined) return { ...environment, ...entry.env };
  const PATH = searchPath(environment)
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder) && !isInside(untrustedFolder, canonical(folder)))
    .join(path.delimiter);
  const others = Object.entries(environment).filter(([name]) => !/^path$/i.test(name));
  return { ...Object.fromEntries(others), PATH, ...entry.env };
}

export function planFor(dialect: Dialect, context: LaunchContext): Plan {
  const { entry, root, trusted, environment } = context;
  const launch = dialect.launch?.(context) ?? {};
  const executable = launch.executable ?? entry.executable;
  if (executable === undefined) throw new Unavailable(`${entry.commandLine} was not found.`);
  const settings = launch.settings && nested(launch.settings);
  return {
    command: {
      executable,
      args: launch.args ?? entry.args,
      // Interpreters and version managers load code from the current folder.
      cwd: trusted ? root : homedir(),
      environment: { ...environment, ...launch.env },
    },
    capabilities: merged(CLIENT_CAPABILITIES, launch.capabilities),
    initializationOptions: merged(launch.initializationOptions ?? {}, entry.initializationOptions),
    settings: merged(settings, entry.settings && nested(entry.settings)),
    detail: launch.detail,
    libraries: launch.libraries ?? [],
    restartOn: launch.restartOn ?? [],
  };
}
