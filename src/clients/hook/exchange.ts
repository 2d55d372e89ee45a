// Just enough JSON-RPC for one question at a time. Loading vscode-jsonrpc, which the protocol's constants do too,
// would double what a hook adds to a bare Node start, twice for every tool call.
import type { Socket } from 'node:net';
import type { Hello } from '../../engine/protocol';

const HEADER_END = '\r\n\r\n';

interface Message {
  id?: number;
  method?: string;
  params?: object;
  result?: unknown;
}

async function* messagesOn(socket: Socket): AsyncGenerator<Message, never> {
  let unread = Buffer.alloc(0);
  for await (const chunk of socket as AsyncIterable<Buffer>) {
    unread = Buffer.concat([unread, chunk]);
    for (let headerEnd; (headerEnd = unread.indexOf(HEADER_END)) >= 0;) {
      const start = headerEnd + HEADER_END.length;
      const end = start + Number(/Content-Length: (\d+)/.exec(unread.toString('ascii', 0, headerEnd))?.[1] ?? 0);
      if (unread.length < end) break;
      yield JSON.parse(unread.toString('utf8', start, end)) as Message;
      unread = unread.subarray(end);
    }
  }
  throw new Error('The engine went away.');
}

export class Exchange {
  private readonly messages: AsyncGenerator<Message, never>;
  private lastId = 0;

  constructor(
    private readonly socket: Socket,
    hello: Hello,
  ) {
    this.messages = messagesOn(socket);
    this.send({ method: 'sextant/hello', params: hello });
  }

  /** The result, or undefined if the engine answers with an error. */
  async ask(method: string, params?: object): Promise<unknown> {
    const id = ++this.lastId;
    this.send({ id, method, params });
    for (;;) {
      const { value: message } = await this.messages.next();
      if (message.id === id && message.method === undefined) return message.result;
    }
  }

  private send(message: Message): void {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    this.socket.write(`Content-Length: ${Buffer.byteLength(body)}${HEADER_END}${body}`);
  }
}
