export type Environment = Readonly<Record<string, string | undefined>>;

const CREDENTIAL =
  /SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|(^|_)(AUTH_?)?TOKENS?($|_)|API_?KEY|(^|_)(KEY|PAT|AUTH)$|(ACCESS|PRIVATE)_KEY/i;
/** Set by an editor for its own processes; they would change how a server's runtime starts. */
const EDITOR_INTERNAL = /^(ELECTRON_|VSCODE_)/;

/** What a server, an installer or git may see of the caller's environment. */
export function withoutCredentials(environment: Environment): Environment {
  return Object.fromEntries(
    Object.entries(environment).filter(([name]) => !CREDENTIAL.test(name) && !EDITOR_INTERNAL.test(name)),
  );
}

/** Windows spells it `Path`, and a copied environment is no longer case-insensitive. */
export function searchPath(environment: Environment): string {
  return environment['PATH'] ?? Object.entries(environment).find(([name]) => /^path$/i.test(name))?.[1] ?? '';
}
