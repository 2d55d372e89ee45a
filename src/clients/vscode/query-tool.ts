import * as vscode from 'vscode';
import type { Feature } from './feature';

/** The `lsp` tool. A failure is returned as text: a thrown error would reach the model with advice to retry. */
export const queryTool: Feature = ({ engine }) => ({
  tools: {
    lsp: {
      prepareInvocation: ({ input }) => ({ invocationMessage: new vscode.MarkdownString().appendText(titleOf(input)) }),
      async invoke({ input }, token) {
        const { text } = await engine.query({ input }, token);
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
      },
    },
  },
});

/** What the chat shows for a call. Nothing has validated the input yet. */
export function titleOf(input: { operation?: unknown; symbol?: unknown; query?: unknown; filePath?: unknown }): string {
  const subject = input.symbol || input.query || input.filePath;
  return ['Sextant:', input.operation, subject].filter((part) => typeof part === 'string').join(' ');
}
