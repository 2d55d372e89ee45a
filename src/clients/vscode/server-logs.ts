import path from 'node:path';
import * as vscode from 'vscode';
import { ActivityNotification, LogRequest } from '../../engine/protocol';
import { messageOf } from '../../platform/report';
import { coalesced } from './coalesced';
import type { Feature } from './feature';
import { chooseFolder, localFolders } from './folders';
import { type ChosenServer, type ServerArgument, serverItem } from './server-choice';

interface OpenLog {
  server: ChosenServer;
  channel: vscode.OutputChannel;
  text?: string;
}

/** An output channel for each server whose log was asked for. It follows the engine's copy. */
export const serverLogs: Feature = ({ engine, statuses, log, own }) => {
  const logs = new Map<string, OpenLog>();

  const update = coalesced(async () => {
    for (const open of logs.values()) {
      const lines = await engine.request(LogRequest, open.server).catch((error) => [messageOf(error)]);
      const text = `${lines.join('\n') || `${open.server.name} has logged nothing.`}\n`;
      if (text !== open.text) open.channel.replace((open.text = text));
    }
  });

  async function show(server: ChosenServer): Promise<void> {
    const key = JSON.stringify([server.folder, server.name]);
    let open = logs.get(key);
    if (!open) {
      const suffix = localFolders().length > 1 ? ` (${path.basename(server.folder)})` : '';
      open = { server, channel: vscode.window.createOutputChannel(`Sextant: ${server.name}${suffix}`, 'log') };
      logs.set(key, open);
      own(open.channel);
    }
    await update();
    open.channel.show(true);
  }

  async function showLog(argument: ServerArgument): Promise<void> {
    if (typeof argument === 'object') return show({ folder: argument.folder, name: argument.name });
    if (argument) {
      const folder = await chooseFolder();
      return folder ? show({ folder, name: argument }) : undefined;
    }
    const started = statuses.folders.flatMap(({ folder, servers }) =>
      servers.filter(({ processes }) => processes.length > 0).map((server) => ({ ...serverItem(server), folder })),
    );
    const itself = { label: 'Sextant', description: "the extension's own log" };
    const picked = started.length
      ? await vscode.window.showQuickPick([...started, itself], { placeHolder: 'The log to show' })
      : itself;
    if (picked === itself) log.show(true);
    const server = started.find((each) => each === picked);
    if (server) await show({ folder: server.folder, name: server.name });
  }

  own(
    statuses.onDidChange(update),
    engine.onNotification(ActivityNotification, () => void update()),
  );
  return { commands: { 'sextant.showLog': showLog } };
};
