import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { QueryRequest } from '../../src/engine/protocol';
import { placesIn } from '../support/places';
import { sandboxForTest } from '../support/sandbox';
import { agentIn, T } from './agent';

test('an edit before, during or after the asking ahead for old findings gets the same verdict', async () => {
  const library = (type: string) => `export function f(n: ${type}) {}\n`;
  const users = Array.from({ length: 20 }, (_, index) => `user${index + 10}.ts`);
  const user = "import { f } from './a';\nf(1);\nexport const old: string = 1;\n";
  const files = {
    'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"] } }',
    'a.ts': library('number'),
    ...Object.fromEntries(users.map((name) => [name, user])),
  };
  const sandbox = await sandboxForTest({ files });
  // The pauses are the scenario: asking ahead begins 200 ms after an answer.
  for (const pause of [0, 205, 230, 280, 1500]) {
    const connection = await sandbox.connect();
    const ask = async (input: object) => (await connection.sendRequest(QueryRequest, { input })).text;
    expect(await ask({ operation: 'checkEdits' })).toMatch(/^No new errors/);
    await ask({ operation: 'hover', symbol: 'f' });
    await setTimeout(pause);
    sandbox.write({ 'a.ts': library('string') });
    const verdict = await ask({ operation: 'checkEdits' });
    expect(verdict).toMatch(/^20 new errors in 20 files/);
    expect(placesIn(verdict)).toEqual(users.map((name) => `${name}:2:3`));
    sandbox.write({ 'a.ts': library('number') });
    connection.dispose();
  }
});

// Too large to be checked a second time only to count what was fixed, and to be asked for ahead unless it was seen.
const large = (type: string) => `export const old: ${type} = 1;\n${'// Padding.\n'.repeat(8000)}`;

test.each(['an answer', 'a reading tool'])('old findings are asked for ahead for a file seen in %s', async (way) => {
  const sandbox = await sandboxForTest({ files: { ...T, 'a.ts': large('string') } });
  const agent = await agentIn(sandbox);
  const window = await sandbox.window();
  const ask = async (input: object) => (await window.sendRequest(QueryRequest, { input })).text;
  const verdictAfter = async (look: () => Promise<unknown>) => {
    sandbox.write({ 'a.ts': large('string') });
    await ask({ operation: 'checkEdits' });
    await agent.prompt();
    await ask({ operation: 'diagnostics', filePath: 'b.ts' });
    await look();
    // The pause is the model's thinking.
    await setTimeout(700);
    sandbox.write({ 'a.ts': large('number') });
    return ask({ operation: 'checkEdits' });
  };
  expect(await verdictAfter(async () => undefined)).toMatch(/^No new errors \(checked 1 changed file/);
  const look = way === 'an answer' ? () => ask({ operation: 'hover', symbol: 'old' }) : agent.read;
  await expect.poll(() => verdictAfter(look)).toMatch(/^No new errors, 1 fixed \(/);
});

test('a call that interrupts the asking ahead for a long file leaves its old errors old', async () => {
  const functions = Array.from(
    { length: 4000 },
    (_, n) => `export const f${n} = (a: number[]) => a.map((b) => b + ${n});`,
  );
  const text = `${functions.join('\n')}\nexport const old: string = 1;\n`;
  const sandbox = await sandboxForTest({ files: { ...T, 'long.ts': text }, options: { checkTimeout: 30_000 } });
  // The pauses are the scenario: asking ahead begins 200 ms after an answer, and takes longer than these.
  for (const pause of [250, 400]) {
    const connection = await sandbox.connect();
    const ask = async (input: object) => (await connection.sendRequest(QueryRequest, { input })).text;
    await ask({ operation: 'checkEdits' });
    for (const symbol of ['f1', 'f2']) {
      expect(await ask({ operation: 'hover', symbol, filePath: 'long.ts' })).toContain('number[]');
      await setTimeout(pause);
    }
    sandbox.write({ 'long.ts': `${text}export const added: string = 2;\n` });
    expect(placesIn(await ask({ operation: 'checkEdits' }))).toEqual(['long.ts:4002:14']);
    sandbox.write({ 'long.ts': text });
    connection.dispose();
  }
});
