import type { Writable } from 'node:stream';
import { AbstractMessageWriter, type Message, type MessageWriter } from 'vscode-jsonrpc';
import { framed } from './frames';

/**
 * Sends the messages of one turn of the event loop in one write. The library's writer takes two writes and a turn for
 * each, and every write wakes the process at the other end.
 */
export class BatchingWriter extends AbstractMessageWriter implements MessageWriter {
  constructor(private readonly stream: Writable) {
    super();
    stream.on('error', (error) => this.fireError(error)).on('close', () => this.fireClose());
  }

  write(message: Message): Promise<void> {
    const { stream } = this;
    return new Promise((resolve, reject) => {
      const frame = framed(message);
      stream.cork();
      process.nextTick(() => stream.uncork());
      stream.write(frame, (error) => (error ? reject(error) : resolve()));
    });
  }

  end(): void {
    this.stream.end();
  }
}
