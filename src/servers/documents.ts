import { RecentMap } from '../platform/collections';
import { shortHash } from '../platform/hash';
import type { Source, Texts } from '../workspace/texts';
import { uriOf } from '../workspace/uris';

const MAX_PINNED = 500;
const DEFAULT_MAX_OPEN = 100;

interface OpenDocument {
  source: Source;
  version: number;
  /** Stays open, since the server would otherwise stop seeing it or its project. */
  pinned: boolean;
  /** It has had a `didChange` since it was opened. */
  hasChanged: boolean;
}

/** The documents that are open in one server, and the text that it has for each. */
export class Documents {
  /** Text shown in place of the real one, under an exclusive lease. */
  overlay: ReadonlyMap<string, Source> = new Map();
  /** Least recently used first. */
  private readonly documents = new Map<string, OpenDocument>();
  /** Shared by all documents, so that one that is opened again never repeats a version. */
  private lastVersion = 0;
  private readonly sent = new RecentMap<string, { text: string; at: number; otherAt: number | undefined }>(1000);

  constructor(
    private readonly texts: Texts,
    private readonly languageOf: (file: string) => string,
    private readonly notify: (method: string, params: object) => void,
    readonly maxOpen: number = DEFAULT_MAX_OPEN,
  ) {}

  files(): string[] {
    return [...this.documents.keys()];
  }

  has(file: string): boolean {
    return this.documents.has(file);
  }

  versionOf(file: string): number | undefined {
    return this.documents.get(file)?.version;
  }

  /** Milliseconds since the server was last sent a text for the file other than its latest. */
  sinceOtherText(file: string): number {
    return performance.now() - (this.sent.get(file)?.otherAt ?? -Infinity);
  }

  /** The text that the server should have. */
  sourceOf(file: string): Source | undefined {
    return this.overlay.get(file) ?? this.texts.source(file);
  }

  /** Opens the file, or brings it up to date. False if it has no text. */
  open(file: string): boolean {
    const source = this.sourceOf(file);
    if (source) this.show(file, source);
    else this.close(file);
    return source !== undefined;
  }

  /** Opens the file for good. False if too many are. */
  pin(file: string): boolean {
    const document = (this.isPinned(file) || this.canPin()) && this.open(file) && this.documents.get(file);
    if (document) document.pinned = true;
    return Boolean(document);
  }

  canPin(): boolean {
    return [...this.documents.values()].filter((document) => document.pinned).length < MAX_PINNED;
  }

  isPinned(file: string): boolean {
    return this.documents.get(file)?.pinned ?? false;
  }

  /** Sends this very text. The next `open` or `update` puts the file's own text back. */
  show(file: string, source: Source): void {
    const document = this.documents.get(file);
    if (document) {
      this.documents.delete(file);
      this.documents.set(file, document);
      this.change(file, document, source);
    } else {
      const version = ++this.lastVersion;
      this.documents.set(file, { source, version, pinned: false, hasChanged: false });
      this.noteSent(file, source);
      this.notify('textDocument/didOpen', {
        textDocument: { uri: uriOf(file), languageId: this.languageOf(file), version, text: source.getText() },
      });
      this.closeSurplus();
    }
  }

  /** Sends an open file's text as a change, unless it has had one. */
  insist(file: string): void {
    const document = this.documents.get(file);
    if (document && !document.hasChanged) this.sendChange(file, document);
  }

  close(file: string): void {
    if (this.documents.delete(file)) this.notify('textDocument/didClose', { textDocument: { uri: uriOf(file) } });
  }

  /** Brings every open document up to date, and returns those that were not. */
  update(): string[] {
    return [...this.documents].flatMap(([file, document]) => {
      const source = this.sourceOf(file);
      if (!source) this.close(file);
      return !source || this.change(file, document, source) ? [file] : [];
    });
  }

  private change(file: string, document: OpenDocument, source: Source): boolean {
    const isSame = document.source.getText() === source.getText();
    document.source = source;
    if (!isSame) this.sendChange(file, document);
    return !isSame;
  }

  private sendChange(file: string, document: OpenDocument): void {
    const { source } = document;
    document.version = ++this.lastVersion;
    document.hasChanged = true;
    this.noteSent(file, source);
    this.notify('textDocument/didChange', {
      textDocument: { uri: uriOf(file), version: document.version },
      contentChanges: [{ text: source.getText() }],
    });
  }

  private noteSent(file: string, source: Source): void {
    const last = this.sent.get(file);
    const text = shortHash(source.getText());
    this.sent.set(file, { text, at: performance.now(), otherAt: last?.text === text ? last.otherAt : last?.at });
  }

  private closeSurplus(): void {
    if (this.documents.size <= this.maxOpen) return;
    const closable = [...this.documents]
      .filter(([file, { pinned }]) => !pinned && !this.texts.isUnsaved(file) && !this.overlay.has(file))
      .map(([file]) => file);
    for (const file of closable.slice(0, -this.maxOpen)) this.close(file);
  }
}
