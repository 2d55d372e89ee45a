import { lstatSync, readdirSync, type Dirent } from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { ancestors } from '../platform/paths';
import { eachInSlices } from '../platform/waiting';
import { checkoutOf, mainCheckoutOf } from './checkouts';
import { sameStamp, stampFrom, statOf, type Stamp } from '../platform/stamp';
import type { Texts } from './texts';
import type { Watcher } from './watcher';

export const MAX_FILES = 200_000;
const NEVER_LISTED = new Set(['.git', '.hg', '.svn', '.jj', 'node_modules', '__pycache__', '.cache']);
/** A folder that holds one of these is a virtual environment or a build cache. */
const GENERATED_MARKS = new Set(['pyvenv.cfg', 'conda-meta', 'CACHEDIR.TAG', '.rustc_info.json']);

export type ChangeKind = 'created' | 'changed' | 'deleted';

interface Rules {
  base: string;
  patterns: Ignore;
}
interface Folder {
  /** Innermost first. */
  rules: Rules[];
  children: Set<string>;
  /** Kept only where a report does not say whether the folder itself was replaced. */
  inode: number | undefined;
  hasGit: boolean;
}

/** The files below a root that are not ignored, kept in step with the disk. */
export class Tree {
  readonly stamps = new Map<string, Stamp>();
  /** The tree has more files than are listed. */
  truncated = false;
  private readonly folders = new Map<string, Folder>();

  constructor(
    private readonly root: string,
    private readonly texts: Texts,
    private readonly watcher: Pick<Watcher, 'add' | 'remove'>,
    private readonly report: (file: string, kind: ChangeKind, listed: boolean) => void,
    private readonly platform: NodeJS.Platform,
  ) {}

  hasFolder(folder: string): boolean {
    return this.folders.has(folder);
  }

  async scan(start: string = this.root): Promise<void> {
    const queue = [start];
    await eachInSlices(queue, (folder) => this.list(folder, (subfolder) => queue.push(subfolder)));
  }

  /** Follows one report of the watcher. */
  async update(file: string): Promise<void> {
    const parentPath = path.dirname(file);
    const parent = this.folders.get(parentPath);
    const name = path.basename(file);
    if (!parent) return;
    const stats = statOf(file, lstatSync);
    const isFolder = stats?.isDirectory() ?? false;
    // Windows reports a folder as changed whenever something in it is.
    const isKnown = name === '.git' ? parent.hasGit : this.folders.get(file)?.inode === stats?.ino;
    if (isFolder && this.platform !== 'linux' && isKnown) return;
    if (name === '.gitignore' || name === '.git' || GENERATED_MARKS.has(name)) return this.scan(parentPath);
    if (!this.folders.has(file) && isIgnored(parent.rules, file, isFolder)) {
      // Generated sources are ignored, yet servers read them.
      if (!isFolder && !NEVER_LISTED.has(name)) this.report(file, stats ? 'changed' : 'deleted', false);
    } else if (isFolder) {
      parent.children.add(file);
      await this.scan(file);
    } else if (stats?.isFile()) {
      parent.children.add(file);
      this.record(file, stampFrom(stats), true);
    } else {
      parent.children.delete(file);
      this.forget(file);
    }
  }

  private list(folder: string, visit: (subfolder: string) => void): void {
    const earlier = this.folders.get(folder);
    // A folder that was removed and made again may have its old inode, but has lost its watch.
    this.watcher.remove(folder);
    this.watcher.add(folder);
    const entries = entriesOf(folder);
    if (folder !== this.root && isAnotherTree(folder, entries)) {
      this.forget(folder);
      this.watcher.remove(folder);
      return;
    }
    this.forgetFile(folder);
    const inherited = this.folders.get(path.dirname(folder))?.rules ?? this.rulesAbove();
    const own = entries.some(({ name }) => name === '.gitignore') ? this.rulesIn(folder) : [];
    const rules = [...own, ...inherited];
    const children = new Set<string>();
    const inode = this.platform === 'linux' ? undefined : statOf(folder)?.ino;
    this.folders.set(folder, { rules, children, inode, hasGit: entries.some(({ name }) => name === '.git') });
    for (const entry of entries) {
      const child = folder.endsWith(path.sep) ? folder + entry.name : folder + path.sep + entry.name;
      if (!(entry.isFile() || entry.isDirectory()) || isIgnored(rules, child, entry.isDirectory())) continue;
      if (this.stamps.size + this.folders.size >= MAX_FILES && !earlier?.children.has(child)) {
        this.truncated = true;
        continue;
      }
      const stats = entry.isFile() ? statOf(child) : undefined;
      if (stats) this.record(child, stampFrom(stats), false);
      else if (entry.isDirectory()) visit(child);
      else continue;
      children.add(child);
    }
    for (const child of earlier?.children ?? []) if (!children.has(child)) this.forget(child);
  }

  private record(file: string, stamp: Stamp, written: boolean): void {
    if (this.folders.has(file)) this.forget(file);
    const earlier = this.stamps.get(file);
    if (earlier && !written && !earlier.racy && sameStamp(earlier, stamp)) return;
    this.stamps.set(file, stamp);
    this.report(file, earlier ? 'changed' : 'created', true);
  }

  private forget(file: string): void {
    this.forgetFile(file);
    const folder = this.folders.get(file);
    if (!folder) return;
    this.folders.delete(file);
    this.watcher.remove(file);
    for (const child of folder.children) this.forget(child);
  }

  private forgetFile(file: string): void {
    if (this.stamps.delete(file)) this.report(file, 'deleted', true);
  }

  private rulesIn(base: string, file: string = '.gitignore'): Rules[] {
    const text = this.texts.diskText(path.join(base, file));
    if (text === undefined) return [];
    return [{ base, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }];
  }

  private rulesAbove(): Rules[] {
    const top = checkoutOf(this.root);
    if (top === undefined) return [];
    const rules = [
      ...ancestors(this.root, top)
        .slice(1)
        .flatMap((folder) => this.rulesIn(folder)),
      ...this.rulesIn(top, '.git/info/exclude'),
    ];
    // Someone who opens an ignored folder wants its files.
    return this.root !== top && isIgnored(rules, this.root, true) ? [] : rules;
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function isAnotherTree(folder: string, entries: Dirent[]): boolean {
  return entries.some(({ name }) => GENERATED_MARKS.has(name) || (name === '.git' && mainCheckoutOf(folder)));
}

function isIgnored(rules: Rules[], file: string, isFolder: boolean): boolean {
  if (NEVER_LISTED.has(path.basename(file))) return true;
  for (const { base, patterns } of rules) {
    const relative = file.slice(base.endsWith(path.sep) ? base.length : base.length + 1);
    const { ignored, unignored } = patterns.test(isFolder ? `${relative}/` : relative);
    if (ignored || unignored) return ignored;
  }
  return false;
}
