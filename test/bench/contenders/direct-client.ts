// The least that a client of a language server can be.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-jsonrpc/node';
import type { Diagnostic, Location } from 'vscode-languageserver-protocol';
import type { Sandbox } from '../../support/sandbox';

const CAPABILITIES = {
  workspace: { configuration: true },
  textDocument: {
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    callHierarchy: {},
    typeHierarchy: {},
    diagnostic: { dynamicRegistration: true },
  },
};

export type DirectClient = Awaited<ReturnType<typeof startServer>>;

export async function startServer(
  sandbox: Sandbox,
  [command, ...args]: string[],
  languageId: string,
  options: object,
  settings: object = null,
) {
  const child = spawn(command, args, {
    cwd: sandbox.folder,
    env: sandbox.env,
    stdio: ['pipe', 'pipe', 'ignore'],
    detached: true,
  });
  const connection = createMessageConnection(child.stdout, child.stdin);
  const exited = once(child, 'exit').finally(() => connection.dispose());
  connection.onRequest((method, params) =>
    method === 'workspace/configuration' ? params['items'].map(() => settings) : null,
  );
  const listed = new Promise<void>((resolve) =>
    connection.onNotification(
      'window/logMessage',
      ({ message }) => void (/^Found \d+ source/.test(message) && resolve()),
    ),
  );
  connection.listen();
  const uriOf = (file: string) => pathToFileURL(sandbox.path(file)).href;
  const fileAt = (uri: string) => decodeURIComponent(uri).replace(`${uriOf('.')}/`, '');
  const { capabilities } = await connection.sendRequest<{ capabilities: Record<string, unknown> }>('initialize', {
    processId: process.pid,
    rootUri: uriOf('.'),
    workspaceFolders: [{ uri: uriOf('.'), name: 'project' }],
    capabilities: CAPABILITIES,
    initializationOptions: options,
  });
  await connection.sendNotification('initialized', {});
  /** The oldest first. */
  const open = new Set<string>();
  let version = 0;

  return {
    capabilities,
    /** pyright has listed the project's files. */
    listed,
    open,
    uriOf,
    fileAt,
    placeOf: ({ uri, range: { start } }: Location) => `${fileAt(uri)}:${start.line + 1}:${start.character + 1}`,
    request: <T>(method: string, params: object) => connection.sendRequest<T>(method, params),
    notify: (method: string, params: object) => connection.sendNotification(method, params),
    /** Sends the file as it is on the disk. */
    show(file: string) {
      const [text, textDocument] = [sandbox.read(file), { uri: uriOf(file), version: ++version }];
      if (open.has(file))
        return connection.sendNotification('textDocument/didChange', { textDocument, contentChanges: [{ text }] });
      open.add(file);
      return connection.sendNotification('textDocument/didOpen', {
        textDocument: { ...textDocument, languageId, text },
      });
    },
    hide(file: string) {
      open.delete(file);
      return connection.sendNotification('textDocument/didClose', { textDocument: { uri: uriOf(file) } });
    },
    async close() {
      // Its own group, so that tsserver goes too.
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
      await exited;
    },
  };
}

/** `file:line` and code of each error, by the protocol's pull. */
export async function pullErrors(client: DirectClient, file: string) {
  const { items } = await client.request<{ items: Diagnostic[] }>('textDocument/diagnostic', {
    textDocument: { uri: client.uriOf(file) },
  });
  // TypeScript 7's server lowers some of the compiler's errors, such as those of `noUnusedLocals`, to warnings.
  return (items ?? [])
    .filter(({ severity, source }) => severity === 1 || (severity === 2 && source === 'ts'))
    .map(({ range, code }) => ({ place: `${file}:${range.start.line + 1}`, code }));
}
