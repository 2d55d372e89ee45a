import { readFileSync } from 'node:fs';
import path from 'node:path';
import { RecentMap } from '../platform/collections';
import { eachInSlices, Gate } from '../platform/waiting';
import type { Stamp } from '../platform/stamp';
import { MAX_SOURCE_BYTES, type Texts } from './texts';
import { Tree, type ChangeKind } from './tree';
import type { Watcher, Watchers } from './watcher';
import { hasHash, wordHashes } from './words';

export type { ChangeKind };
/** Decides by a file's ending alone (but see `setApart`), so that it can be asked once for all files that end alike. */
export type FileTest = (file: string) => boolean;

const MAX_PENDING = 10_000;
export const MAX_LOG = 50_000;

interface Change {
  version: number;
  file: string;
  kind: ChangeKind;
}
/** Files that end alike, each with its words once they have been read. */
type Family = Map<string, Int32Array | undefined>;

/** One folder's files: which there are, which changed since when, and which contain a word. */
export class Workspace {
  /** Grows with each change, of a buffer or of the disk. */
  version = 0;
  /** Grows when files or checkouts may have come or gone. */
  layoutVersion = 0;
  private readonly tree: Tree;
  private watcher: Watcher;
  private readonly gate = new Gate();
  private readonly pending = new Set<string>();
  private readonly families = new Map<string, Family>();
  private readonly searches = new RecentMap<string, { version: number; files: string[] }>(500);
  private readonly namesApart = new Set<string>();
  private log: Change[] = [];
  /** Changes up to this version may be missing from the log. */
  private forgotten = 0;
  private scanned = false;
  private isWatcherNew = true;

  constructor(
    readonly root: string,
    readonly texts: Texts,
    private readonly watchers: Watchers,
  ) {
    this.watcher = this.watch();
    const watching = {
      add: (folder: string) => this.watcher.add(folder),
      remove: (folder: string) => this.watcher.remove(folder),
    };
    this.tree = new Tree(
      root,
      texts,
      watching,
      (file, kind, listed) => this.note(file, kind, listed),
      watchers.platform,
    );
  }

  /** For a root that was made anew, or is used again after `dispose`. What changed meanwhile is found by a scan. */
  watchAnew(): void {
    this.watcher.dispose();
    this.watcher = this.watch();
    this.isWatcherNew = true;
  }

  /** A barrier: afterwards, every write that finished before the call is known. */
  refresh(): Promise<void> {
    return this.gate.alone(async () => {
      // A new watcher is drained too: on macOS it starts a moment after it is made.
      const complete = (await this.watcher.drain()) && !this.isWatcherNew && this.pending.size < MAX_PENDING;
      this.isWatcherNew = false;
      const reported = [...this.pending];
      this.pending.clear();
      if (!complete || reported.some((file) => path.basename(file) === '.git')) this.layoutVersion++;
      if (!complete) await this.tree.scan();
      for (const file of reported) await this.tree.update(file);
      this.scanned = true;
    });
  }

  get truncated(): boolean {
    return this.tree.truncated;
  }

  /** Every file that is not ignored, with its stamp on disk. */
  files(): ReadonlyMap<string, Stamp> {
    return this.tree.stamps;
  }

  /** Whether the folder's files are listed here: it is inside, not ignored, and not another worktree. */
  lists(folder: string): boolean {
    return this.tree.hasFolder(folder);
  }

  text(file: string): string | undefined {
    return this.texts.source(file)?.getText();
  }

  /** If not, `changesSince` may lack deleted and ignored files. It never lacks one that is listed. */
  remembers(version: number): boolean {
    return version >= this.forgotten;
  }

  /** Files that were written, or whose buffer changed; the text may be the same. Ignored ones are among them. */
  changesSince(version: number): Map<string, ChangeKind> {
    const changes = new Map<string, ChangeKind>();
    const start = this.log.findLastIndex((change) => change.version <= version) + 1;
    for (const { file, kind } of this.log.slice(start)) {
      changes.set(file, kind === 'changed' && changes.get(file) === 'created' ? 'created' : kind);
    }
    return changes;
  }

  bufferChanged(file: string): void {
    this.note(file, 'changed', this.tree.stamps.has(file));
  }

