import { homedir } from 'node:os';
import type { ClientCapabilities } from 'vscode-languageserver-protocol';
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
  caveat: string | undefined;
  libraries: string[];
  restartOn: string[];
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
    caveat: launch.caveat,
    libraries: launch.libraries ?? [],
    restartOn: launch.restartOn ?? [],
  };
}
