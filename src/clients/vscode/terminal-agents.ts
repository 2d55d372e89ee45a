import * as vscode from 'vscode';
import { TrustRequest } from '../../engine/protocol';
import { Unavailable } from '../../platform/report';
import { type Agent, setUpAgent } from '../setup';
import type { Feature } from './feature';
import { chooseFolder, localFolders } from './folders';
import { showAnswer } from './messages';

/** Agents in a terminal see no extension's tools: they need the MCP server and the hooks in their own files. */
export const terminalAgents: Feature = ({ engine }) => {
  async function offerTrust(): Promise<void> {
    const folder = await chooseFolder();
    if (!folder) return;
    const detail = `${folder}\n\nIts lsp.json and its code may then run without asking, with or without a window open. This adds it to trustedWorkspaces in your user lsp.json.`;
    if (await vscode.window.showWarningMessage('Always trust this folder?', { modal: true, detail }, 'Trust')) {
      showAnswer(await engine.request(TrustRequest, { folder, remove: false }));
    }
  }

  function setUp(agent: Agent, remove = false): void {
    try {
      const { headline, details } = setUpAgent(agent, { remove });
      const mayTrust = vscode.workspace.isTrusted && localFolders().length > 0;
      const actions = {
        ...(mayTrust && { 'Always Trust This Folder…': offerTrust }),
        Remove: () => setUp(agent, true),
      };
      showAnswer({ status: 'ok', text: `${headline} ${details.join('; ')}` }, remove ? {} : actions);
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      showAnswer({ status: 'unavailable', text: error.message });
    }
  }

  return { commands: { 'sextant.setUpCopilot': () => setUp('copilot'), 'sextant.setUpClaude': () => setUp('claude') } };
};
