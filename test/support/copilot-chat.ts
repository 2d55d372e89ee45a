// Real Copilot agent mode in a real VS Code, offline: the scripted model is its Custom Endpoint, which needs no account.
import { startEditor, type Editor, type EditorOptions } from './editor';
import { startScriptedModel, type ChatRequest, type Step } from './scripted-model';

const selector = { vendor: 'customendpoint', id: 'scripted' };

export type CopilotChat = Awaited<ReturnType<typeof startCopilotChat>>;

export async function startCopilotChat(options: EditorOptions = {}) {
  const model = await startScriptedModel();
  const scripted = {
    id: selector.id,
    name: 'Scripted',
    url: `${model.url}/chat/completions`,
    toolCalling: true,
    vision: false,
    maxInputTokens: 200_000,
    maxOutputTokens: 8000,
  };
  const endpoint = { name: 'Local', vendor: selector.vendor, apiType: 'chat-completions', models: [scripted] };
  const editor = await startEditor({ ...options, profileFiles: { 'chatLanguageModels.json': [endpoint] } });

  async function close() {
    await editor.close();
    await model.close();
  }
  await enableChat(editor).catch(async (error) => {
    await close();
    throw error;
  });

  return {
    editor,
    /** Sends a prompt in a new conversation, and gives the requests that the model received until its turn ended. */
    async turn(script: Step[], query = 'Make the change.', whenAsked?: () => Promise<void>): Promise<ChatRequest[]> {
      const requests = model.play(script);
      const outcome = await editor.run(
        async (vscode, query, modelSelector) => {
          await vscode.commands.executeCommand('workbench.action.chat.newChat');
          const prompt = { query, mode: 'agent', modelSelector, blockOnResponse: true };
          return vscode.commands.executeCommand<{ type?: string }>('workbench.action.chat.open', prompt);
        },
        query,
        selector,
      );
      // The command also returns when a tool asks first, as the terminal does. A script may hold one such call.
      if (outcome?.type === 'confirmation') {
        const chat = editor.page.locator('.interactive-session');
        await whenAsked?.();
        await chat
          .getByRole('button', { name: /^Allow/ })
          .first()
          .click();
        await chat.locator('.chat-response-loading').waitFor({ state: 'detached', timeout: 120_000 });
      }
      return requests;
    },
    close,
  };
}

/** The driver gives each call a deadline. */
function enableChat(editor: Editor) {
  return editor.run(async (vscode, selector) => {
    // Opening the list of models is what enables Copilot Chat in a fresh profile.
    const manage = 'workbench.action.chat.manage';
    // The workbench adds that command late, and has no event for it.
    while (!(await vscode.commands.getCommands()).includes(manage));
    await vscode.commands.executeCommand(manage);
    for (;;) {
      const changed = new Promise((resolve) => vscode.lm.onDidChangeChatModels(resolve));
      if ((await vscode.lm.selectChatModels(selector)).length > 0) break;
      await changed;
    }
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  }, selector);
}
