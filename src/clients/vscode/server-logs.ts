import * as vscode from 'vscode';
import { ActivityNotification, LogRequest } from '../../engine/protocol';
import type { Feature } from './feature';
import { chooseFolder } from './folders';
import { type ChosenServer, type ServerArgument, serverItem } from './server-choice';

const SCHEME = 'sextant-log';

/** A server's log, as a read-only document that follows the engine's copy. The URI names the server and its folder. */
export const serverLogs: Feature = ({ engine, statuses, log, own }) => {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const uriOf = ({ folder, name }: ChosenServer): vscode.Uri =>
    vscode.Uri.from({ scheme: SCHEME, path: `/${name}.log`, query: folder });

  async function provideTextDocumentContent({ path, query }: vscode.Uri): Promise<string> {
    const name = path.slice(1, -'.log'.length);
    const lines = await engine.request(LogRequest, { folder: query, name });
    return `${lines.join('\n') || `${name} has not been started, or has logged nothing.`}\n`;
  }

  function update(): void {
    for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === SCHEME) changed.fire(uri);
  }

  /** Undefined if the user chose none, or Sextant's own log, which is shown here. */
  async function pickServer(): Promise<ChosenServer | undefined> {
    const started = statuses.folders.flatMap(({ folder, servers }) =>
      servers.filter(({ processes }) => processes.length > 0).map((server) => ({ ...serverItem(server), folder })),
    );
    const itself = { label: 'Sextant', description: "the extension's own log" };
    const picked =
      started.length > 0
        ? await vscode.window.showQuickPick([...started, itself], { placeHolder: 'The log to show' })
        : itself;
    if (picked === itself) log.show(true);
    return started.find((each) => each === picked);
  }

  async function named(name: string): Promise<ChosenServer | undefined> {
    const folder = await chooseFolder();
    return folder ? { folder, name } : undefined;
  }

  async function showLog(argument: ServerArgument): Promise<void> {
    const server = typeof argument === 'string' ? await named(argument) : (argument ?? (await pickServer()));
    if (!server) return;
    update();
    const document = await vscode.workspace.openTextDocument(uriOf(server));
    await vscode.window.showTextDocument(document, { selection: document.lineAt(document.lineCount - 1).range });
  }

  own(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent,
    }),
    statuses.onDidChange(update),
    engine.onNotification(ActivityNotification, update),
  );
  return { commands: { 'sextant.showLog': showLog } };
};
