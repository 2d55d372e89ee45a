// A TypeScript and a Python project whose right answers are known for every text that their files have had.
import { renameSync, rmSync } from 'node:fs';
import type { Sandbox } from '../support/sandbox';
import type { Random } from '../support/random';
type Rows = Map<string, number[]>;
/** No calls: the file does not exist. */
interface Version {
  padding: number;
  calls: number;
  broken: boolean;
}

const LANGUAGES = [
  {
    ending: 'ts',
    name: 'price',
    blank: '//',
    header: "import { price } from './base';",
    base: 'export function price(n: number) {}',
  },
  { ending: 'py', name: 'cost', blank: '#', header: 'from base import cost', base: 'def cost(n: int): pass' },
];
type Language = (typeof LANGUAGES)[number];
const usersOf = ({ ending }: Language) => [0, 1, 2, 3].map((index) => `user${index}.${ending}`);
const callLines = ({ padding, calls }: Version) => [...Array(calls).keys()].map((index) => padding + 2 + index);

export interface Question {
  input: Record<string, unknown>;
  /** Called when the answer has come. Each file may be seen as it was at any time since the question was made. */
  isRight(text: string): boolean;
}

function rowsOf(text: string): Rows {
  const rows: Rows = new Map();
  let lines: number[] = [];
  for (const line of text.split('\n').slice(1)) {
    if (/^\S/.test(line)) rows.set(line, (lines = []));
    else lines.push(...(/^ {2}(\d+):\d+ /.exec(line)?.slice(1).map(Number) ?? []));
  }
  return rows;
}

export class Project {
  writes = 0;
  private readonly history = new Map<string, Version[]>();

  constructor(
    private readonly sandbox: Sandbox,
    private readonly random: Random,
  ) {
    sandbox.write({ 'tsconfig.json': '{"compilerOptions": {"strict": true, "lib": ["es5"], "types": []}}' });
    for (const language of LANGUAGES) {
      sandbox.write({ [`base.${language.ending}`]: `${language.base}\n` });
      for (const file of usersOf(language)) this.write(language, file, { padding: 0, calls: 1, broken: false });
    }
  }

  /** Rewrites, deletes or creates one file. */
  change() {
    const { random } = this;
    const language = LANGUAGES[random(2)];
    this.write(language, usersOf(language)[random(4)], {
      padding: random(5),
      calls: random(6),
      broken: random(3) === 0,
    });
    this.writes++;
  }

  question(): Question {
    const language = LANGUAGES[this.random(2)];
    const { name: symbol, ending } = language;
    const [base, users] = [`base.${ending}`, usersOf(language)];
    const user = users[this.random(4)];
    const since = new Map([...this.history].map(([file, versions]) => [file, versions.length - 1]));
    const versions = (file: string) => this.history.get(file).slice(since.get(file));
    const holds = (text: string, files: string[], linesOf: (version: Version) => number[], fixed: string[] = []) => {
      const rows = rowsOf(text);
      const fits = (file: string) => versions(file).some((each) => `${linesOf(each)}` === `${rows.get(file) ?? []}`);
      const isKnown = (file: string) => files.includes(file) || fixed.includes(file);
      return files.every(fits) && fixed.every((file) => `${rows.get(file)}` === '1') && [...rows.keys()].every(isKnown);
    };
    const uses = (version: Version) => (version.calls > 0 ? [version.padding + 1, ...callLines(version)] : []);
    const errors = (version: Version) => (version.broken ? callLines(version).slice(0, 1) : []);
    const isAtBase = (text: string) => holds(text, [], uses, [base]);
    const mayBeMissing = (text: string) =>
      /no (such )?file/.test(text) && versions(user).some(({ calls }) => calls === 0);
    const references: Question = {
      input: { operation: 'findReferences', symbol, filePath: base },
      isRight: (text) => holds(text, users, uses, [base]),
    };
    const diagnostics: Question = {
      input: { operation: 'diagnostics', filePath: user },
      isRight: (text) => (text.startsWith('Unavailable') ? mayBeMissing(text) : holds(text, [user], errors)),
    };
    const questions: Question[] = [
      references,
      references,
      diagnostics,
      diagnostics,
      { ...references, input: { operation: 'findReferences', symbol } },
      {
        input: { operation: 'incomingCalls', symbol, filePath: base },
        isRight: (text) => holds(text, users, callLines),
      },
      { input: { operation: 'goToDefinition', symbol }, isRight: isAtBase },
      { input: { operation: 'workspaceSymbol', query: symbol }, isRight: isAtBase },
      { input: { operation: 'readSymbol', symbol }, isRight: (text) => text.includes(language.base) },
      { input: { operation: 'hover', filePath: base, symbol }, isRight: (text) => /\(n: (number|int)\)/.test(text) },
      { input: { operation: 'status' }, isRight: (text) => /^\d servers? running/.test(text) },
      {
        // Each client has a baseline of its own, so this checks only that what is blamed is an error.
        input: { operation: 'checkEdits' },
        isRight: (text) =>
          [...rowsOf(text)].every(
            ([file, lines]) =>
              !this.history.has(file) || versions(file).some((each) => `${errors(each)}` === `${lines}`),
          ),
      },
    ];
    return questions[this.random(questions.length)];
  }

  private write({ blank, header, name }: Language, file: string, version: Version) {
    this.history.set(file, [...(this.history.get(file) ?? []), version]);
    if (version.calls === 0) return rmSync(this.sandbox.path(file), { force: true });
    const calls = callLines(version).map((_line, index) => `${name}(${version.broken && index === 0 ? "'x'" : index})`);
    // By a rename, so that no half-written text is ever the true one.
    this.sandbox.write({ '../draft': [...Array(version.padding).fill(blank), header, ...calls, ''].join('\n') });
    renameSync(this.sandbox.path('../draft'), this.sandbox.path(file));
  }
}
