// The task that every host is given: `f` comes to take a string, which breaks a caller that nobody opened.
import { expect } from 'vitest';
import { newsIn, type ChatRequest } from '../support/scripted-model';

export const FILES = {
  'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"], "strict": true, "noEmit": true } }\n',
  'a.ts': 'export function f(n: number) {\n  return n;\n}\nexport const old: boolean = 0;\n',
  'b.ts': "import { f } from './a';\nf(1);\nexport const older: string = 0;\n",
};
export const CHANGE = { from: 'n: number', to: 'n: string' };
export const SHELL_CHANGE = `sed -i.bak 's/${CHANGE.from}/${CHANGE.to}/' a.ts && rm a.ts.bak`;
export const FINISH = { say: 'Changed the signature.' };
export const BROKEN_CALLER =
  "b.ts\n  2:3 error Argument of type 'number' is not assignable to parameter of type 'string'. (ts 2345)";
/** The code of the two errors that were there before. */
const OLD_ERROR = 'ts 2322';
export const HANDED_BACK = 'Sextant: your edits left 1 new error open in 1 file.';

const timesIn = (text: string, part: string) => text.split(part).length - 1;

/**
 * The model was told of the broken caller once while it worked, and once more when it tried to finish, which it then
 * could. `finishedAt` is the request that it answered with no tool call.
 */
export function expectToldOnceAndHandedBackOnce(requests: ChatRequest[], finishedAt: number) {
  const news = requests.map(newsIn);
  const whileWorking = news.slice(0, finishedAt + 1).join('\n');
  expect(timesIn(whileWorking, BROKEN_CALLER), whileWorking).toBe(1);
  expect(whileWorking).toContain('was applied');
  expect(whileWorking).not.toContain(HANDED_BACK);

  expect(news.slice(finishedAt + 1)).toEqual([expect.stringContaining(HANDED_BACK)]);
  // VS Code writes one reason into its prompt twice, so requests are counted here, not words.
  expect(news.at(-1)).toContain(BROKEN_CALLER);
  expect(news.join('\n')).not.toContain(OLD_ERROR);
}
