// Python's modules go by their package's last name too, since every package has its `models` and `utils`.
import path from 'node:path';
import { isFolderModule, moduleName } from './modules';
import type { Damage, Summary } from './summary';

/** With no package, it stands for every module of that name. */
export function inPackage(parent: string | undefined, name: string): string {
  return parent ? `${lastName(parent)}:${name}` : name;
}

/** Of a module, or of an export's key. */
export function lastName(module: string): string {
  return module.slice(module.indexOf(':') + 1);
}

/** A file as it is imported from its package, and from the folder that it is in. */
export function pythonNames(file: string): string[] {
  const parent = path.basename(path.resolve(file, isFolderModule(file) ? '../..' : '..'));
  const [name = '', parentName] = [moduleName(file), parent].map((each) => each.replace(/-stubs$/, ''));
  return [inPackage(parentName, name), name];
}

/** `from a import b` gives a module of another package, if `a` has imported that one as `b`. */
export class PassedModules {
  private byName: Map<string, string[]> | undefined;

  constructor(
    private readonly files: () => string[],
    private readonly summaryOf: (file: string) => Promise<(Summary & Damage) | undefined>,
  ) {}

  /** Every module that this one may stand for. */
  async behind(module: string): Promise<string[]> {
    this.byName ??= Map.groupBy(this.files(), (file) => moduleName(file).replace(/-stubs$/, ''));
    const name = lastName(module);
    const found = new Set([module]);
    for (const each of found) {
      for (const file of this.byName.get(each.slice(0, -name.length - 1)) ?? []) {
        const summary = await this.summaryOf(file);
        if (!summary || summary.broken) return [name];
        for (const bound of summary.binds ?? []) if (lastName(bound) === name) found.add(bound);
        for (const emptied of summary.passes) found.add(inPackage(emptied, name));
      }
    }
    return [...found];
  }
}
