import { homedir } from 'node:os';
import path from 'node:path';
import { canonical, isInside } from './paths';

export type Environment = Readonly<Record<string, string | undefined>>;

const CREDENTIAL =
  /SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|(^|_)(AUTH_?)?TOKENS?($|_)|API_?KEY|(^|_)(KEY|PAT|AUTH)$|(ACCESS|PRIVATE)_KEY/i;
/** Set by an editor for its own processes; they would change how a server's runtime starts. */
const EDITOR_INTERNAL = /^(ELECTRON_|VSCODE_)/;

export function isCredential(name: string): boolean {
  return CREDENTIAL.test(name);
}

/** What a server, an installer or git may see of the caller's environment. */
export function withoutCredentials(environment: Environment): Environment {
  return Object.fromEntries(
    Object.entries(environment).filter(([name]) => !isCredential(name) && !EDITOR_INTERNAL.test(name)),
  );
}

/** Windows spells it `Path`, and a copied environment is no longer case-insensitive. */
export function searchPath(environment: Environment): string {
  return environment['PATH'] ?? Object.entries(environment).find(([name]) => /^path$/i.test(name))?.[1] ?? '';
}

/**
 * The environment with nothing that leads into the folders, since a runtime loads code from PATH, PYTHONPATH,
 * NODE_OPTIONS and many more. Where a folder holds the home folder, only PATH is narrowed.
 */
export function awayFrom(folders: string[], environment: Environment): Environment {
  const home = canonical(homedir());
  const projects = folders.filter((folder) => !isInside(folder, home));
  const leadsInto = (some: string[], part: string): boolean =>
    path.isAbsolute(part)
      ? some.some((folder) => isInside(folder, path.normalize(part)) || isInside(folder, canonical(part)))
      : some.some((folder) => part.includes(folder + path.sep));
  const narrowed = Object.entries(environment).flatMap(([name, value = '']) => {
    const distrusted = /^path$/i.test(name) ? folders : projects;
    // A relative part of a search path starts at the current folder, which a server may set to the project.
    const isSearchPath = /path$/i.test(name);
    const parts = value
      .split(path.delimiter)
      .filter((part) => (!isSearchPath || path.isAbsolute(part)) && !leadsInto(distrusted, part));
    return parts.length > 0 ? [[name, parts.join(path.delimiter)] as const] : [];
  });
  // Windows would look for a program in the current folder first.
  return { ...Object.fromEntries(narrowed), NoDefaultCurrentDirectoryInExePath: '1' };
}