  /** From now on a `FileTest` may tell files of these lower-case names, such as cmakelists.txt, from others that end alike. */
  setApart(names: readonly string[]): void {
    const added = names.filter((name) => !this.namesApart.has(name));
    if (added.length === 0) return;
    const moved = [...this.tree.stamps.keys()].filter((file) => added.includes(path.basename(file).toLowerCase()));
    for (const file of moved) this.sortIntoFamily(file, 'deleted');
    for (const name of added) this.namesApart.add(name);
    for (const file of moved) this.sortIntoFamily(file, 'created');
    for (const [key] of this.searches.all()) this.searches.delete(key);
  }

  hasFiles(wanted: FileTest): boolean {
    return this.familiesWhere(wanted).length > 0;
  }

  filesWhere(wanted: FileTest): string[] {
    return this.familiesWhere(wanted).flatMap(([, family]) => [...family.keys()]);
  }

  /** The wanted files that contain the word. Rarely one more, never one less. */
  async filesContaining(word: string, wanted: FileTest = () => true): Promise<string[]> {
    const parts = wordHashes(Buffer.from(word));
    const isPlain = /^\w+$/.test(word);
    const found: string[][] = [];
    for (const [ending, family] of this.familiesWhere(wanted)) {
      const key = `${ending}/${word}`;
      let search = this.searches.get(key);
      if (search?.version !== this.version) {
        const { version } = this;
        if (search && !this.remembers(search.version)) search = undefined;
        const changed = search && this.changesSince(search.version);
        const files = search?.files.filter((file) => !changed?.has(file)) ?? [];
        const mayHold = (hashes: Int32Array): boolean => parts.every((part) => hasHash(hashes, part));
        const candidates = [...(changed?.keys() ?? [])].filter((file) => family.has(file));
        if (!changed) family.forEach((hashes, file) => (!hashes || mayHold(hashes)) && candidates.push(file));
        await eachInSlices(candidates, (file) => {
          const hashes = family.get(file) ?? this.readWords(family, file);
          if (mayHold(hashes) && (isPlain || this.text(file)?.includes(word))) files.push(file);
        });
        search = this.searches.set(key, { version, files });
      }
      found.push(search.files);
    }
    return found.flat();
  }

  dispose(): void {
    this.watcher.dispose();
  }

  private watch(): Watcher {
    return this.watchers.create(this.root, (file) => this.pending.size < MAX_PENDING && this.pending.add(file));
  }

  private familiesWhere(wanted: FileTest): [string, Family][] {
    return [...this.families].filter(([, [first]]) => first !== undefined && wanted(first[0]));
  }

  private readWords(family: Family, file: string): Int32Array {
    const hashes = wordHashes(this.bytesOf(file));
    if (family.has(file)) family.set(file, hashes);
    return hashes;
  }

  /** Bypasses the text cache, which a whole workspace would only churn. */
  private bytesOf(file: string): Uint8Array {
    if (this.texts.isUnsaved(file)) return Buffer.from(this.text(file) ?? '');
    try {
      return (this.tree.stamps.get(file)?.size ?? 0) > MAX_SOURCE_BYTES ? new Uint8Array() : readFileSync(file);
    } catch {
      return new Uint8Array();
    }
  }

  private sortIntoFamily(file: string, kind: ChangeKind): void {
    const name = path.basename(file);
    const ending = this.namesApart.has(name.toLowerCase()) ? name : name.slice(Math.max(0, name.indexOf('.')));
    const family: Family = this.families.get(ending) ?? new Map<string, undefined>();
    if (kind === 'deleted') family.delete(file);
    else family.set(file, undefined);
    if (family.size > 0) this.families.set(ending, family);
    else this.families.delete(ending);
  }

  private note(file: string, kind: ChangeKind, listed: boolean): void {
    if (listed) this.sortIntoFamily(file, kind);
    if (!this.scanned) return;
    if (kind !== 'changed' || !listed) this.layoutVersion++;
    this.log.push({ version: ++this.version, file, kind });
    if (this.log.length > MAX_LOG + 2 * this.tree.stamps.size) this.compactLog();
  }

  /** Keeps each file's last change. "Created" is the safe guess for one whose earlier changes are dropped. */
  private compactLog(): void {
    const last = new Map(this.log.map((change) => [change.file, change]));
    const kept = this.log.filter((change) => last.get(change.file) === change);
    const dropped = kept.filter(({ file }) => !this.tree.stamps.has(file)).slice(0, -MAX_LOG / 2);
    this.forgotten = Math.max(this.forgotten, dropped.at(-1)?.version ?? 0);
    this.log = kept
      .filter(({ file, version }) => version > this.forgotten || this.tree.stamps.has(file))
      .map((change): Change => (change.kind === 'changed' ? { ...change, kind: 'created' } : change));
  }
}
