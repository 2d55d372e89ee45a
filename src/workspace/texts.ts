import { readFileSync } from 'node:fs';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { RecentMap } from '../platform/collections';
import { messageOf } from '../platform/report';
import { isUnwritten, stampFrom, statOf, type Stamp } from '../platform/stamp';
import { uriOf } from './uris';

export const MAX_SOURCE_BYTES = 16 * 1024 * 1024;
const CACHED_CHARACTERS = 16 * 1024 * 1024;

/** A file's text at one moment. It never changes, and stays the same object while the text does. */
export type Source = TextDocument;

export type Reading =
  | { kind: 'text'; source: Source }
  | { kind: 'missing' }
  /** `reason` completes a sentence that starts with the file's name. */
  | { kind: 'unreadable'; reason: string };

interface UnsavedBuffer {
  owner: object;
  source: Source;
  /** The disk's text when the buffer became dirty. */
  base: string | undefined;
}

export function sourceFrom(file: string, text: string): Source {
  return TextDocument.create(uriOf(file), '', 0, text);
}

/** Drops a BOM, as editors do, so that positions on the first line agree with theirs. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** The text of files as it is now: the unsaved buffer where there is one, else the disk. */
export class Texts {
  private readonly buffers = new Map<string, UnsavedBuffer>();
  private readonly disk = new RecentMap<string, { stamp: Stamp; source: Source }>(
    CACHED_CHARACTERS,
    ({ stamp }) => stamp.size + 1024,
  );

  constructor(private readonly onBufferChange: (file: string) => void) {}

  read(file: string): Reading {
    const buffer = this.buffers.get(file);
    return buffer ? { kind: 'text', source: buffer.source } : this.readDisk(file);
  }

  source(file: string): Source | undefined {
    const reading = this.read(file);
    return reading.kind === 'text' ? reading.source : undefined;
  }

  diskText(file: string): string | undefined {
    const reading = this.readDisk(file);
    return reading.kind === 'text' ? reading.source.getText() : undefined;
  }

  isUnsaved(file: string): boolean {
    return this.buffers.has(file);
  }

  unsavedFiles(): string[] {
    return [...this.buffers.keys()];
  }

  /** Files that were written on disk under an unsaved buffer, so that there are two candidates for their text. */
  conflicts(): string[] {
    return [...this.buffers].flatMap(([file, { source, base }]) => {
      const text = this.diskText(file);
      return text === base || text === source.getText() ? [] : [file];
    });
  }

  setBuffer(owner: object, file: string, text: string): void {
    const earlier = this.buffers.get(file);
    if (earlier?.source.getText() === text) return;
    const onDisk = this.diskText(file);
    // A save whose notice has not arrived yet leaves the earlier buffer's text on disk.
    const base = earlier && onDisk !== earlier.source.getText() ? earlier.base : onDisk;
    this.buffers.set(file, { owner, source: sourceFrom(file, text), base });
    this.onBufferChange(file);
  }

  /** Forgets one buffer of the owner, or all of them. */
  dropBuffers(owner: object, only?: string): void {
    for (const [file, buffer] of this.buffers) {
      if (buffer.owner !== owner || (only !== undefined && file !== only)) continue;
      this.buffers.delete(file);
      this.onBufferChange(file);
    }
  }

  private readDisk(file: string): Reading {
    const stats = statOf(file);
    if (!stats) return { kind: 'missing' };
    const cached = this.disk.get(file);
    if (cached && isUnwritten(cached.stamp, stats)) return { kind: 'text', source: cached.source };
    if (!stats.isFile()) return { kind: 'unreadable', reason: stats.isDirectory() ? 'is a folder' : 'is not a file' };
    if (stats.size > MAX_SOURCE_BYTES) {
      return { kind: 'unreadable', reason: `is larger than the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MB` };
    }
    const stamp = stampFrom(stats);
    let text: string;
    try {
      text = decode(readFileSync(file));
    } catch (error) {
      return { kind: 'unreadable', reason: `cannot be read (${messageOf(error)})` };
    }
    if (text.slice(0, 512).includes('\0')) return { kind: 'unreadable', reason: 'is binary, or not saved as UTF-8' };
    const source = cached?.source.getText() === text ? cached.source : sourceFrom(file, text);
    this.disk.set(file, { stamp, source });
    return { kind: 'text', source };
  }
}
