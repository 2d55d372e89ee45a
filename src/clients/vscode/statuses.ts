import { homedir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { type FolderStatus, type ServerStatus, StatusChangedNotification, StatusRequest } from '../../engine/protocol';
import { messageOf } from '../../platform/report';
import { coalesced } from './coalesced';
import type { EngineClient } from './engine-client';
import { localFolders } from './folders';

export type ServerState = ServerStatus['state'] | ServerStatus['processes'][number]['state'];

/** One word for an entry: that of its process that most needs attention, else its own. */
export function stateOf(server: ServerStatus): ServerState {
  const states = ['failed', 'starting', 'indexing', 'running'] as const;
  return states.find((state) => server.processes.some((process) => process.state === state)) ?? server.state;
}

export function isAbsentBuiltin({ layer, state }: ServerStatus): boolean {
  return layer === 'builtin' && (state === 'missing' || state === 'manual only');
}

/** Each folder's servers as the engine last reported them, for the panel and the status bar. */
export class Statuses implements vscode.Disposable {
  folders: FolderStatus[] = [];
  /** Why the engine could not be asked. */
  failure: string | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly engine: EngineClient) {
    const refresh = (): void => void this.refresh();
    const watchers = [
      '**/{.mework,.github}/lsp.json',
      new vscode.RelativePattern(vscode.Uri.file(path.join(homedir(), '.mework')), 'lsp.json'),
      new vscode.RelativePattern(vscode.Uri.file(path.join(homedir(), '.copilot')), 'lsp-config.json'),
    ].map((pattern) => vscode.workspace.createFileSystemWatcher(pattern));
    this.listeners = [
      ...watchers,
      ...watchers.flatMap((each) => [each.onDidCreate(refresh), each.onDidChange(refresh), each.onDidDelete(refresh)]),
      engine.onDidConnect(refresh),
      engine.onNotification(StatusChangedNotification, refresh),
      vscode.workspace.onDidChangeWorkspaceFolders(refresh),
      vscode.workspace.onDidGrantWorkspaceTrust(refresh),
      // A server may have been installed from a terminal meanwhile.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && refresh()),
    ];
  }

  readonly refresh = coalesced(async () => {
    try {
      this.folders = await Promise.all(localFolders().map((folder) => this.engine.request(StatusRequest, { folder })));
      this.failure = undefined;
    } catch (error) {
      this.folders = [];
      this.failure = messageOf(error);
    }
    this.changed.fire();
  });

  dispose(): void {
    vscode.Disposable.from(this.changed, ...this.listeners).dispose();
  }
}
