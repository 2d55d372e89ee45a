// Just enough JSON-RPC for one question at a time. Loading vscode-jsonrpc, which the protocol's constants do too,
// would double what a hook adds to a bare Node start, twice for every tool call.
import type { Socket } from 'node:net';
import type { Hello } from '../../engine/protocol';
import { framed, Frames } from '../../platform/frames';

interface Message {
  id?: number;
  method?: string;
  params?: object;
  result?: unknown;
}

export class Exchange {
  private lastId = 0;
  private reply = Promise.withResolvers<unknown>();
  /** It goes out with the first question, so that the engine wakes once. */
  private greeting: string;

  constructor(
    private readonly socket: Socket,
    hello: Hello,
  ) {
    this.greeting = framed({ jsonrpc: '2.0', method: 'sextant/hello', params: hello });
    const frames = new Frames();
    socket.once('close', () => this.reply.reject(new Error('The engine went away.')));
    socket.on('data', (chunk: Buffer) => {
      for (const text of frames.completedBy(chunk)) {
        const { id, method, result } = JSON.parse(text) as Message;
        if (id === this.lastId && method === undefined) this.reply.resolve(result);
      }
    });
  }

  /** The result, or undefined if the engine answers with an error. */
  ask(method: string, params?: object): Promise<unknown> {
    this.reply = Promise.withResolvers();
    this.socket.write(this.greeting + framed({ jsonrpc: '2.0', id: ++this.lastId, method, params }));
    this.greeting = '';
    return this.reply.promise;
  }
}
