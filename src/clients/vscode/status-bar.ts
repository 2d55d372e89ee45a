import * as vscode from 'vscode';
import type { ServerStatus } from '../../engine/protocol';
import { plural } from '../../platform/report';
import type { Feature } from './feature';
import { withoutIcons } from './plain-text';
import { type ServerState, stateOf } from './statuses';

export const statusBar: Feature = ({ statuses, own }) => {
  const item = vscode.window.createStatusBarItem('sextant.status', vscode.StatusBarAlignment.Right);
  item.name = 'Sextant';
  item.command = 'sextant.servers.focus';

  function update(): void {
    const servers = statuses.folders.flatMap((folder) => folder.servers);
    const within = (...states: ServerState[]): ServerStatus[] =>
      servers.filter((each) => states.includes(stateOf(each)));
    const named = (some: ServerStatus[]): string =>
      some.length === 1 && some[0] ? withoutIcons(some[0].name) : plural(some.length, 'server');
    const problems = statuses.folders.flatMap((folder) => folder.problems);
    const [failed, rejected, busy] = [within('failed'), within('rejected'), within('starting', 'indexing')];
    const trouble =
      (statuses.failure && 'no engine') ||
      (failed.length > 0 && `${named(failed)} failed`) ||
      (problems.length > 0 && 'lsp.json ignored') ||
      (rejected.length > 0 && `${named(rejected)} rejected`);

    const doing = within('indexing').length > 0 ? 'indexing' : 'starting';
    if (trouble) item.text = `$(warning) Sextant: ${trouble}`;
    else item.text = busy.length > 0 ? `$(sync~spin) Sextant: ${named(busy)} ${doing}` : '$(compass) Sextant';
    item.backgroundColor = trouble ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    const states = [...failed, ...rejected, ...busy, ...within('running')].map(
      (each) => `${each.name}: ${stateOf(each)}`,
    );
    item.tooltip =
      [statuses.failure, ...problems, ...states].filter(Boolean).join('\n') || 'No language server is running';
    item.show();
  }

  own(item, statuses.onDidChange(update));
};
