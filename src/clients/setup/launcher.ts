// What an agent's files name: a copy of the plugin's launcher, at a path that no update changes.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { bundled, stateFolder } from '../../platform/locations';
import { replaceFile } from '../../platform/replace-file';

const launcher = (name: string): string => path.join(stateFolder(), 'bin', name);

export function installLaunchers(): void {
  for (const name of ['sextant', 'sextant.cmd']) {
    replaceFile(launcher(name), readFileSync(bundled('..', 'media', 'plugin', 'launcher', name)), 0o700);
  }
}

/** Whether a hook or a server in an agent's file is one that we put there, under this home folder or another. */
export function namesLauncher(entry: unknown): boolean {
  return /\.mework[\\/]+sextant[\\/]+bin[\\/]+sextant/.test(JSON.stringify(entry) ?? '');
}

export function mcpCommand(): { command: string; args: string[] } {
  return process.platform === 'win32'
    ? { command: 'cmd', args: ['/d', '/c', 'call', launcher('sextant.cmd'), 'mcp'] }
    : { command: launcher('sextant'), args: ['mcp'] };
}

/** Both succeed even once the launcher is deleted: a hook that fails can deny the tool call. */
export function hookCommands(): { bash: string; powershell: string } {
  return {
    bash: `/bin/sh '${launcher('sextant').replaceAll("'", `'\\''`)}' hook 2>/dev/null || true`,
    powershell: `try { & '${launcher('sextant.cmd').replaceAll(/['\u2018-\u201b]/g, '$&$&')}' hook } catch {}; exit 0`,
  };
}
