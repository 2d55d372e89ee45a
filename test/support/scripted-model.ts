// An OpenAI-style chat endpoint on loopback that follows a script, and records what a real model would have seen.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ChatMessage {
  role: string;
  content: string | { text?: string }[] | null;
  tool_call_id?: string;
}
export interface ChatRequest {
  messages: ChatMessage[];
  tools?: { function: { name: string; description: string; parameters: unknown } }[];
}
/** A tool call, or text, which ends the turn. */
export type Reply = { tool: string; input: unknown } | { say: string };
export type Step = Reply | ((request: ChatRequest) => Reply | Promise<Reply>);

export function textOf(message: ChatMessage): string {
  const { content } = message;
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');
}

/** What the host told the model in this request: its own words and the system prompt aside. */
export function toldIn(request: ChatRequest): string {
  return request.messages
    .filter(({ role }) => role === 'user' || role === 'tool')
    .map(textOf)
    .join('\n');
}

/** What the host added since the model last spoke. */
export function newsIn(request: ChatRequest): string {
  const spokeAt = request.messages.findLastIndex(({ role }) => role === 'assistant');
  return toldIn({ messages: request.messages.slice(spokeAt + 1) });
}

export async function startScriptedModel() {
  let steps: Step[] = [];
  let requests: ChatRequest[] = [];
  let calls = 0;

  async function replyTo(request: ChatRequest): Promise<Reply> {
    // Hosts also ask for titles and summaries, with no tools on offer.
    if (!request.tools?.length) return { say: 'A scripted conversation' };
    const step = steps[requests.push(request) - 1] ?? { say: 'Done.' };
    return typeof step === 'function' ? step(request) : step;
  }

  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(404).end();
    const reply = await replyTo((await json(request)) as ChatRequest);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(eventStream(reply, `call_${++calls}`));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    /** The base URL, ending in `/v1`. */
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    /** Starts a script: one step answers one request, and "Done." any beyond. Gives the list that requests are added to. */
    play(script: Step[]): ChatRequest[] {
      steps = script;
      requests = [];
      return requests;
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

function eventStream(reply: Reply, id: string): string {
  const delta =
    'say' in reply
      ? { content: reply.say }
      : {
          tool_calls: [
            { index: 0, id, type: 'function', function: { name: reply.tool, arguments: JSON.stringify(reply.input) } },
          ],
        };
  const chunk = (choice: object, rest?: object) =>
    JSON.stringify({
      id,
      object: 'chat.completion.chunk',
      created: 0,
      model: 'scripted',
      choices: [{ index: 0, ...choice }],
      ...rest,
    });
  return [
    chunk({ delta: { role: 'assistant', ...delta }, finish_reason: null }),
    chunk(
      { delta: {}, finish_reason: 'say' in reply ? 'stop' : 'tool_calls' },
      { usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 } },
    ),
    '[DONE]',
  ]
    .map((data) => `data: ${data}\n\n`)
    .join('');
}
