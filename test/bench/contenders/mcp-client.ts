import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Sandbox } from '../../support/sandbox';
import { CALL_TIMEOUT, timed } from '../contender';

/** The official client, on a Node program that serves MCP. */
export async function connectMcp(sandbox: Sandbox, args: string[], env: Record<string, string> = {}) {
  const client = new Client({ name: 'benchmark', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args,
      cwd: sandbox.folder,
      env: { ...sandbox.env, ...env },
      stderr: 'ignore',
    }),
  );
  return {
    call: (name: string, input: Record<string, unknown>) =>
      timed(async () => {
        const { content } = await client.callTool({ name, arguments: input }, { timeout: CALL_TIMEOUT });
        return (content as { text: string }[]).map(({ text }) => text).join('\n');
      }),
    close: () => client.close(),
  };
}
