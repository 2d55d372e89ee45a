// A repository's own configuration can name commands (fsmonitor, filters, a remote helper), and its folder may be
// untrusted. So this uses only plumbing that reads the index and objects: never `status` or `diff`.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import path from 'node:path';
import which from 'which';
import { RecentMap } from '../platform/collections';
import { type Environment, searchPath, withoutCredentials } from '../platform/environment';
import { canonical, isInside } from '../platform/paths';
import { Unavailable } from '../platform/report';
import { checkoutOf } from '../workspace/checkouts';
import { statOf } from '../platform/stamp';
import { decode } from '../workspace/texts';

export interface IndexEntry {
  id: string;
  /** The file's stat data when git last found it equal to the blob; undefined where git cannot vouch for it. */
  seen: { size: number; mtimeMs: number; ctimeMs: number } | undefined;
  /** A sparse checkout leaves it off the disk. */
  sparse: boolean;
}

const SAFE_OPTIONS = ['-c', 'core.fsmonitor=false', '-c', 'protocol.allow=never', '--no-optional-locks'];
const INDEX_ENTRY =
  /(\d+) (\w+) (\d)\t([^\0]*)\0\s*ctime: (\d+):(\d+)\s+mtime: (\d+):(\d+)\s[^]*?size: (\d+)\s+flags: (\w+)\n/gy;
const SKIP_WORKTREE = 0x40000000;
/** Encrypted, or a pointer to a large file. */
const FILTERED = /\0|^version https:\/\/git-lfs/;
const TIMEOUT = 30_000;

/** The id that git gives these bytes, in the hash that `like` was made with. */
export function blobId(bytes: Buffer, like: string): string {
  return createHash(like.length === 64 ? 'sha256' : 'sha1')
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');
}

/** Read access to the repository that holds a folder. */
export class Git {
  private readonly recent = new RecentMap<string, string>(8 * 2 ** 20, (text) => text.length + 100);

  private constructor(
    private readonly executable: string,
    private readonly folder: string,
    private readonly environment: Environment,
  ) {}

  /** Undefined without git, or outside a repository. */
  static async at(folder: string, environment: Environment): Promise<Git | undefined> {
    const top = checkoutOf(folder);
    if (top === undefined) return undefined;
    const found = await which('git', { path: searchPath(environment), all: true, nothrow: true });
    const executable = found?.find((file) => path.isAbsolute(file) && !isInside(top, canonical(file)));
    if (executable === undefined) return undefined;
    return new Git(executable, folder, {
      // A git hook that runs us has GIT_DIR and GIT_INDEX_FILE set, perhaps for another folder.
      ...Object.fromEntries(Object.entries(withoutCredentials(environment)).filter(([name]) => !/^GIT_/i.test(name))),
      GIT_NO_LAZY_FETCH: '1',
      // Outranks the repository's own protocol settings, for a git too old to know the variable above.
      GIT_ALLOW_PROTOCOL: 'none',
      GIT_TERMINAL_PROMPT: '0',
    });
  }

  /** The regular files below the folder that the index lists. */
  async index(): Promise<Map<string, IndexEntry>> {
    const indexFile = (await this.run(['rev-parse', '--git-path', 'index'])).toString().trim();
    const written = statOf(path.resolve(this.folder, indexFile))?.mtimeMs ?? 0;
    const listing = (await this.run(['ls-files', '--stage', '--debug', '-z'])).toString();
    const entries = new Map<string, IndexEntry>();
    for (const [, mode = '', id = '', stage, name = '', ...numbers] of listing.matchAll(INDEX_ENTRY)) {
      if (!mode.startsWith('100') || stage !== '0') continue;
      const [ctime = 0, ctimeNs = 0, mtime = 0, mtimeNs = 0, size = 0] = numbers.map(Number);
      const seen = { size, mtimeMs: mtime * 1000 + mtimeNs / 1e6, ctimeMs: ctime * 1000 + ctimeNs / 1e6 };
      // A file written in the same clock tick as the index may have changed again unnoticed ("racy git").
      entries.set(path.join(this.folder, name), {
        id,
        seen: seen.mtimeMs < written - 1 ? seen : undefined,
        sparse: (parseInt(numbers[5] ?? '', 16) & SKIP_WORKTREE) !== 0,
      });
    }
    return entries;
  }

  /** The blob of each regular file below the folder at a revision. */
  async tree(revision: string): Promise<Map<string, string>> {
    const tree = await this.run(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{tree}`]).catch(
      (error: Error) => {
        throw new Unavailable(error.message || `git knows no revision '${revision}'. Name a commit, branch or tag.`);
      },
    );
    const listing = (await this.run(['ls-tree', '-r', '-z', tree.toString().trim()])).toString();
    return new Map(
      [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/gy)]
        .filter(([, mode = '']) => mode.startsWith('100'))
        .map(([, , id = '', name = '']) => [path.join(this.folder, name), id]),
    );
  }

  /** Leaves out a blob that the repository lacks, as a partial clone may, and one that a filter made unreadable. */
  async texts(ids: readonly string[]): Promise<Map<string, string>> {
    const texts = new Map(ids.map((id) => [id, this.recent.get(id)]));
    const wanted = ids.filter((id) => texts.get(id) === undefined);
    const output =
      wanted.length > 0
        ? await this.run(['cat-file', '--batch'], `${wanted.join('\n')}\n`).catch(() => undefined)
        : undefined;
    for (let at = 0, end; output && (end = output.indexOf('\n', at)) >= 0;) {
      const [id = '', type, size] = output.toString('latin1', at, end).split(' ');
      at = end + 1;
      if (type !== 'blob') continue;
      const text = decode(output.subarray(at, at + Number(size)));
      at += Number(size) + 1;
      if (!FILTERED.test(text.slice(0, 512))) texts.set(id, this.recent.set(id, text));
    }
    return new Map([...texts].filter((entry): entry is [string, string] => entry[1] !== undefined));
  }

  /** Rejects with the first line of git's complaint. */
  private run(args: string[], input: string = ''): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const options = { cwd: this.folder, env: this.environment, timeout: TIMEOUT, windowsHide: true };
      const child = execFile(
        this.executable,
        [...SAFE_OPTIONS, ...args],
        { ...options, encoding: 'buffer', maxBuffer: 256 * 2 ** 20 },
        (error, stdout, stderr) => (error ? reject(new Error(stderr.toString().split('\n', 1)[0])) : resolve(stdout)),
      );
      // Git may exit before it reads; its exit code then tells why.
      child.stdin?.on('error', () => undefined).end(input);
    });
  }
}
