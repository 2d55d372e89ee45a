import * as vscode from 'vscode';
import { type Answer, RestartRequest, StopRequest, TestServerRequest, WhichRequest } from '../../engine/protocol';
import type { Feature } from './feature';
import { activeFileEditor, folderOf } from './folders';
import { cancellable, showAnswer } from './messages';
import { chooseServer, type ChosenServer, type ServerArgument, type ServerQuestion } from './server-choice';

type Send = (server: ChosenServer, token: vscode.CancellationToken) => Promise<Answer>;

const RUNNABLE = {
  offers: ({ state }) => state === 'installed',
  otherwise: 'No server can run here. The Sextant panel says why.',
} satisfies Partial<ServerQuestion>;
const STARTED = {
  offers: ({ processes }) => processes.length > 0,
  otherwise: 'No server is running. Each starts when it is first needed.',
} satisfies Partial<ServerQuestion>;

export const serverActions: Feature = ({ engine, statuses }) => {
  const action = (send: Send, doing: string, question: ServerQuestion) => async (argument: ServerArgument) => {
    const server = await chooseServer(engine, argument, question);
    if (!server) return;
    const answer = await cancellable(`${doing} ${server.name}`, (token) => send(server, token));
    await statuses.refresh();
    const showLog = (): unknown => vscode.commands.executeCommand('sextant.showLog', server);
    if (answer) showAnswer(answer, answer.status === 'ok' ? {} : { 'Show Log': showLog });
  };

  async function whichServer(): Promise<void> {
    const uri = activeFileEditor()?.document.uri;
    if (!uri) return void vscode.window.showWarningMessage('Open a file first.');
    showAnswer(await engine.request(WhichRequest, { folder: folderOf(uri), file: uri.fsPath }));
  }

  return {
    commands: {
      'sextant.testServer': action((server, token) => engine.request(TestServerRequest, server, token), 'Testing', {
        ...RUNNABLE,
        placeHolder: 'The server to test',
      }),
      'sextant.restartServer': action((server, token) => engine.request(RestartRequest, server, token), 'Restarting', {
        ...STARTED,
        placeHolder: 'The server to restart',
      }),
      'sextant.stopServer': action((server, token) => engine.request(StopRequest, server, token), 'Stopping', {
        ...STARTED,
        placeHolder: 'The server to stop',
      }),
      'sextant.whichServer': whichServer,
    },
  };
};
