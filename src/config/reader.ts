// Looks at the files on every call, and parses only those whose text changed.
import { readFileSync, statSync } from 'node:fs';
import { RecentMap } from '../platform/collections';
import { messageOf } from '../platform/report';
import { isUnwritten, type Stamp, stampFrom } from '../platform/stamp';
import { type FileOrigin, ignoredFile, type LspFile, type Origin, parseFile } from './file';
import { MAX_BYTES } from './syntax';

export class FileReader {
  private readonly parsed = new RecentMap<string, LspFile>(256);
  private readonly stamps = new WeakMap<LspFile, Stamp>();

  /** The same object for as long as the file is unchanged. */
  read(origin: FileOrigin): LspFile | undefined {
    try {
      const stats = statSync(origin.path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      if (!stats.isFile()) return this.unreadable(origin, 'it is not a regular file');
      if (stats.size > MAX_BYTES) return this.unreadable(origin, `it is larger than ${MAX_BYTES / 1024} KB`);
      const known = this.parsed.get(origin.path);
      if (known && isUnwritten(this.stamps.get(known), stats)) return known;
      const stamp = stampFrom(stats);
      const file = this.parse(origin.path, origin, new TextDecoder().decode(readFileSync(origin.path)));
      this.stamps.set(file, stamp);
      return file;
    } catch (error) {
      const gone = ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
      return gone ? undefined : this.unreadable(origin, `it cannot be read (${messageOf(error)})`);
    }
  }

  /** An entry that another extension added, checked by the same rules as a written one. */
  added(name: string, entry: unknown): LspFile {
    const text = JSON.stringify({ lspServers: { [name]: entry ?? null } });
    return this.parse(`added ${name}`, { layer: 'extension', copilot: false }, text);
  }

  private parse(key: string, origin: Origin, text: string): LspFile {
    const known = this.parsed.get(key);
    return known?.text === text ? known : this.parsed.set(key, parseFile(origin, text));
  }

  private unreadable(origin: FileOrigin, cause: string): LspFile {
    const key = `${origin.path}\n${cause}`;
    const problem = { kind: 'unreadable', severity: 'error', cause, span: { offset: 0, length: 0 } } as const;
    return this.parsed.get(key) ?? this.parsed.set(key, ignoredFile(origin, '', problem));
  }
}
