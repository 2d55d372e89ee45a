// Servers with one fault each, as real processes.
import { createRequire } from 'node:module';
import type { MessageConnection } from 'vscode-jsonrpc';

export interface Fake {
  connection: MessageConnection;
  /** The open documents' text, by URI. */
  texts: Map<string, string>;
  /** Add to these before `initialize` comes. */
  capabilities: Record<string, unknown>;
  /** A range of `length` characters. */
  at(line: number, character: number, length?: number): object;
  rpc: typeof import('vscode-jsonrpc');
  require: NodeJS.Require;
}

const PRELUDE = `
const rpc = require(${JSON.stringify(createRequire(import.meta.url).resolve('vscode-jsonrpc/node'))});
const connection = rpc.createMessageConnection(process.stdin, process.stdout);
const texts = new Map();
const capabilities = { textDocumentSync: 1, definitionProvider: true, referencesProvider: true };
const at = (line, character, length = 1) => ({ start: { line, character }, end: { line, character: character + length } });
connection.onRequest('initialize', () => ({ capabilities }));
connection.onRequest('shutdown', () => null);
connection.onRequest('textDocument/definition', () => null);
connection.onNotification('exit', () => process.exit(0));
connection.onNotification('textDocument/didOpen', ({ textDocument }) => void texts.set(textDocument.uri, textDocument.text));
connection.onNotification('textDocument/didChange', (p) => void texts.set(p.textDocument.uri, p.contentChanges[0].text));
`;

/** An lsp.json entry for `.fake` files. `fault` runs in the server's process, so all it has from here is `argument`. */
export function fakeServer(
  fault: (fake: Fake, argument: string) => void,
  entry: Record<string, unknown> = {},
  argument = '',
) {
  const script = `${PRELUDE}(${fault.toString()})({ connection, texts, capabilities, at, rpc, require }, ${JSON.stringify(argument)});\nconnection.listen();`;
  // Encoded, since lsp.json would expand a template's placeholders.
  const args = ['-e', `eval(atob('${Buffer.from(script).toString('base64')}'))`];
  return { command: process.execPath, args, extensionToLanguage: { '.fake': 'fake' }, ...entry };
}
