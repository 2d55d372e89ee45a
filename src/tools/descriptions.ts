// Free of zod, so that the command line can load it quickly. The text never changes while running: prompt caches survive.

export const QUERY_OPERATIONS = [
  'goToDefinition',
  'goToTypeDefinition',
  'goToImplementation',
  'findReferences',
  'hover',
  'documentSymbol',
  'workspaceSymbol',
  'prepareCallHierarchy',
  'incomingCalls',
  'outgoingCalls',
  'supertypes',
  'subtypes',
  'readSymbol',
  'diagnostics',
  'checkEdits',
  'codeActions',
  'status',
] as const;

export const EDIT_OPERATIONS = ['rename', 'moveFile', 'applyCodeAction'] as const;

export const QUERY_DESCRIPTION = `Semantic code navigation and compiler errors from language servers (LSP), in any language. Use it instead of grep or reading files to find where a function, class, method, type or variable is defined, used or called. Give just \`symbol\` (such as "Cart.total"); add \`filePath\` and \`line\` to narrow it down. Rows show line:character and the source text, so no second call is needed.
Operations: goToDefinition, goToTypeDefinition, goToImplementation; findReferences (all usages); incomingCalls (callers, with their arguments) and outgoingCalls, to a \`depth\`; supertypes, subtypes; hover (type, signature, docs); readSymbol (a declaration's whole source); documentSymbol (a file's outline); workspaceSymbol (search names by \`query\`); diagnostics (errors and warnings in a file, a folder or everything); checkEdits (the errors that this task's edits introduced, anywhere); codeActions (quick fixes at a place); status.
An answer is complete and current unless its first line starts with "Incomplete:", "Ambiguous:" or "Unavailable:".`;

export const EDIT_DESCRIPTION = `Safe refactoring through language servers (LSP). rename: rename a symbol and all its references (\`symbol\`, \`newName\`). moveFile: move or rename a file and update imports (\`filePath\`, \`newPath\`). applyCodeAction: apply a quick fix, such as adding an import (a target, and a \`title\` from the lsp tool's codeActions). All files change or none. \`preview\` returns the diff and changes nothing. The answer ends with the errors that the edit introduced.`;
