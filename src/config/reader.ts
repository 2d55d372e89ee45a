// Reads the files on every call, and parses only those whose text changed: timestamps would miss a quick second edit.
import { readFileSync, statSync } from 'node:fs';
import { messageOf } from '../platform/report';
import { type FileOrigin, ignoredFile, type LspFile, type Origin, parseFile } from './file';
import { Recent } from './recent';
import { MAX_BYTES } from './syntax';

export class FileReader {
  private readonly parsed = new Recent<LspFile>(256);

  /** The same object for as long as the file is unchanged. */
  read(origin: FileOrigin): LspFile | undefined {
    try {
      const stats = statSync(origin.path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      if (!stats.isFile()) return this.unreadable(origin, 'it is not a regular file');
      if (stats.size > MAX_BYTES) return this.unreadable(origin, `it is larger than ${MAX_BYTES / 1024} KB`);
      return this.parse(origin.path, origin, new TextDecoder().decode(readFileSync(origin.path)));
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
    return this.parsed.get(
      key,
      () => parseFile(origin, text),
      (file) => file.text === text,
    );
  }

  private unreadable(origin: FileOrigin, cause: string): LspFile {
    return this.parsed.get(`${origin.path}\n${cause}`, () =>
      ignoredFile(origin, '', { kind: 'unreadable', severity: 'error', cause, span: { offset: 0, length: 0 } }),
    );
  }
}
