import { PassThrough, Writable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { StreamMessageReader } from 'vscode-jsonrpc/node';
import { Frames } from '../../src/platform/frames';
import { FrameReader } from '../../src/platform/message-reader';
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

test('frames give their texts wherever the chunks are cut', async () => {
  const type = fc.constantFrom('', 'Content-Type: application/vscode-jsonrpc; charset=utf-8\r\n');
  const frame = fc
    .tuple(fc.string({ unit: 'grapheme' }), type, fc.constantFrom(1, 300))
    .map(([text, type, times]) => ({ text: `"${text}"`.repeat(times), type }));
  const sizes = fc.oneof(fc.integer({ min: 1, max: 30 }), fc.constant(65_536));
  const property = fc.property(fc.array(frame), sizes, (sent, size) => {
    const bytes = Buffer.from(
      sent.map(({ text, type }) => `${type}Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`).join(''),
    );
    const frames = new Frames();
    const texts = [];
    for (let at = 0; at < bytes.length; at += size) texts.push(...frames.completedBy(bytes.subarray(at, at + size)));
    expect(texts).toEqual(sent.map(({ text }) => text));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('stray text ends the stream, after the messages before it', async () => {
  const stream = new PassThrough();
  const reader = new FrameReader(stream);
  const read = [];
  const error = new Promise<Error>((resolve) => reader.onError(resolve));
  reader.listen((message) => read.push(message));
  stream.write('Content-Length: 2\r\n\r\n{}hello world\n');
  expect([(await error).message, read, stream.destroyed]).toEqual(['hello world\n', [{}], true]);
});
