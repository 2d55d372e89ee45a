import type { Readable } from 'node:stream';
import { AbstractMessageReader, Disposable, type DataCallback, type Message, type MessageReader } from 'vscode-jsonrpc';
import { Frames } from './frames';

/** Hands each message on as it comes whole. Whatever is no message is an error, and ends the stream. */
export class FrameReader extends AbstractMessageReader implements MessageReader {
  constructor(
    private readonly stream: Readable,
    private readonly parse: (text: string) => Message = JSON.parse,
  ) {
    super();
  }

  listen(callback: DataCallback): Disposable {
    const { stream } = this;
    const frames = new Frames();
    const onData = (chunk: Buffer): void => {
      try {
        for (const text of frames.completedBy(chunk)) callback(this.parse(text));
      } catch (error) {
        this.fireError(error);
        stream.destroy();
      }
    };
    stream.on('error', (error) => this.fireError(error)).on('close', () => this.fireClose());
    stream.on('data', onData);
    return Disposable.create(() => stream.off('data', onData));
  }
}
