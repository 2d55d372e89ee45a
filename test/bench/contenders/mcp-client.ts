import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Sandbox } from '../../support/sandbox';
import { CALL_TIMEOUT, timed } from '../contender';

interface Start {
  env?: Record<string, string>;
  /** What it writes to stderr when it has finished starting. */
  ready?: string;
}

/** The official client, on a Node program that serves MCP. */
export async function connectMcp(sandbox: Sandbox, args: string[], { env, ready }: Start = {}) {
  const client = new Client({ name: 'benchmark', version: '1' });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    cwd: sandbox.folder,
    env: { ...sandbox.env, ...env },
    stderr: 'pipe',
  });
  const started = new Promise<void>((resolve) => {
    createInterface({ input: transport.stderr as Readable }).on('line', (line) => line.includes(ready) && resolve());
  });
  await client.connect(transport);
  if (ready) await timed(() => started);
  return {
    call: (name: string, input: Record<string, unknown>) =>
      timed(async () => {
        const { content } = await client.callTool({ name, arguments: input }, { timeout: CALL_TIMEOUT });
        return (content as { text: string }[]).map(({ text }) => text).join('\n');
      }),
    close: () => client.close(),
  };
}
