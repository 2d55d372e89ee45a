import * as vscode from 'vscode';
import type { SextantApi } from '../../../api/sextant';
import { keepPointerCurrent } from '../pointer';
import { activityView } from './activity-view';
import { AnswerDocuments } from './answer-documents';
import { createApi } from './api';
import { configFiles } from './config-files';
import { consent } from './consent';
import { dirtyDocuments } from './dirty-documents';
import { editTool } from './edit-tool';
import { EngineClient } from './engine-client';
import type { Contributions, Feature, Services } from './feature';
import { installServer } from './install-server';
import { paletteQueries } from './palette-queries';
import { problems } from './problems';
import { queryTool } from './query-tool';
import { serverActions } from './server-actions';
import { serverLogs } from './server-logs';
import { serversView } from './servers-view';
import { statusBar } from './status-bar';
import { Statuses } from './statuses';
import { terminalAgents } from './terminal-agents';

const FEATURES: Feature[] = [
  dirtyDocuments,
  queryTool,
  editTool,
  consent,
  configFiles,
  serversView,
  serverActions,
  serverLogs,
  statusBar,
  activityView,
  paletteQueries,
  installServer,
  terminalAgents,
  problems,
];

export interface StartedWindow {
  command(id: string): (...args: never[]) => unknown;
  tool(name: string): vscode.LanguageModelTool<object>;
  api: SextantApi;
}

export function startWindow(context: vscode.ExtensionContext, loadingSince: number): StartedWindow {
  const log = vscode.window.createOutputChannel('Sextant', { log: true });
  const engine = new EngineClient(log);
  const statuses = new Statuses(engine);
  const answers = new AnswerDocuments();
  const own = (...disposables: vscode.Disposable[]): void => void context.subscriptions.push(...disposables);
  own(engine, statuses, answers, log);

  const services: Services = { engine, statuses, answers, log, own };
  const contributions = FEATURES.map((feature) => feature(services) ?? {});
  const api = createApi(services);
  keepPointerCurrent('window');
  engine.start();
  log.info(`Loaded in ${Math.round(performance.measure('sextant.load', { start: loadingSince }).duration)} ms`);

  const find = <T>(name: string, among: (each: Contributions) => Record<string, T> | undefined): T => {
    const found = contributions.map((each) => among(each)?.[name]).find(Boolean);
    if (!found) throw new Error(`package.json declares ${name}, but no feature provides it.`);
    return found;
  };
  return {
    command: (id) => find(id, (each) => each.commands),
    tool: (name) => find(name, (each) => each.tools),
    api,
  };
}
