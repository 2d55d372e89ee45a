import type { Environment } from '../platform/environment';
import type { FullEntry } from './schema';

/** `${NAME}` or `${NAME:-default}`, where the default may itself hold a variable. */
const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-((?:\$\{[^{}]*\}|[^{}])*))?\}/g;

export const EXPANDED_KEYS = ['command', 'args', 'env', 'workspaceFolder'] as const;

/** Expands variables, and remembers which it read: what was built from them holds while they stay the same. */
export class Variables {
  private readonly read = new Map<string, string | undefined>();

  constructor(
    private readonly folder: string,
    private readonly environment: Environment,
  ) {}

  sameIn(environment: Environment): boolean {
    return [...this.read].every(([name, value]) => valueIn(environment, name) === value);
  }

  /** As in a shell, the default also stands in for an empty value. A value is never expanded again. */
  expand(text: string, unset: string[] = [], used?: Map<string, string>): string {
    return text.replace(VARIABLE, (whole, name: string, fallback: string | undefined) => {
      const value = this.valueOf(name);
      if (!value && fallback !== undefined) return this.expand(fallback, unset, used);
      if (value === undefined) unset.push(name);
      else if (this.read.has(name)) used?.set(name, value);
      return value ?? whole;
    });
  }

  /** `used` is filled with the values that came from the environment. */
  expandEntry(entry: FullEntry, unset: string[] = [], used?: Map<string, string>): FullEntry {
    const expand = (text: string): string => this.expand(text, unset, used);
    return {
      ...entry,
      command: expand(entry.command),
      args: entry.args.map(expand),
      env: Object.fromEntries(Object.entries(entry.env).map(([name, value]) => [name, expand(value)])),
      workspaceFolder: entry.workspaceFolder && expand(entry.workspaceFolder),
    };
  }

  private valueOf(name: string): string | undefined {
    if (name === 'workspaceFolder' || name === 'CLAUDE_PROJECT_DIR') return this.folder;
    this.read.set(name, valueIn(this.environment, name));
    return this.read.get(name);
  }
}

/** How the environment spells a name: Windows ignores case, but a copy of its environment does not. */
export function spellingIn(environment: Environment, name: string): string {
  if (process.platform !== 'win32') return name;
  return Object.keys(environment).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name;
}

export function valueIn(environment: Environment, name: string): string | undefined {
  const key = spellingIn(environment, name);
  return Object.hasOwn(environment, key) ? environment[key] : undefined;
}
