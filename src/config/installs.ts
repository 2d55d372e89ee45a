// Where our own installs are. Each has a folder of its own, and a pointer file names the one that is complete.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Environment } from '../platform/environment';
import { stateFolder } from '../platform/locations';
import type { CatalogServer, Install } from './catalog';
import { programAt } from './programs';

export type OwnInstall = Extract<Install, { kind: 'npm' | 'go' }>;

export function isInstallable(install: Install | undefined): install is OwnInstall {
  return install?.kind === 'npm' || install?.kind === 'go';
}

/** Named for the package, so that servers that come in one package share it. */
export function installPointer(home: string, install: OwnInstall): string {
  const [name = ''] = install.kind === 'npm' ? Object.keys(install.packages) : [path.posix.basename(install.module)];
  return path.join(stateFolder(home), 'servers', name.replace('@', '').replace('/', '-'), 'current');
}

export function currentInstall(home: string, install: OwnInstall): string | undefined {
  const pointer = installPointer(home, install);
  return existsSync(pointer) ? path.join(path.dirname(pointer), readFileSync(pointer, 'utf8').trim()) : undefined;
}

export function programIn(
  installFolder: string,
  { install, entry }: CatalogServer,
  environment: Environment,
): string | undefined {
  return programAt(
    path.join(installFolder, install.kind === 'npm' ? 'node_modules/.bin' : 'bin', entry.command),
    environment,
  );
}

export function installedProgram(
  home: string,
  server: CatalogServer | undefined,
  environment: Environment,
): string | undefined {
  const current = isInstallable(server?.install) ? currentInstall(home, server.install) : undefined;
  return server && current && programIn(current, server, environment);
}

/** A sentence for the user. An agent passes it on: it never installs. */
export function howToInstall({ name, install, homepage }: CatalogServer): string {
  if (install.kind === 'shipped') return `Sextant ships it as the built-in entry "${name}".`;
  return install.kind === 'manual'
    ? `To install it, the user can ${install.how} (${homepage}).`
    : `To install it, the user can run \`sextant install ${name}\`, or "Sextant: Install Server" in VS Code.`;
}
