import { readFileSync } from 'node:fs';
import path from 'node:path';
import { uniqueBy } from '../platform/collections';
import type { Environment } from '../platform/environment';
import { messageOf, Unavailable } from '../platform/report';
import { eachInSlices } from '../platform/waiting';
import { checkoutOf } from '../workspace/checkouts';
import { type Stamp, statOf } from '../platform/stamp';
import { MAX_SOURCE_BYTES } from '../workspace/texts';
import type { FileTest, Workspace } from '../workspace/workspace';
import type { Change } from './changes';
import { blobId, Git, type IndexEntry } from './git';

/** The file existed, but its text was not kept. */
const UNKNOWN = Symbol('unknown');
interface Blob {
  git: Git;
  id: string;
}
type Content = string | Blob | typeof UNKNOWN;

/** Characters of text that one snapshot may hold itself, beside what git holds for it. */
const BUDGET = 32 * 2 ** 20;

export interface Difference {
  changes: Change[];
  /** Files that were written and whose old or new text we lack. They are among `changes` as created, where readable. */
  unknown: string[];
}

/** The text of a workspace's source files at one moment, or at a git revision. It never changes. */
export class Snapshot {
  private constructor(
    readonly workspace: Workspace,
    readonly version: number,
    /** Shared with the snapshots rolled from this one. */
    private readonly base: ReadonlyMap<string, Content>,
    /** Outranks `base`. Undefined: the file is gone. */
    private readonly overlay: ReadonlyMap<string, Content | undefined>,
    /** Characters of text held. */
    private readonly weight: number,
    /** For each kind of file whose text was not kept, one such file. */
    private readonly skipped: readonly string[],
    /** Files that may have differed already at `version`. */
    private readonly suspects: readonly string[] = [],
  ) {}

  /** The refreshed workspace as it is now. Git holds the files that it has unchanged; we keep the other sources. */
  static async take(workspace: Workspace, environment: Environment, isSource: FileTest): Promise<Snapshot> {
    const { version } = workspace;
    const base = new Map<string, Content>();
    let weight = 0;
    for (const [top, files] of byCheckout(workspace)) {
      const git = await Git.at(top, environment);
      const index = await git?.index().catch(() => undefined);
      await eachInSlices(files, (file) => {
        const entry = index?.get(file);
        if (git && entry && isUnchanged(workspace, file, entry, isSource))
          return void base.set(file, { git, id: entry.id });
        const text = isSource(file) && weight < BUDGET ? workspace.text(file) : undefined;
        weight += text?.length ?? 0;
        base.set(file, text ?? UNKNOWN);
      });
    }
    return new Snapshot(workspace, version, base, new Map(), weight, kindsSkipped([...base], isSource));
  }

  /** The workspace at a revision. A repository nested in it, such as a submodule, is taken at its own HEAD. */
  static async atRevision(
    workspace: Workspace,
    environment: Environment,
    isSource: FileTest,
    revision: string,
  ): Promise<Snapshot | undefined> {
    const { version, root } = workspace;
    const base = new Map<string, Content>();
    const suspects: string[] = [];
    for (const [top, files] of byCheckout(workspace)) {
      const git = await Git.at(top, environment);
      if (!git) return undefined;
      const tree = await git.tree(top === root ? revision : 'HEAD').catch((error: unknown) => {
        if (top === root) throw error;
        return new Map<string, string>();
      });
      const index = await git.index().catch((error: unknown) => {
        throw new Unavailable(`git could not read its index: ${messageOf(error)}`);
      });
      for (const [file, id] of tree) {
        const isListed = workspace.files().has(file);
        const isDeleted = !isListed && !index.get(file)?.sparse && !statOf(file);
        if (isListed || isDeleted) base.set(file, { git, id });
        if (isDeleted) suspects.push(file);
      }
      await eachInSlices(files, (file) => {
        const [id, entry] = [tree.get(file), index.get(file)];
        const seen = entry?.id === id ? entry?.seen : undefined;
        if (id === undefined || !isUnchanged(workspace, file, { id, seen }, isSource)) suspects.push(file);
      });
    }
    return new Snapshot(workspace, version, base, new Map(), 0, [], suspects);
  }

  /** Whether it kept every file that is a source now: an entry may since have claimed more. */
  covers(isSource: FileTest): boolean {
    return !this.skipped.some(isSource);
  }

  /** Rolling on costs no call to git, but keeps the text of every changed file. */
  get isHeavy(): boolean {
    return this.overlay.size > 1000 || (this.overlay.size > 0 && this.weight > BUDGET / 2);
  }

