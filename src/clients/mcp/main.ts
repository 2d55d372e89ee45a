import { Server, type CallToolResult, type Tool } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { CancellationTokenSource } from 'vscode-jsonrpc';
import * as z from 'zod';
import { BaselineRequest, EditRequest, QueryRequest } from '../../engine/protocol';
import { VERSION } from '../../platform/locations';
import { within } from '../../platform/waiting';
import { EDIT_DESCRIPTION, QUERY_DESCRIPTION } from '../../tools/descriptions';
import { editInput, queryInput } from '../../tools/schemas';
import { helloFrom } from '../connect';
import { EngineLink } from '../link';

const MAX_BASELINE_WAIT_MS = 3000;
const TOOLS = [
  {
    name: 'lsp',
    title: 'Navigate code',
    description: QUERY_DESCRIPTION,
    input: queryInput,
    request: QueryRequest,
    writes: false,
  },
  {
    name: 'lsp_edit',
    title: 'Refactor code',
    description: EDIT_DESCRIPTION,
    input: editInput,
    request: EditRequest,
    writes: true,
  },
];

/** The low-level server, since the engine validates input: a bad call gets the same text as in VS Code. */
function createServer(link: EngineLink): Server {
  const server = new Server({ name: 'sextant', version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({
    tools: TOOLS.map(({ name, title, description, input, writes }) => ({
      name,
      title,
      description,
      inputSchema: z.toJSONSchema(input, { io: 'input' }) as Tool['inputSchema'],
      annotations: { readOnlyHint: !writes, destructiveHint: writes, openWorldHint: false },
    })),
  }));
  server.setRequestHandler('tools/call', async ({ params }, context): Promise<CallToolResult> => {
    const tool = TOOLS.find(({ name }) => name === params.name);
    if (!tool)
      return { isError: true, content: [{ type: 'text', text: `Unavailable: There is no tool ${params.name}.` }] };
    const cancellation = new CancellationTokenSource();
    context.mcpReq.signal.addEventListener('abort', () => cancellation.cancel());
    const { text } = await link.ask(
      tool.request,
      { input: params.arguments },
      { token: cancellation.token, writes: tool.writes },
    );
    return { content: [{ type: 'text', text }] };
  });
  return server;
}

export function serveMcp(root: string | undefined): void {
  const link = new EngineLink(helloFrom('mcp', root));
  // Edit checks count from the connection, so the client may not get ahead of it. If it fails, the first call says why.
  const begun = link.connection().then((connection) => connection.sendRequest(BaselineRequest));
  process.stdin.once('end', () => void link.dispose());
  void within(
    MAX_BASELINE_WAIT_MS,
    begun.catch(() => undefined),
  ).then(() => serveStdio(() => createServer(link)));
}
