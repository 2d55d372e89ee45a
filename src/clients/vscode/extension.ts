// All that activation loads. The rest is in a second bundle, window.js, which loads once activation has returned.
import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import { contributes } from '../../../package.json';
import type { SextantApi } from '../../../api/sextant';
import type * as windowBundle from './window';

export function activate(context: vscode.ExtensionContext): SextantApi {
  const started = setImmediate().then(() => {
    const loadingSince = performance.now();
    const { startWindow } = createRequire(__filename)('./window.js') as typeof windowBundle;
    return startWindow(context, loadingSince);
  });

  // VS Code looks for a command or a tool as soon as activation returns, so each is registered here.
  for (const { command } of contributes.commands) {
    context.subscriptions.push(
      vscode.commands.registerCommand(command, async (...args: never[]) => (await started).command(command)(...args)),
    );
  }
  for (const { name } of contributes.languageModelTools) {
    context.subscriptions.push(
      vscode.lm.registerTool<object>(name, {
        prepareInvocation: async (options, token) => (await started).tool(name).prepareInvocation?.(options, token),
        invoke: async (options, token) => (await started).tool(name).invoke(options, token),
      }),
    );
  }
  return {
    addServer: async (name, entry) => (await started).api.addServer(name, entry),
    removeServer: async (name) => (await started).api.removeServer(name),
    query: async (input, options) => (await started).api.query(input, options),
  };
}