  /** The files that were written since, with or without a change to their text. */
  written(): string[] {
    const { workspace, version } = this;
    const mayBeForgotten = workspace.remembers(version) ? [] : [...this.base.keys(), ...this.overlay.keys()];
    const gone = mayBeForgotten.filter((file) => !workspace.files().has(file));
    return [...new Set([...this.suspects, ...gone, ...workspace.changesSince(version).keys()])].filter(
      (file) => this.workspace.files().has(file) || this.content(file) !== undefined,
    );
  }

  /** The refreshed workspace as it is now. */
  rolled(isSource: FileTest): Snapshot {
    const written = this.written();
    const overlay = written.length > 0 ? new Map(this.overlay) : undefined;
    let { weight } = this;
    for (const file of written) {
      const earlier = this.overlay.get(file);
      const text = isSource(file) && weight < BUDGET ? this.workspace.text(file) : undefined;
      weight += (text?.length ?? 0) - (typeof earlier === 'string' ? earlier.length : 0);
      overlay?.set(file, text ?? (this.workspace.files().has(file) ? UNKNOWN : undefined));
    }
    const skipped = kindsSkipped(
      [...this.skipped, ...written].map((file) => [file, UNKNOWN]),
      isSource,
    );
    return new Snapshot(this.workspace, this.workspace.version, this.base, overlay ?? this.overlay, weight, skipped);
  }

  /** How these files differ in a later snapshot. Line endings alone are no difference: git converts them. */
  async differenceTo(later: Snapshot, files: readonly string[]): Promise<Difference> {
    const [before, after] = await Promise.all([this.texts(files), later.texts(files)]);
    const difference: Difference = { changes: [], unknown: [] };
    const known = (text: string | typeof UNKNOWN | undefined): string | undefined =>
      text === UNKNOWN ? undefined : text;
    for (const file of files) {
      const old = before.get(file);
      const now = after.get(file);
      if (old === UNKNOWN || now === UNKNOWN) difference.unknown.push(file);
      if (now === UNKNOWN || known(old)?.replaceAll('\r\n', '\n') === now?.replaceAll('\r\n', '\n')) continue;
      difference.changes.push({ file, before: known(old), after: now });
    }
    return difference;
  }

  /** Has git read these files now, so that a later comparison need not wait for it. */
  async preload(files: readonly string[]): Promise<void> {
    await this.texts(files);
  }

  private content(file: string): Content | undefined {
    return this.overlay.has(file) ? this.overlay.get(file) : this.base.get(file);
  }

  private async texts(files: readonly string[]): Promise<Map<string, string | typeof UNKNOWN | undefined>> {
    const texts = new Map<string, string | typeof UNKNOWN | undefined>();
    const inGit: [string, Blob][] = [];
    for (const file of files) {
      const content = this.content(file);
      if (typeof content === 'object') inGit.push([file, content]);
      else texts.set(file, content);
    }
    for (const [git, entries] of Map.groupBy(inGit, ([, blob]) => blob.git)) {
      const blobs = await git.texts(entries.map(([, { id }]) => id));
      for (const [file, { id }] of entries) texts.set(file, blobs.get(id) ?? UNKNOWN);
    }
    return texts;
  }
}

function kindsSkipped(contents: [string, Content][], isSource: FileTest): string[] {
  const files = contents.filter(([file, content]) => content === UNKNOWN && !isSource(file)).map(([file]) => file);
  return uniqueBy(files, (file) => path.extname(file) || path.basename(file));
}

/** The workspace's files by the top of their repository; its own root stands for the one that holds it. */
function byCheckout(workspace: Workspace): Map<string, string[]> {
  const tops = new Map([[workspace.root, workspace.root]]);
  const topOf = (folder: string): string => {
    const top =
      tops.get(folder) ??
      (statOf(path.join(folder, '.git')) && checkoutOf(folder) === folder ? folder : topOf(path.dirname(folder)));
    tops.set(folder, top);
    return top;
  };
  return new Map([[workspace.root, []], ...Map.groupBy(workspace.files().keys(), (file) => topOf(path.dirname(file)))]);
}

function isUnchanged(
  workspace: Workspace,
  file: string,
  { id, seen }: Pick<IndexEntry, 'id' | 'seen'>,
  isSource: FileTest,
): boolean {
  const stamp = workspace.files().get(file);
  if (!stamp || workspace.texts.isUnsaved(file)) return false;
  if (seen && sameStat(seen, stamp)) return true;
  // A copied or touched checkout has new stat data for the same bytes.
  try {
    return isSource(file) && stamp.size <= MAX_SOURCE_BYTES && blobId(readFileSync(file), id) === id;
  } catch {
    return false;
  }
}

function sameStat(seen: NonNullable<IndexEntry['seen']>, stamp: Stamp): boolean {
  const close = (a: number, b: number): boolean => Math.abs(a - b) < 0.01;
  return seen.size === stamp.size && close(seen.mtimeMs, stamp.mtimeMs) && close(seen.ctimeMs, stamp.ctimeMs);
}
