// Calls that TypeScript's own call hierarchy leaves out.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { placesIn } from '../support/places';
import { Sandbox } from '../support/sandbox';
import { typescriptPackage } from '../support/toolchain';

const FILES = {
  'tsconfig.json':
    '{ "compilerOptions": { "lib": ["es2022"], "module": "esnext", "moduleResolution": "bundler", "jsx": "preserve" } }',
  'lazy.ts': 'export function load(n: number) {}\n',
  'taker.ts': `import * as all from './lazy';
export async function take() {
  const { load } = await import('./lazy');
  load(1);
}
import('./lazy').then(({ load }) => load(2));
const { load: other } = all;
other(3);
export function unrelated({ load }: { load(n: number): void }) {
  load(9);
}
`,
  'choice.ts': `export interface Task { run(n: number): void }
function noop(n: number) {}
function use(task?: Task) {}
use(Math.random() ? { run: noop } : undefined);
noop(9);
export const go = (task: Task) => task.run(1);
`,
  'view.tsx': `const memo = <T,>(f: T) => f;
export const Card = memo(() => null);
export const wrapped = memo(() => 1);
function plain() {}
export function Page(given: () => void) {
  const local = memo(() => 2);
  if (wrapped()) plain(); // Not wrapped().
  given();
  local();
  return <Card />;
}
/** As in \`Card()\`. */
export function Frame<T extends Array<number>>() {
  // Not Card().
  function inner() {
    return Card();
  }
  return \`
  // \${wrapped()}\`;
}
`,
  'overloads.ts': `function leaf() {}
const value = [leaf][0];
export function over(a: string): void;
export function over(a: number): { a: number }
export function over(a: unknown): any {
  leaf();
  value();
}
export class Box {
  put(a: string): void;
  put(a: number): void;
  put(a: unknown) {
    over(1);
  }
  static put() {}
  get size() { return 1; }
  set size(n) { leaf(); }
}
export const fill = () => new Box().put(1);
export function merged(): void;
export function merged() { leaf(); }
export namespace merged { export const size = 1; }
`,
  'forms.ts': `export function aim(n: number) { return () => n; }
const table = { aim }, rpc = { call(n: number) {} };
export function byCall() { aim.call(null, 1); rpc.call(9); }
export function byCast() { (aim as (n: number) => void)(2); }
export function byBang() { aim!(3); }
export function byChoice(a: boolean) { return (a ? aim : byBang)(4); }
export function passes() { wrap(aim)(9); if (aim) (9); }
function wrap<T>(f: T) { return f; }
export function blind(x: any) { x.hook(); /* y.other() */ }
export class Dial {
  get level() { return byCall(); }
  set level(n) { byCast(); }
}
export interface Plain { id: number }
export const plains: Plain[] = [];
export class Real implements Plain { id = 1; }
export { Real as Other };
export const Named = class Inner extends Real {};
export const Nameless = class extends Real {};
`,
  'heir.ts': "import * as all from './base';\nexport class Far extends all.Base {}\n",
  'base.ts':
    'export class Base {\n  constructor(n: number) {}\n}\nclass Heir extends Base {}\nnew Base(1);\nnew Heir(2);\n',
};

const callsIn = (answer: string) => [...answer.matchAll(/\((\d)\)/g)].map(([, call]) => call).join('');

describe.each([6, 7])('TypeScript %i', (major) => {
  let sandbox: Sandbox;
  beforeAll(async () => {
    sandbox = await Sandbox.create({ files: FILES });
    if (major === 7) sandbox.link('node_modules/typescript', await typescriptPackage(7));
  });
  afterAll(() => sandbox.dispose());

  test('callers include those that took the function out of its module by a pattern', async () => {
    const answer = await sandbox.ask('incomingCalls', { symbol: 'load', filePath: 'lazy.ts' });
    expect(answer).toMatch(/^3 calls/);
    expect(callsIn(answer)).toBe('123');
  });

  test('an object is not taken for a pattern', async () => {
    expect(callsIn(await sandbox.ask('incomingCalls', { symbol: 'Task.run' }))).toBe('1');
  });

  test('callees include such a function', async () => {
    expect(placesIn(await sandbox.ask('outgoingCalls', { symbol: 'take' }))).toEqual(['lazy.ts:1:17']);
  });

  test('callees include wrapped functions and components, and neither parameters nor locals', async () => {
    const answer = await sandbox.ask('outgoingCalls', { symbol: 'Page' });
    expect(answer).toMatch(/^4 callees/);
    expect(placesIn(answer)).toEqual(['view.tsx:1:7', 'view.tsx:2:14', 'view.tsx:3:14', 'view.tsx:4:10']);
  });

  test('callees include neither what a comment names nor what an inner function calls', async () => {
    expect(placesIn(await sandbox.ask('outgoingCalls', { symbol: 'Frame' }))).toEqual(['view.tsx:3:14']);
  });

  test.each([
    [{ symbol: 'over' }, ['1:10', '2:7']],
    [{ line: 4, character: 17 }, ['1:10', '2:7']],
    [{ line: 10, character: 3 }, ['3:17']],
    [{ line: 15, character: 10 }, []],
    [{ line: 16, character: 7 }, []],
    [{ line: 20, character: 17 }, ['1:10']],
    [{ symbol: 'fill', depth: 3 }, ['9:14', '10:3', '3:17', '1:10', '2:7']],
  ])("an overloaded function's callees are its implementation's: %j", async (target, places) => {
    const answer = await sandbox.ask('outgoingCalls', { ...target, filePath: 'overloads.ts' });
    expect(answer).toMatch(/^\d callee/);
    expect([...new Set(placesIn(answer))].sort()).toEqual(places.map((place) => `overloads.ts:${place}`).sort());
  });

  test('a call counts through call, a cast or a choice, and passing the function on does not', async () => {
    const lines = placesIn(await sandbox.ask('incomingCalls', { symbol: 'aim', filePath: 'forms.ts', line: 1 }));
    expect(lines.map((place) => place.split(':')[1]).join()).toBe('3,4,5,6');
    const callees = async (symbol: string) =>
      placesIn(await sandbox.ask('outgoingCalls', { symbol })).filter((place) => place.startsWith('forms'));
    expect(await callees('byCall')).toEqual(['forms.ts:1:17', 'forms.ts:2:32']);
    expect(await callees('byCast')).toEqual(['forms.ts:1:17']);
    expect(await callees('byChoice')).toEqual(['forms.ts:1:17', 'forms.ts:5:17']);
    expect(await callees('passes')).toEqual(['forms.ts:8:10']);
    expect(await callees('Dial.level')).toEqual(['forms.ts:3:17', 'forms.ts:4:17']);
  });

  test('a call on a value of no known type is named', async () => {
    expect(await sandbox.ask('outgoingCalls', { symbol: 'blind' })).toMatch(
      /^Incomplete: Methods .*: forms.ts:9\.\n0 /,
    );
  });

  test('a class in a variable is a subtype, and neither an empty list nor an export is an implementation', async () => {
    const linesOf = async (operation: string, symbol: string) =>
      placesIn(await sandbox.ask(operation, { symbol })).map((place) => Number(place.split(':')[1]));
    expect(await linesOf('subtypes', 'Real')).toEqual([18, 19]);
    expect((await linesOf('goToImplementation', 'Plain')).filter((line) => line < 18)).toEqual([16]);
  });

  test("a constructor's callers include those of a subclass that has none", async () => {
    const answer = await sandbox.ask('incomingCalls', { symbol: 'Base.constructor' });
    expect(answer).toMatch(/^2 calls/);
    expect(callsIn(answer)).toBe('12');
  });
});
