import { isUtf8 } from 'node:buffer';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { canonical } from '../platform/paths';
import { Unavailable } from '../platform/report';
import type { Scope } from '../servers/scope';
import { statOf } from '../platform/stamp';
import { decode, sourceFrom } from '../workspace/texts';
import { refuseLink, isText, type Step, type TextStep } from './steps';
import { requireEditable, requireWritable, requireWritableFolder } from './guards';
import { spansOf, withSpans, type Span } from './spans';

const MAX_EDITED_FILES = 5000;

/** All that happens to one file. */
export interface FileChange {
  /** Undefined if it is created. */
  from: string | undefined;
  /** Undefined if it is deleted. */
  to: string | undefined;
  /** Without a BOM, and the unsaved text where there is one. */
  before: string;
  after: string;
  /** Turn `before` into `after`. */
  spans: Span[];
  /** What was on disk when the edit was drafted. */
  bytes: Buffer;
  isUnsaved: boolean;
}

/** An edit carried out in memory, step by step. A step that could not or may not be done on disk is refused here. */
export class Draft {
  /** Folders whose files have all moved away. */
  readonly vacated: string[] = [];
  private readonly touched: FileChange[] = [];
  /** What stands at each path now; undefined where something has gone. */
  private readonly at = new Map<string, FileChange | undefined>();

  constructor(private readonly scope: Scope) {}

  /** Text steps that follow one another all refer to the text before them, as in VS Code. */
  apply(steps: Step[]): this {
    let run: TextStep[] = [];
    const flush = (): void => {
      for (const [file, edits] of Map.groupBy(run, (step) => step.file)) this.edit(file, edits);
      run = [];
    };
    for (const step of steps) {
      if (isText(step)) {
        run.push(step);
        continue;
      }
      flush();
      if (step.kind === 'move') this.move(step.file, step.to);
      else if (step.kind === 'create' && !(step.ignoreIfExists && this.exists(step.file))) this.create(step.file);
      else if (step.kind === 'delete' && (this.exists(step.file) || !step.ignoreIfMissing)) this.delete(step.file);
    }
    flush();
    return this;
  }

  /** By path. Files that end as they began are left out. */
  changes(): FileChange[] {
    return this.touched
      .filter(({ from, to, before, after }) => from !== to || (to !== undefined && before !== after))
      .sort((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1));
  }

  /** The new text of each path that the edit touches; undefined where no file is left. */
  texts(): Map<string, string | undefined> {
    return new Map([...this.at].map(([file, change]) => [file, change?.after]));
  }

  private edit(file: string, edits: TextStep[]): void {
    const change = this.load(file);
    const spans = spansOf(sourceFrom(file, change.after), edits, this.scope.display(file));
    if (spans.length === 0) return;
    if (change.from !== undefined) requireWritable(this.scope, change.from);
    change.after = withSpans(change.after, spans);
    change.spans = change.spans.length === 0 ? spans : [{ start: 0, end: change.before.length, text: change.after }];
  }

  private create(file: string): void {
    this.requireFree(file);
    this.add(file, { from: undefined, before: '', bytes: Buffer.alloc(0), isUnsaved: false });
  }

  private move(file: string, to: string): void {
    // Where letter case is ignored, a new spelling of the file's own name seems to be taken.
    if (file === to || canonical(to) !== file) this.requireFree(to);
    else requireEditable(this.scope, to);
    if (!this.at.has(file) && statOf(file)?.isDirectory()) return this.moveFolder(file, to);
    this.at.set(to, Object.assign(this.take(file), { to }));
  }

  private moveFolder(folder: string, to: string): void {
    requireEditable(this.scope, folder);
    const drafted = [...this.at.keys()].filter((file) => path.dirname(file) === folder);
    for (const file of new Set([...readdirSync(folder).map((name) => path.join(folder, name)), ...drafted])) {
      refuseLink(file);
      if (this.exists(file)) this.move(file, path.join(to, path.basename(file)));
    }
    this.vacated.push(folder);
  }

  private delete(file: string): void {
    const change = this.take(file);
    if (change.isUnsaved)
      throw new Unavailable(`${this.scope.display(file)} has unsaved changes, and would be deleted.`);
    change.to = undefined;
  }

  private take(file: string): FileChange {
    const change = this.load(file);
    if (change.from !== undefined) requireWritable(this.scope, change.from);
    requireWritableFolder(this.scope, file);
    this.at.set(file, undefined);
    return change;
  }

  private exists(file: string): boolean {
    if (this.at.has(file)) return this.at.get(file) !== undefined;
    return statOf(file, lstatSync) !== undefined || this.scope.workspace.texts.isUnsaved(file);
  }

  private requireFree(file: string): void {
    requireEditable(this.scope, file);
    if (this.exists(file)) throw new Unavailable(`${this.scope.display(file)} exists already.`);
    requireWritableFolder(this.scope, file);
  }

  private load(file: string): FileChange {
    const known = this.at.get(file);
    if (known) return known;
    requireEditable(this.scope, file);
    const name = this.scope.display(file);
    const { texts } = this.scope.workspace;
    const reading = texts.read(file);
    if (this.at.has(file) || reading.kind === 'missing' || !statOf(file))
      throw new Unavailable(`There is no file ${name}.`);
    if (reading.kind === 'unreadable') throw new Unavailable(`${name} ${reading.reason}.`);
    const bytes = readFileSync(file);
    if (!isUtf8(bytes)) throw new Unavailable(`${name} is not valid UTF-8, and writing it would damage it.`);
    const isUnsaved = texts.isUnsaved(file);
    return this.add(file, {
      from: file,
      before: isUnsaved ? reading.source.getText() : decode(bytes),
      bytes,
      isUnsaved,
    });
  }

  private add(file: string, origin: Pick<FileChange, 'from' | 'before' | 'bytes' | 'isUnsaved'>): FileChange {
    const change = { ...origin, to: file, after: origin.before, spans: [] };
    if (this.touched.push(change) > MAX_EDITED_FILES)
      throw new Unavailable(`The edit touches more than the limit of ${MAX_EDITED_FILES} files.`);
    this.at.set(file, change);
    return change;
  }
}

/** Where the file is, or for a new one where it will be. */
export function pathOf({ from, to }: Pick<FileChange, 'from' | 'to'>): string {
  return from ?? to ?? '';
}
