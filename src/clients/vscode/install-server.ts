import * as vscode from 'vscode';
import { InstallProgressNotification, InstallRequest, type ServerStatus, StatusRequest } from '../../engine/protocol';
import type { Feature } from './feature';
import { localFolders } from './folders';
import { cancellable, showAnswer } from './messages';
import { type ServerArgument, serverItem } from './server-choice';
import { isAbsentBuiltin } from './statuses';

export const installServer: Feature = ({ engine, statuses }) => {
  /** Installs are the user's, not a folder's, so any folder's list will do. */
  async function pickMissing(): Promise<string | undefined> {
    const { servers } = await engine.request(StatusRequest, { folder: localFolders()[0] });
    const missing = servers.filter(isAbsentBuiltin);
    const section = (label: string, some: ServerStatus[]): (vscode.QuickPickItem & { name?: string })[] => [
      { label, kind: vscode.QuickPickItemKind.Separator },
      ...some.map(serverItem),
    ];
    const items = [
      ...section(
        'Sextant installs these',
        missing.filter((server) => server.installable),
      ),
      ...section(
        'Sextant tells you how',
        missing.filter((server) => !server.installable),
      ),
    ];
    const placeHolder = 'The server to install, by name or file extension';
    return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.name;
  }

  async function install(argument: ServerArgument): Promise<void> {
    const name = typeof argument === 'object' ? argument.name : (argument ?? (await pickMissing()));
    if (!name) return;
    const answer = await cancellable(`Installing ${name}`, (token, report) => {
      const progress = engine.onNotification(InstallProgressNotification, (step) => {
        if (step.name === name) report(step.message);
      });
      return engine.request(InstallRequest, { name }, token).finally(() => void progress.dispose());
    });
    await statuses.refresh();
    if (answer) showAnswer(answer);
  }

  return { commands: { 'sextant.installServer': install } };
};
