// The server alone, asked in the fastest way that gives complete answers. It is always told the position and the files.
import type { CallHierarchyIncomingCall, Location } from 'vscode-languageserver-protocol';
import { type Contender, type Question, replyOf, timed } from '../contender';
import { type DirectClient, pullErrors, startServer } from './direct-client';

/** typescript-language-server checks every open file after each change. */
const MAX_OPEN = 8;
const METHODS = {
  goToDefinition: ['textDocument/definition'],
  goToTypeDefinition: ['textDocument/typeDefinition'],
  goToImplementation: ['textDocument/implementation'],
  findReferences: ['textDocument/references'],
  hover: ['textDocument/hover'],
  documentSymbol: ['textDocument/documentSymbol'],
  readSymbol: ['textDocument/documentSymbol'],
  workspaceSymbol: ['workspace/symbol'],
  prepareCallHierarchy: ['textDocument/prepareCallHierarchy'],
  incomingCalls: ['textDocument/prepareCallHierarchy', 'callHierarchy/incomingCalls'],
  outgoingCalls: ['textDocument/prepareCallHierarchy', 'callHierarchy/outgoingCalls'],
  supertypes: ['textDocument/prepareTypeHierarchy', 'typeHierarchy/supertypes'],
  subtypes: ['textDocument/prepareTypeHierarchy', 'typeHierarchy/subtypes'],
  codeActions: ['textDocument/codeAction'],
  rename: ['textDocument/rename'],
};

export const bare: Contender = async (sandbox, language) => {
  const isTypeScript = language.id === 'typescript';
  let client: DirectClient;

  /** The first question pays for the start, as it does with the others. */
  async function prepare(file: string) {
    if (!client) {
      client = await startServer(sandbox, language.command, language.id, language.tunedOptions);
      await client.show(file);
      // pyright answers from the open files alone until it has listed the others.
      if (language.id === 'python') await Promise.all([pullErrors(client, file), client.listed]);
    }
    // The others answer for closed files.
    if (!isTypeScript || client.open.has(file)) return;
    await client.show(file);
    if (client.open.size > MAX_OPEN) await client.hide([...client.open][0]);
  }

  async function errorsIn(file: string) {
    if (!isTypeScript) {
      // pyright's pull says "clean" for a closed file.
      if (language.id === 'python' && !client.open.has(file)) await client.show(file);
      return (await pullErrors(client, file)).map(({ place }) => place);
    }
    const replies = await Promise.all(
      ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync'].map((command) =>
        client.request<{ body: { category: string; start: { line: number } }[] }>('workspace/executeCommand', {
          command: 'typescript.tsserverRequest',
          arguments: [command, { file: sandbox.path(file) }],
        }),
      ),
    );
    return replies.flatMap(({ body }) =>
      body.filter(({ category }) => category === 'error').map(({ start }) => `${file}:${start.line}`),
    );
  }

  async function answer({ operation, name, file, line, character }: Question) {
    await prepare(file);
    if (operation === 'diagnostics') return errorsIn(file);
    const [method, next] = METHODS[operation];
    const position = { line: line - 1, character: character - 1 };
    const own = {
      findReferences: { context: { includeDeclaration: true } },
      codeActions: { range: { start: position, end: position }, context: { diagnostics: [] } },
      workspaceSymbol: { query: name },
      rename: { newName: `${name}Renamed` },
    }[operation];
    const result = await client.request<unknown[]>(method, {
      textDocument: { uri: client.uriOf(file) },
      position,
      ...own,
    });
    return next && result?.length ? client.request<unknown[]>(next, { item: result[0] }) : result;
  }

  function placesIn(operation: string, result: unknown[]) {
    if (operation === 'diagnostics') return result as string[];
    if (/^(findReferences|goTo)/.test(operation)) return ([result].flat() as Location[]).map(client.placeOf);
    if (operation !== 'incomingCalls') return [];
    return (result as CallHierarchyIncomingCall[]).flatMap(({ from, fromRanges }) =>
      fromRanges.map(({ end }) => `${client.fileAt(from.uri)}:${end.line + 1}`),
    );
  }

  return {
    async ask(question) {
      const { operation } = question;
      if (!METHODS[operation] && operation !== 'diagnostics') return undefined;
      if (/^su.*types$/.test(operation) && !client.capabilities.typeHierarchyProvider) return undefined;
      if (operation === 'goToImplementation' && !client.capabilities.implementationProvider) return undefined;
      // gopls answers a question that does not apply to the symbol with an error.
      const refusal = (error) => (typeof error.code === 'number' && error.code >= 0 ? [] : Promise.reject(error));
      const { milliseconds, value } = await timed(() => answer(question).catch(refusal));
      return replyOf(milliseconds, JSON.stringify(value), placesIn(operation, value ?? []));
    },
    async check({ file, text, affected }) {
      sandbox.write({ [file]: text });
      const { milliseconds, value } = await timed(async () => {
        // pyright looks again at a file's importers when it changes, but not when it is opened with other text.
        if (language.id === 'python' && !client.open.has(file)) await client.show(file);
        await (isTypeScript && !client.open.has(file) ? prepare(file) : client.show(file));
        // tsserver answers for a file outside its projects only once that is open.
        const check = (each: string) => errorsIn(each).catch(() => prepare(each).then(() => errorsIn(each)));
        return (await Promise.all(affected.map(check))).flat();
      });
      return replyOf(milliseconds, value.join('\n'), value);
    },
    close: async () => client?.close(),
  };
};
