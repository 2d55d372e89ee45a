// Seeded edits to a real project. Every line keeps an id through them, so that which errors are old is known from
// the edits themselves, and not from a diff like the one under test.
import type { Random } from '../../support/random';
import path from 'node:path';

export interface Line {
  id: number;
  text: string;
}
/** Lines by the file's path in the project. An edit replaces the arrays that it changes. */
export type Files = Map<string, Line[]>;

export interface Language {
  extension: string;
  comment: string;
  /** The first line of a function, split before its first parameter. */
  signature: RegExp;
  newParameter: string;
  /** The first line of an exported declaration: what precedes its name, and the name. */
  exported: RegExp;
  /** The first line of a top-level block. */
  blockStart: RegExp;
  /** A line that opens a function's body, with its indentation. */
  bodyStart: RegExp;
  wrongStatement(name: string): string;
  /** A line that imports the module, with the module's name replaced. */
  reImport(line: string, from: string, to: string): string;
}

export const typescript: Language = {
  extension: '.ts',
  comment: '//',
  signature: /^(export function \w+(?:<.*>)?\(| {2}(?!if|for|while|switch)\w+\((?=.*\{$))(.*)$/,
  newParameter: 'added: symbol, ',
  exported: /^(export (?:function|const|class|interface|type) )(\w+)/,
  blockStart: /^(\/\*\*|export |function |const |class |interface )/,
  bodyStart: /^()export function .*\{$/,
  wrongStatement: (name) => `  const ${name}: number = 'text';`,
  reImport: (line, from, to) => line.replace(new RegExp(`(from '.*/)${from}'`), `$1${to}'`),
};

export const python: Language = {
  extension: '.py',
  comment: '#',
  signature: /^(def \w+\(| {4}def \w+\(self, )(.*)$/,
  newParameter: 'added: bytes, ',
  exported: /^((?:def|class) )(\w+)/,
  blockStart: /^(def |class |@|[A-Za-z_]+ = )/,
  bodyStart: /^( *)def .*:$/,
  wrongStatement: (name) => `    ${name}: int = "text"`,
  reImport: (line, from, to) => line.replace(new RegExp(`^(\\s*from [\\w.]*\\.)${from} import`), `$1${to} import`),
};

export class Editor {
  private lastId = 0;

  constructor(
    private readonly language: Language,
    private readonly random: Random,
  ) {}

  line(text: string): Line {
    return { id: ++this.lastId, text };
  }

  /** Each gives false if the file has nothing that it applies to. */
  readonly kinds: Record<string, (files: Files, file: string) => boolean> = {
    signature: (files, file) => this.rewrite(files, file, this.language.signature, `$1${this.language.newParameter}$2`),
    'removed export': (files, file) => this.rewrite(files, file, this.language.exported, '$1$2Gone'),
    'moved block': (files, file) => {
      const lines = [...files.get(file)];
      const starts = this.indexes(lines, this.language.blockStart).filter((at) => lines[at - 1]?.text === '');
      if (starts.length < 2) return false;
      const which = this.random(starts.length - 1);
      const block = lines.splice(starts[which], starts[which + 1] - starts[which]);
      files.set(file, [...lines, this.line(''), ...block]);
      return true;
    },
    're-indent': (files, file) => {
      files.set(
        file,
        files.get(file).map(({ id, text }) => ({ id, text: text.replace(/^ +/, '$&$&') })),
      );
      return true;
    },
    'renamed file': (files, file) => this.rename(files, file),
    'renamed file and imports': (files, file) => {
      const name = path.parse(file).name;
      if (!this.rename(files, file)) return false;
      for (const [other, lines] of files) {
        const mended = lines.map(({ id, text }) => ({ id, text: this.language.reImport(text, name, `${name}_moved`) }));
        if (mended.some(({ text }, at) => text !== lines[at].text)) files.set(other, mended);
      }
      return true;
    },
    'deleted file': (files, file) => files.delete(file),
    harmless: (files, file) => {
      const comments = Array.from({ length: 1 + this.random(10) }, () => this.line(`${this.language.comment} A note.`));
      files.set(file, [...comments, ...files.get(file)]);
      return true;
    },
    'error in a body': (files, file) => {
      const lines = files.get(file);
      const at = this.pick(this.indexes(lines, this.language.bodyStart));
      if (at === undefined) return false;
      const indentation = this.language.bodyStart.exec(lines[at].text)[1];
      const wrong = this.line(indentation + this.language.wrongStatement(`wrong${this.lastId}`));
      files.set(file, lines.toSpliced(at + 1, 0, wrong));
      return true;
    },
  };

  pick<T>(items: T[]): T | undefined {
    return items[this.random(items.length)];
  }

  private indexes(lines: Line[], pattern: RegExp) {
    return [...lines.keys()].filter((at) => pattern.test(lines[at].text));
  }

  private rewrite(files: Files, file: string, pattern: RegExp, replacement: string) {
    const lines = files.get(file);
    const at = this.pick(this.indexes(lines, pattern));
    if (at === undefined) return false;
    files.set(file, lines.with(at, { id: lines[at].id, text: lines[at].text.replace(pattern, replacement) }));
    return true;
  }

  private rename(files: Files, file: string) {
    const { extension } = this.language;
    if (/(index|__init__)\.\w+$/.test(file)) return false;
    files.set(`${file.slice(0, -extension.length)}_moved${extension}`, files.get(file));
    return files.delete(file);
  }
}
