import { expect, test } from 'vitest';
import { fakeServer } from '../support/fake-server';
import { sandboxForTest } from '../support/sandbox';

test('a later page repeats no search, unless something was written', async () => {
  // Each search finds one more than the last.
  const fake = fakeServer(({ connection, capabilities }) => {
    let count = 1000;
    capabilities['referencesProvider'] = true;
    connection.onRequest('textDocument/references', ({ textDocument: { uri } }) =>
      Array.from({ length: ++count }, (_, line) => ({
        uri,
        range: { start: { line, character: 0 }, end: { line, character: 3 } },
      })),
    );
  });
  const sandbox = await sandboxForTest({ files: { 'a.fake': 'one\n'.repeat(2000) }, servers: { fake } });
  const total = async (offset?: number) => {
    const text = await sandbox.ask('findReferences', { filePath: 'a.fake', line: 1, character: 1, offset });
    return Number(/^(\d+) references/.exec(text)?.[1]);
  };
  expect([await total(), await total(500), await total(900)]).toEqual([1001, 1001, 1001]);
  expect([await total(), await total(500)]).toEqual([1002, 1002]);
  sandbox.write({ 'b.fake': 'two\n' });
  expect(await total(500)).toBe(1003);
});
