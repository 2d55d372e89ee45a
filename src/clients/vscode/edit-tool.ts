import * as vscode from 'vscode';
import { ApplyEditRequest, EditRequest } from '../../engine/protocol';
import { messageOf } from '../../platform/report';
import { applyInWindow } from './apply-edit';
import type { Feature } from './feature';
import { titleOf } from './query-tool';

/** The `lsp_edit` tool. The engine works the edit out, and calls back for this window to apply it. */
export const editTool: Feature = ({ engine }) => {
  engine.onRequest(ApplyEditRequest, ({ files }) => applyInWindow(files));
  return {
    tools: {
      lsp_edit: {
        prepareInvocation: ({ input }) => ({
          invocationMessage: asText(titleOf(input)),
          confirmationMessages: confirmationOf({ ...input }),
        }),
        async invoke({ input }, token) {
          const text = await engine.request(EditRequest, { input }, token).then(
            (answer) => answer.text,
            (error: unknown) => `Unavailable: ${messageOf(error)}. Look at the files before trying again.`,
          );
          return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
        },
      },
    },
  };
};

function asText(text: string): vscode.MarkdownString {
  // `appendText` makes spaces unbreakable, and the chat would cut the line off.
  return new vscode.MarkdownString(new vscode.MarkdownString().appendText(text).value.replaceAll('&nbsp;', ' '));
}

/** Nothing has validated the input yet, so only a plain `preview: true` goes unasked. */
function confirmationOf(input: Record<string, unknown>): vscode.LanguageModelToolConfirmationMessages | undefined {
  if (input['preview'] === true) return undefined;
  const field = (name: string): string => {
    const value = input[name];
    return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  };
  const place = ['filePath', 'line', 'character'].map(field).filter(Boolean).join(':');
  const target = field('symbol') ? field('symbol') + (place && ` (${place})`) : place;
  const [title, what] =
    input['operation'] === 'rename'
      ? [
          'Rename a symbol?',
          `Rename ${field('symbol') ? '' : 'the symbol at '}${target} to ${field('newName')}, wherever it is used.`,
        ]
      : input['operation'] === 'moveFile'
        ? ['Move a file?', `Move ${field('filePath')} to ${field('newPath')}, and update its imports.`]
        : ['Apply a code action?', `Apply "${field('title')}" at ${target}.`];
  return { title, message: asText(`${what} One undo takes it back.`) };
}
