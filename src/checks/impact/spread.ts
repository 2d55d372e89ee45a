import path from 'node:path';
import { isInside } from '../../platform/paths';
import { eachInSlices } from '../../platform/waiting';
import type { Workspace } from '../../workspace/workspace';
import type { Change } from '../changes';
import { aliasesOf } from './aliases';
import { type Family, familyOf, IMPORT_PARTS } from './languages';
import { isFolderModule, moduleName } from './modules';
import { lastName, PassedModules, pythonNames } from './python-modules';
import {
  ANY,
  type Damage,
  type Declaration,
  exportKey,
  type Extent,
  GLOBAL,
  type Summary,
  UNKNOWN_MODULE,
  WHOLE,
} from './summary';

/** Undefined for a file that we cannot summarise. */
export type Summarise = (file: string, text: string, extent: Extent) => Promise<(Summary & Damage) | undefined>;

/** `import '..'` and `from . import` name no module. */
const IMPORT_OF_FOLDER = /['"]\.[./]*(\/index[.\w]*)?['"]|['"]\.\/index|from\s+\.+\s*import/;

/**
 * Follows changes from declaration to declaration through the files of one family, to a fixed point. It may find a
 * file that a change cannot affect, and never misses one that it can.
 */
export class Spread {
  readonly affected = new Set<string>();
  /** A change reached files that need not name it. */
  everything = false;
  /** The keys of the exports whose meaning may have changed. */
  private readonly tainted = new Set<string>();
  private readonly namesByModule = new Map<string, string[]>();
  private readonly globals = new Set<string>();
  /** For each module, the files that pass its exports on. */
  private readonly passers = new Map<string, Set<string>>();
  private readonly modules = new Map<string, string[]>();
  /** The folder modules whose importers have been sent for, each with ANY or WHOLE. */
  private readonly folders = new Set<string>();
  private readonly toVisit = new Set<string>();
  /** A file is visited again for each tainted name that it holds. */
  private readonly seen = new Map<string, ReturnType<Summarise>>();
  private readonly passed = new PassedModules(
    () => this.workspace.filesWhere(this.isMember),
    async (file) => {
      const text = this.workspace.text(file) ?? '';
      const imports = await this.summaryOf(file, text, 'imports');
      return imports?.faults === 0 ? imports : this.summaryOf(file, text, 'all');
    },
  );

  constructor(
    private readonly workspace: Workspace,
    private readonly family: Family,
    private readonly summarise: Summarise,
  ) {}

  async from(changes: readonly Change[]): Promise<void> {
    for (const change of changes) await this.seed(change);
    // A set's iterator also yields what is added, or added again, meanwhile.
    await eachInSlices(this.toVisit, (file) => {
      this.toVisit.delete(file);
      return this.everything ? undefined : this.visit(file);
    });
  }

  private async seed({ file, before, after }: Change): Promise<void> {
    const versions = await Promise.all([before, after].map((text = '') => this.summarise(file, text, 'all')));
    const [old = [], now = []] = versions.map((version) => version?.declarations);
    const changed = new Set([...differing(old, now), ...differing(now, old)]);
    // What a parser stumbles over is never hidden, so an edit that leaves all surfaces alone is clear even then.
    const isDamaged = versions[0]?.faults !== versions[1]?.faults || versions.some((version) => version?.broken);
    const isUnclear = versions.includes(undefined) || (isDamaged && changed.size > 0);
    if (isUnclear || before === undefined || after === undefined) {
      await this.taintWhole(file, [...old, ...now], isUnclear);
      if (this.family === 'go' && after === undefined) await this.taint(GLOBAL, path.basename(path.dirname(file)));
      return;
    }
    await this.propagate(file, [...old, ...now], (declaration) => changed.has(declaration));
  }

  private async visit(file: string): Promise<void> {
    const text = this.workspace.text(file);
    if (text === undefined) return;
    const namesGlobal = [...this.globals].some((name) => text.includes(name));
    if (IMPORT_PARTS[this.family] && !namesGlobal) {
      // Most files that hold a word do not use the export of that name, and their imports are enough to tell.
      const imports = await this.summaryOf(file, text, 'imports');
      if (imports?.faults === 0 && (await this.taintedNeeds(file, imports)).size === 0) return;
    }
    const summary = await this.summaryOf(file, text, 'all');
    if (!summary || summary.broken) {
      this.affected.add(file);
      return this.taintWhole(file, summary?.declarations ?? [], false);
    }
    const tainted = await this.taintedNeeds(file, summary);
    if (!namesGlobal && tainted.size === 0) return;
    this.affected.add(file);
    await this.propagate(
      file,
      summary.declarations,
      ({ needs, mentions }) =>
        needs.some((key) => tainted.has(key)) || mentions.some((word) => this.globals.has(word.replace('.', ''))),
    );
  }

