// The API that the Sextant extension gives to other extensions. This file stands alone: copy it into your project.

export interface SextantApi {
  /**
   * Declares a language server in this window, or replaces the one added under this name. It ranks below the user's
   * lsp.json files and above the built-in servers, starts when first needed, and only in a trusted folder.
   * Rejects, changing nothing, if the entry is faulty.
   */
  addServer(name: string, entry: ServerEntry): Promise<void>;
  /** Takes back what `addServer` added, and stops its server. Any other name is ignored. */
  removeServer(name: string): Promise<void>;
  /** Asks what an agent can ask of the `lsp` tool. It never rejects: see the answer's `status`. */
  query(input: QueryInput, options?: QueryOptions): Promise<Answer>;
}

/** An entry as in lsp.json. */
export interface ServerEntry {
  command: string;
  /** Such as `{ '.zig': 'zig' }`. */
  extensionToLanguage: Record<string, string>;
  args?: string[];
  env?: Record<string, string>;
  initializationOptions?: unknown;
  settings?: Record<string, unknown>;
  workspaceFolder?: string;
  rootMarkers?: string[];
  startupTimeout?: number;
  shutdownTimeout?: number;
  requestTimeout?: number;
  restartOnCrash?: boolean;
  maxRestarts?: number;
  diagnostics?: boolean;
  diagnosticsOnly?: boolean;
  enabled?: boolean;
  description?: string;
  transport?: 'stdio';
}

export interface QueryInput {
  operation:
    | 'goToDefinition'
    | 'goToTypeDefinition'
    | 'goToImplementation'
    | 'findReferences'
    | 'hover'
    | 'documentSymbol'
    | 'workspaceSymbol'
    | 'prepareCallHierarchy'
    | 'incomingCalls'
    | 'outgoingCalls'
    | 'supertypes'
    | 'subtypes'
    | 'readSymbol'
    | 'diagnostics'
    | 'checkEdits'
    | 'codeActions'
    | 'status';
  /** A name, plain or qualified (`Cart.total`). */
  symbol?: string;
  /** Absolute, or relative to the folder. */
  filePath?: string;
  /** 1-based. */
  line?: number;
  /** 1-based, in UTF-16 units. */
  character?: number;
  /** For `workspaceSymbol`. */
  query?: string;
  /** For calls and types: 1 to 5. */
  depth?: number;
  /** Where a cut `text` goes on. */
  offset?: number;
}

export interface QueryOptions {
  /** The path of one folder of a multi-root workspace. */
  folder?: string;
  /** A `vscode.CancellationToken`. */
  token?: {
    isCancellationRequested: boolean;
    onCancellationRequested(listener: (event: unknown) => unknown): { dispose(): unknown };
  };
}

export interface Answer {
  /** Only `ok` promises that the answer is complete and current. Otherwise the first line of `text` says why not. */
  status: 'ok' | 'incomplete' | 'ambiguous' | 'unavailable';
  /** What an agent would be given: at most 8,000 characters. */
  text: string;
  /** Every place in the answer, however long it is. */
  rows: Row[];
}

export interface Row {
  /** An absolute path, or a URI where the server named no file. */
  file: string;
  /** 1-based. */
  line: number;
  /** 1-based, in UTF-16 units. */
  character: number;
  text: string;
  /** The level in a tree of calls, types or symbols; 0 when absent. */
  depth?: number;
  /** Further lines, such as a fix. */
  details?: string[];
}
