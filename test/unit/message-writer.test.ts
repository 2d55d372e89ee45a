import { PassThrough, Writable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { StreamMessageReader } from 'vscode-jsonrpc/node';
import { BatchingWriter } from '../../src/platform/message-writer';

const note = (text: string) => ({ jsonrpc: '2.0', method: 'note', params: { text } });

test("the library's reader gets any messages whole and in order", async () => {
  const property = fc.property(fc.array(fc.string({ unit: 'grapheme' }), { minLength: 1 }), async (texts) => {
    const stream = new PassThrough();
    const { promise, resolve } = Promise.withResolvers();
    const read = [];
    new StreamMessageReader(stream).listen((message) => read.push(message) === texts.length && resolve(read));
    const writer = new BatchingWriter(stream);
    await Promise.all(texts.map((text) => writer.write(note(text))));
    expect(await promise).toEqual(texts.map(note));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('the messages of one turn share a write, and fail with it', async () => {
  const batches = [];
  const writer = new BatchingWriter(
    new Writable({ writev: (chunks, done) => (batches.push(chunks.length), done(new Error('broken'))) }),
  );
  const outcomes = await Promise.allSettled([writer.write(note('a')), writer.write(note('b'))]);
  expect(batches).toEqual([2]);
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
});
