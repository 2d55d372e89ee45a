import type { ClientCapabilities, ServerCapabilities } from 'vscode-languageserver-protocol';

const symbolKind = { valueSet: Array.from({ length: 26 }, (_, index) => (index + 1) as 1) };

export const CLIENT_CAPABILITIES: ClientCapabilities = {
  general: { positionEncodings: ['utf-16'] },
  window: { workDoneProgress: true },
  workspace: {
    applyEdit: true,
    configuration: true,
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true, resourceOperations: ['create', 'rename', 'delete'] },
    didChangeConfiguration: {},
    didChangeWatchedFiles: { dynamicRegistration: true },
    executeCommand: {},
    fileOperations: { willRename: true },
    symbol: { symbolKind },
  },
  textDocument: {
    synchronization: { didSave: true },
    definition: { linkSupport: true },
    typeDefinition: { linkSupport: true },
    implementation: { linkSupport: true },
    references: {},
    documentHighlight: {},
    hover: { contentFormat: ['markdown', 'plaintext'] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true, symbolKind },
    callHierarchy: {},
    typeHierarchy: {},
    rename: { prepareSupport: true },
    codeAction: {
      codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix', 'refactor', 'source'] } },
      isPreferredSupport: true,
      disabledSupport: true,
      dataSupport: true,
      resolveSupport: { properties: ['edit'] },
    },
    publishDiagnostics: { versionSupport: true, dataSupport: true, tagSupport: { valueSet: [1, 2] } },
    // pyright offers pulls only by dynamic registration.
    diagnostic: { dynamicRegistration: true },
  },
};

const PROVIDERS: Record<string, keyof ServerCapabilities> = {
  'textDocument/definition': 'definitionProvider',
  'textDocument/documentHighlight': 'documentHighlightProvider',
  'textDocument/typeDefinition': 'typeDefinitionProvider',
  'textDocument/implementation': 'implementationProvider',
  'textDocument/references': 'referencesProvider',
  'textDocument/hover': 'hoverProvider',
  'textDocument/documentSymbol': 'documentSymbolProvider',
  'textDocument/prepareCallHierarchy': 'callHierarchyProvider',
  'textDocument/prepareTypeHierarchy': 'typeHierarchyProvider',
  'textDocument/diagnostic': 'diagnosticProvider',
  'textDocument/codeAction': 'codeActionProvider',
  'textDocument/rename': 'renameProvider',
  'workspace/symbol': 'workspaceSymbolProvider',
};

export function offers(capabilities: ServerCapabilities, method: string): boolean {
  const provider = PROVIDERS[method];
  return provider !== undefined && Boolean(capabilities[provider]);
}
