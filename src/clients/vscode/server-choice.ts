import * as vscode from 'vscode';
import { type ServerStatus, StatusRequest } from '../../engine/protocol';
import type { EngineClient } from './engine-client';
import { chooseFolder } from './folders';
import { withoutIcons } from './plain-text';
import { stateOf } from './statuses';

/** A command's argument: a row of the panel, a server's name, or nothing when run from the palette. */
export type ServerArgument = ChosenServer | string | undefined;

export interface ChosenServer {
  folder: string;
  name: string;
}

export interface ServerQuestion {
  placeHolder: string;
  offers: (server: ServerStatus) => boolean;
  /** Shown when it offers none. */
  otherwise: string;
}

export async function chooseServer(
  engine: EngineClient,
  argument: ServerArgument,
  { placeHolder, offers, otherwise }: ServerQuestion,
): Promise<ChosenServer | undefined> {
  if (typeof argument === 'object') return { folder: argument.folder, name: argument.name };
  const folder = await chooseFolder();
  if (!folder) return undefined;
  if (argument) return { folder, name: argument };
  const servers = (await engine.request(StatusRequest, { folder })).servers.filter(offers);
  if (servers.length === 0) {
    void vscode.window.showInformationMessage(otherwise);
    return undefined;
  }
  const picked = await vscode.window.showQuickPick(servers.map(serverItem), { placeHolder, matchOnDescription: true });
  return picked && { folder, name: picked.name };
}

export function serverItem(server: ServerStatus): vscode.QuickPickItem & { name: string } {
  const description = withoutIcons(`${stateOf(server)} · ${server.extensions.join(' ')}`);
  return { name: server.name, label: withoutIcons(server.name), description };
}