  private async taintedNeeds(file: string, { passes, needs }: Summary): Promise<Set<string>> {
    for (const module of passes) await this.passOn(module, file);
    const tainted = new Set<string>();
    for (const key of needs) {
      if (this.tainted.has(key)) tainted.add(key);
      else if (this.family === 'python' && this.tainted.has(lastName(key))) {
        const [module = '', name = ''] = key.split('/');
        if ((await this.passed.behind(module)).some((each) => this.tainted.has(exportKey(each, name))))
          tainted.add(key);
      }
    }
    return tainted;
  }

  /** Taints the exports of these declarations, and of those in the file that mention them, and so on. */
  private async propagate(file: string, all: Declaration[], isSeed: (one: Declaration) => boolean): Promise<void> {
    const reached = new Set(all.filter(isSeed));
    const names = new Set<string>();
    for (const declaration of reached) {
      const added = declaration.names.filter((name) => !names.has(name));
      for (const name of added) names.add(name);
      if (added.length > 0) {
        for (const other of all) if (other.mentions.some((word) => added.includes(word))) reached.add(other);
      }
      await this.taintExportsOf(file, declaration);
    }
  }

  private async taintExportsOf(file: string, { exports, names, reach }: Declaration): Promise<void> {
    if (reach === 'everything') this.everything = true;
    if (reach === 'global') for (const name of names) await this.taint(GLOBAL, name);
    for (const name of exports) await this.taintExport(file, name);
  }

  private async taintWhole(file: string, declarations: Declaration[], isUnclear: boolean): Promise<void> {
    if (this.family === 'go' || this.family === 'java') {
      // Names that a parser lost cannot be followed. A new file's package clause changes nothing for the others.
      if (isUnclear) this.everything = true;
      for (const one of declarations) if (one.reach === 'global') await this.taintExportsOf(file, one);
      return;
    }
    await this.taintExport(file, WHOLE);
    for (const declaration of declarations) await this.taintExportsOf(file, declaration);
  }

  private async taintExport(file: string, name: string): Promise<void> {
    this.visitImportersOfFolder(file, name === WHOLE ? WHOLE : ANY);
    for (const module of await this.modulesOf(file)) {
      await this.taint(module, ANY);
      await this.taint(module, name);
    }
    if (this.family === 'script' && name !== ANY && name !== WHOLE) await this.taint(UNKNOWN_MODULE, name);
  }

  private async taint(module: string, name: string): Promise<void> {
    const key = exportKey(module, name);
    if (this.tainted.has(key)) return;
    this.tainted.add(key);
    if (module === GLOBAL) this.globals.add(name);
    else if (!this.namesByModule.get(module)?.push(name)) this.namesByModule.set(module, [name]);
    // Importers of a default export need ANY, and the word is everywhere.
    if (name === 'default') return;
    const word = name === ANY || name === WHOLE ? lastName(module) : name;
    for (const file of await this.workspace.filesContaining(word, this.isMember)) this.toVisit.add(file);
    for (const passer of this.passers.get(module) ?? []) await this.taintExport(passer, name);
  }

  private async passOn(module: string, file: string): Promise<void> {
    const passers = this.passers.get(module) ?? new Set();
    if (passers.has(file)) return;
    this.passers.set(module, passers.add(file));
    for (const name of this.namesByModule.get(module) ?? []) await this.taintExport(file, name);
  }

  private visitImportersOfFolder(file: string, name: string): void {
    if (!isFolderModule(file) || this.folders.has(exportKey(file, name))) return;
    this.folders.add(exportKey(file, name));
    for (const other of this.workspace.filesWhere(this.isMember)) {
      if (isInside(path.dirname(file), other) && IMPORT_OF_FOLDER.test(this.workspace.text(other) ?? '')) {
        this.toVisit.add(other);
      }
    }
  }

  private async modulesOf(file: string): Promise<string[]> {
    let modules = this.modules.get(file);
    if (!modules) {
      // C and shell files are included by their whole name, which `moduleName` leaves as it is.
      modules = this.family === 'python' ? pythonNames(file) : [moduleName(file)];
      if (this.family === 'script') modules.push(...(await aliasesOf(this.workspace, file)));
      this.modules.set(file, modules);
    }
    return modules;
  }

  private readonly summaryOf: Summarise = (file, text, extent) => {
    const summary = this.seen.get(`${extent} ${file}`) ?? this.summarise(file, text, extent);
    this.seen.set(`${extent} ${file}`, summary);
    return summary;
  };

  private readonly isMember = (file: string): boolean => familyOf(file) === this.family;
}

/** The declarations that `others` lacks. Overloads and redefinitions mean something else in another order. */
function differing(declarations: Declaration[], others: Declaration[]): Declaration[] {
  const keyed = (all: Declaration[]): string[] => {
    const previous = new Map<string, string>();
    return all.map(({ names, digest }) => {
      const group = names.join();
      const key = `${group && previous.get(group)} ${digest}`;
      previous.set(group, digest);
      return key;
    });
  };
  const [keys, otherKeys] = [keyed(declarations), new Set(keyed(others))];
  return declarations.filter((_, index) => !otherKeys.has(keys[index] ?? ''));
}
