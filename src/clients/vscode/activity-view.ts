import path from 'node:path';
import {
  type Activity,
  ActivityNotification,
  type AgentState,
  AgentStateChangedNotification,
  AgentStateRequest,
  type Row,
} from '../../engine/protocol';
import { messageOf } from '../../platform/report';
import { coalesced } from './coalesced';
import type { Feature } from './feature';
import { localFolders } from './folders';
import { rowNode } from './rows';
import { icon, Tree, type TreeNode } from './tree';

const KEPT_CALLS = 100;
/** The answer is on its way through the same workbench, and goes first. */
const RENDER_DELAY_MS = 500;
const SHOWN_ERRORS = 200;
const CLIENTS: Record<Activity['client'], string> = { window: 'chat', mcp: 'MCP', cli: 'command line', hook: 'hook' };
const WARNING = 'problemsWarningIcon.foreground';

/** What agents were told in this window's folders, and what they left broken. */
export const activityView: Feature = ({ engine, answers, log, own }) => {
  const tree = new Tree('sextant.activity');
  let calls: [Activity, key: string][] = [];
  let callCount = 0;
  let states: AgentState[] = [];
  let renderSoon: NodeJS.Timeout | undefined;

  function render(): void {
    clearTimeout(renderSoon);
    renderSoon = undefined;
    const errors = states.flatMap((state) => state.openErrors);
    tree.view.badge = errors.length ? { value: errors.length, tooltip: 'Errors that agents left open' } : undefined;
    tree.show([
      hooksNode(Math.max(0, ...states.map((state) => state.lastHookAt ?? 0))),
      {
        key: `errors ${errors.length > 0}`,
        label: 'Errors left open',
        description: String(errors.length || 'none'),
        tooltip: 'Errors that an agent introduced and has not fixed, as of the last check',
        iconPath: errors.length ? icon('error', 'problemsErrorIcon.foreground') : icon('check'),
        children: errors.slice(0, SHOWN_ERRORS).map(errorNode),
      },
      {
        key: `calls ${calls.length > 0}`,
        label: 'Recent calls',
        description: String(calls.length || 'none yet'),
        iconPath: icon('history'),
        children: calls.map((call) => callNode(...call)),
      },
    ]);
  }

  const refresh = coalesced(async () => {
    try {
      states = await Promise.all(localFolders().map((folder) => engine.request(AgentStateRequest, { folder })));
    } catch (error) {
      log.warn(`The agents' state is not known: ${messageOf(error)}`);
    }
    render();
  });

  own(
    tree,
    { dispose: () => clearTimeout(renderSoon) },
    engine.onDidConnect(refresh),
    engine.onNotification(AgentStateChangedNotification, () => void refresh()),
    engine.onNotification(ActivityNotification, (activity) => {
      calls.unshift([activity, String(++callCount)]);
      calls = calls.slice(0, KEPT_CALLS);
      renderSoon ??= setTimeout(render, RENDER_DELAY_MS);
    }),
  );
  return {
    commands: {
      'sextant.showText': (title: string, text: string) => answers.show(title, text),
      'sextant.clearActivity': () => {
        calls = [];
        render();
      },
    },
  };
};

function hooksNode(lastHookAt: number): TreeNode {
  return {
    key: 'hooks',
    label: 'Hooks',
    description: lastHookAt ? `last heard at ${timeOf(lastHookAt)}` : 'not heard from yet',
    tooltip:
      'Hooks tell an agent of the errors that its edits introduce. They call as soon as you send it a prompt. ' +
      'Copilot in VS Code needs no set-up; for a terminal agent, run "Sextant: Set Up Copilot CLI" or "Set Up Claude Code".',
    iconPath: lastHookAt ? icon('plug', 'testing.iconPassed') : icon('debug-disconnect'),
  };
}

/** The place goes first: one change often causes the same error in many. */
function errorNode(row: Row, index: number): TreeNode {
  const label = `${path.basename(row.file)}:${row.line}`;
  return {
    ...rowNode(row, String(index)),
    label,
    description: row.text.replace(/^error /, ''),
    iconPath: icon('file'),
  };
}

function callNode({ title, client, at, milliseconds, status, text }: Activity, key: string): TreeNode {
  return {
    key,
    label: title,
    description: `${Math.round(milliseconds)} ms · ${timeOf(at)} · ${CLIENTS[client]}`,
    tooltip: text,
    iconPath: status === 'ok' ? icon('comment') : icon('warning', WARNING),
    command: { title: 'Show Text', command: 'sextant.showText', arguments: [title, text] },
  };
}

function timeOf(milliseconds: number): string {
  return new Date(milliseconds).toLocaleTimeString();
}
