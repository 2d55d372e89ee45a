// cclsp, an MCP server in front of a language server.
import path from 'node:path';
import { npmPackages } from '../../support/cache';
import { type Contender, replyOf } from '../contender';
import { connectMcp } from './mcp-client';

/** Not `get_hover`: a reply with a character outside ASCII, as most of TypeScript's hovers have, stalls it for 30 s. */
const TOOLS = {
  findReferences: 'find_references',
  goToDefinition: 'find_definition',
  goToImplementation: 'find_implementation',
  workspaceSymbol: 'find_workspace_symbols',
  prepareCallHierarchy: 'prepare_call_hierarchy',
  incomingCalls: 'get_incoming_calls',
  outgoingCalls: 'get_outgoing_calls',
  diagnostics: 'get_diagnostics',
};

function placesIn(operation: string, file: string, text: string) {
  if (operation === 'diagnostics')
    return [...text.matchAll(/^• Error[^•]*?Location: Line (\d+)/gm)].map(([, line]) => `${file}:${line}`);
  if (operation !== 'incomingCalls') return text.match(/^\S+:\d+:\d+$/gm) ?? [];
  // Where each calling function starts: it does not say where the calls are.
  return [...text.matchAll(/ at (\S+:\d+):\d+$/gm)].map(([, place]) => place);
}

export const cclsp =
  (options: 'plainOptions' | 'tunedOptions'): Contender =>
  async (sandbox, language) => {
    const program = path.join(await npmPackages('cclsp', ['cclsp@0.7.0']), 'cclsp', 'dist', 'index.js');
    const config = path.join(sandbox.home, 'cclsp.json');
    const { extension, command, [options]: initializationOptions } = language;
    const server = { extensions: [extension.slice(1)], command, rootDir: sandbox.folder, initializationOptions };
    sandbox.write({ [config]: JSON.stringify({ servers: [server] }) });
    // It starts its server at once, and a second one if it is asked meanwhile.
    const start = { env: { CCLSP_CONFIG_PATH: config }, ready: 'LSP server preloading completed' };
    const { call, close } = await connectMcp(sandbox, [program], start);

    async function use(operation: string, file: string, input: object = {}) {
      const { milliseconds, value } = await call(TOOLS[operation], { file_path: sandbox.path(file), ...input });
      // One stall spoils the calls after it.
      if (value.includes('LSP request timeout')) throw new Error(value);
      const text = value.replaceAll(`${sandbox.folder}/`, '');
      return { ...replyOf(milliseconds, text, placesIn(operation, file, text)), flagged: text.startsWith('Error') };
    }

    return {
      // Its references and definitions take a name and the file that declares it, never a position or a name alone.
      ask: async ({ operation, name, file, line, character, byName }) =>
        byName || !TOOLS[operation]
          ? undefined
          : use(operation, file, { symbol_name: name, query: name, line, character }),
      check({ file, text }) {
        sandbox.write({ [file]: text });
        return use('diagnostics', file);
      },
      close,
    };
  };
