import * as vscode from 'vscode';
import type { Diagnostic } from 'vscode-languageserver-protocol';
import { AgentStateChangedNotification, ProblemsRequest } from '../../engine/protocol';
import { messageOf } from '../../platform/report';
import { coalesced } from './coalesced';
import type { Feature } from './feature';
import { folderOf, localFolders } from './folders';

const SETTING = 'sextant.problems';
const TYPING_PAUSE_MS = 200;
/** Other extensions can hold many documents open unseen. */
const MAX_FILES = 100;

/** With the setting on, our servers' findings for the open files are in Problems, where Copilot's error tool looks. */
export const problems: Feature = ({ engine, log, own }) => {
  const collection = vscode.languages.createDiagnosticCollection('sextant-servers');
  const isOn = (): boolean => vscode.workspace.getConfiguration().get(SETTING) === true;
  let timer: NodeJS.Timeout | undefined;

  async function findingsIn(folder: string): Promise<[string, Diagnostic[]][]> {
    const open = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === 'file' && folderOf(uri) === folder);
    const files = open.slice(-MAX_FILES).map(({ fileName }) => fileName);
    return files.length > 0 ? Object.entries(await engine.request(ProblemsRequest, { folder, files })) : [];
  }

  const update = coalesced(async () => {
    const found = await Promise.all(isOn() ? localFolders().map(findingsIn) : []).catch((error) => {
      log.warn(`Problems could not be updated: ${messageOf(error)}`);
      return [];
    });
    // In one call, so that a reader never finds Problems empty in between. An entry without a list clears its file.
    const entries = [...collection].map(([uri]): [vscode.Uri, vscode.Diagnostic[] | undefined] => [uri, undefined]);
    for (const [file, findings] of found.flat()) entries.push([vscode.Uri.file(file), findings.map(toDiagnostic)]);
    collection.set(entries);
  });

  function schedule(): void {
    clearTimeout(timer);
    if (isOn()) timer = setTimeout(() => void update(), TYPING_PAUSE_MS);
  }
  const onDocument = ({ uri }: vscode.TextDocument): unknown => uri.scheme === 'file' && schedule();

  own(
    collection,
    { dispose: () => clearTimeout(timer) },
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && update()),
    vscode.workspace.onDidOpenTextDocument(onDocument),
    vscode.workspace.onDidChangeTextDocument(({ document }) => onDocument(document)),
    vscode.workspace.onDidSaveTextDocument(onDocument),
    vscode.workspace.onDidCloseTextDocument(onDocument),
    vscode.workspace.onDidGrantWorkspaceTrust(schedule),
    engine.onDidConnect(schedule),
    // A file that is not open may have changed, and broken or mended one that is.
    engine.onNotification(AgentStateChangedNotification, schedule),
    vscode.window.onDidChangeWindowState(schedule),
    vscode.window.onDidChangeActiveTextEditor(schedule),
  );
};

function toDiagnostic({ range: { start, end }, message, severity, source, code }: Diagnostic): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(
    new vscode.Range(start.line, start.character, end.line, end.character),
    (typeof message === 'string' ? message : message.value) || 'No message',
    // The protocol counts severities from 1.
    (severity ?? 1) - 1,
  );
  return Object.assign(diagnostic, { source: source ? `Sextant: ${source}` : 'Sextant', code });
}
