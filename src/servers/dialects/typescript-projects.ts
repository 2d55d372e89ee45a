// What both TypeScript servers share: finding the project's compiler, and loading every project that a query needs.
import path from 'node:path';
import * as z from 'zod';
import { ancestors, canonical } from '../../platform/paths';
import type { LaunchContext } from '../dialect';
import type { Server } from '../server';
import type { Session } from '../session';

export const PROJECT_FILES = /^([tj]sconfig.*\.json|package\.json)$/;
export const CONFIG_NAMES = ['tsconfig.json', 'jsconfig.json'];
const manifest = z.object({ version: z.string() });

export interface TypeScript {
  folder: string;
  version: string;
  major: number;
}

export function typescriptAt({ workspace }: LaunchContext, folder: string): TypeScript | undefined {
  try {
    const { version } = manifest.parse(JSON.parse(workspace.texts.diskText(path.join(folder, 'package.json')) ?? ''));
    return { folder: canonical(folder), version, major: parseInt(version, 10) };
  } catch {
    return undefined;
  }
}

/** Never in an untrusted folder: it is the project's code. */
export function projectTypeScript(context: LaunchContext): TypeScript | undefined {
  if (!context.trusted) return undefined;
  return [...ancestors(context.root), ...ancestors(path.dirname(context.file), context.root)]
    .map((folder) => typescriptAt(context, path.join(folder, 'node_modules', 'typescript')))
    .find((found) => found !== undefined);
}

/** Package managers rewrite these on each install. `node_modules` itself also changes when tools cache in it. */
export function installMarks({ root }: LaunchContext): string[] {
  return ['.package-lock.json', '.modules.yaml', '.yarn-state.yml', '.yarn-integrity', 'typescript/package.json'].map(
    (name) => path.join(root, 'node_modules', name),
  );
}

/** Asks which tsconfig an open file falls under (none: undefined), and, if the server can tell, that project's files. */
export type ProjectOf = (session: Session, file: string) => Promise<{ config: string | undefined; files: string[] }>;

/** Both servers see only the projects that have a file open, so one file of each needed project is kept open. */
export class Projects {
  /** For each file that was seen, the open file that keeps its project loaded. */
  private readonly keepers = new Map<string, string>();
  private readonly keeperOfConfig = new Map<string, string>();
  private hasLooseFiles = false;
  private version: number | undefined;

  constructor(private readonly projectOf: ProjectOf) {}

  get areSeveral(): boolean {
    return this.keeperOfConfig.size + Number(this.hasLooseFiles) > 1;
  }

  has(file: string): boolean {
    return this.keepers.has(file);
  }

  /** Whether the only loaded project is the one that opening the file would load. It may merely import the file. */
  isAloneWith(file: string, { root, workspace }: Server): boolean {
    if (!this.has(file) || this.areSeveral) return false;
    const nearest = ancestors(path.dirname(file), root)
      .flatMap((folder) => CONFIG_NAMES.map((name) => folder + path.sep + name))
      .find((config) => workspace.files().has(config));
    return [...this.keeperOfConfig.keys()].some((config) => path.normalize(config) === nearest);
  }

  /** Loads the projects of these files, and returns the files that there was no room for. */
  async cover(session: Session, files: string[]): Promise<string[]> {
    const { documents, workspace } = session.server;
    // A file that was made again is in no project until the server's own watcher reports it.
    for (const [file, kind] of workspace.changesSince(this.version ?? workspace.version)) {
      if (kind !== 'changed') this.keepers.delete(file);
    }
    this.version = workspace.version;
    const uncovered: string[] = [];
    for (const file of files) {
      if (documents.isPinned(this.keepers.get(file) ?? '')) continue;
      if (!documents.canPin() || !documents.open(file)) {
        uncovered.push(file);
        continue;
      }
      const { config, files: members } = await this.projectOf(session, file);
      const earlier = config === undefined ? undefined : this.keeperOfConfig.get(config);
      const keeper = earlier !== undefined && documents.isPinned(earlier) ? earlier : file;
      if (!documents.pin(keeper)) uncovered.push(file);
      if (config === undefined) this.hasLooseFiles = true;
      else this.keeperOfConfig.set(config, keeper);
      for (const member of [file, ...members]) this.keepers.set(member, keeper);
    }
    return uncovered;
  }
}
