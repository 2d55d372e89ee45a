import path from 'node:path';
import type * as vscode from 'vscode';
import type { FolderStatus, ProcessStatus, ServerStatus } from '../../engine/protocol';
import { displayPath } from '../../platform/paths';
import type { Feature } from './feature';
import type { ChosenServer } from './server-choice';
import { isAbsentBuiltin, type ServerState, stateOf } from './statuses';
import { icon, Tree, type TreeNode } from './tree';

/** What a command gets when it is run from a server's row. */
export interface ServerNode extends TreeNode, ChosenServer {
  source: ServerStatus['source'];
}

const LAYERS = { workspace: 'Workspace', user: 'User', extension: 'From extensions', builtin: 'Built-in' } as const;
const ERROR = 'problemsErrorIcon.foreground';
const ICONS: Record<ServerState, [name: string, color?: string]> = {
  running: ['pass-filled', 'testing.iconPassed'],
  starting: ['loading~spin'],
  indexing: ['sync~spin'],
  failed: ['error', ERROR],
  rejected: ['error', ERROR],
  installed: ['circle-large-outline'],
  missing: ['cloud-download', 'disabledForeground'],
  'manual only': ['tools', 'disabledForeground'],
  'trusted workspaces only': ['shield', 'problemsWarningIcon.foreground'],
  shadowed: ['layers', 'disabledForeground'],
  disabled: ['circle-slash', 'disabledForeground'],
};

export const serversView: Feature = ({ statuses, own }) => {
  const tree = new Tree('sextant.servers');
  own(
    tree,
    tree.view.onDidChangeVisibility(({ visible }) => visible && statuses.refresh()),
    statuses.onDidChange(() => {
      const { folders, failure } = statuses;
      tree.view.message = failure && `The engine cannot be reached: ${failure}`;
      tree.show(folders.length > 1 ? folders.map(folderNode) : folders.flatMap(folderContents));
    }),
  );
  return { commands: { 'sextant.refresh': statuses.refresh } };
};

function folderNode(status: FolderStatus): TreeNode {
  const { folder } = status;
  return { key: folder, label: path.basename(folder), iconPath: icon('root-folder'), children: folderContents(status) };
}

function folderContents({ folder, trusted, problems, servers }: FolderStatus): TreeNode[] {
  const group = (label: string, members: ServerStatus[], collapsed = false): TreeNode[] => {
    const children = members.map((server, index) => {
      const namesakes = members.slice(0, index).filter(({ name }) => name === server.name).length;
      return serverNode(folder, server, `${server.name} ${namesakes}`);
    });
    return children.length ? [{ key: label, label, description: String(children.length), collapsed, children }] : [];
  };
  // Most of the catalog is absent on any one machine, and would bury the rest.
  const absent = servers.filter(isAbsentBuiltin);
  const present = servers.filter((server) => !absent.includes(server));
  return [
    ...(trusted ? [] : [untrustedNode()]),
    ...problems.map((problem, index) => fault(`problem ${index}`, problem)),
    ...Object.entries(LAYERS).flatMap(([layer, label]) =>
      group(
        label,
        present.filter((server) => server.layer === layer),
      ),
    ),
    ...group('Built-in, not installed', absent, true),
  ];
}

function untrustedNode(): TreeNode {
  return {
    key: 'untrusted',
    label: 'This folder is not trusted',
    tooltip: "Its lsp.json is not used, and only servers that run none of the project's code start.",
    iconPath: icon(...ICONS['trusted workspaces only']),
    command: { title: 'Manage Workspace Trust', command: 'workbench.trust.manage' },
  };
}

function serverNode(folder: string, server: ServerStatus, key: string): ServerNode {
  const state = stateOf(server);
  const needsAttention = state === 'failed' || state === 'rejected';
  const abilities = {
    written: server.source,
    runnable: server.state === 'installed',
    started: server.processes.length > 0,
    alive: server.processes.some((process) => process.state !== 'failed'),
    installable: server.installable && server.state === 'missing',
  };
  return {
    // A new key makes VS Code forget that the row was collapsed, so that a cause is in sight when it appears.
    key: `${key} ${needsAttention} ${abilities.started}`,
    folder,
    name: server.name,
    source: server.source,
    label: server.name,
    description: [state, server.extensions.join(' ')].filter(Boolean).join(' · '),
    tooltip: [`${server.name}: ${state}`, server.description, server.commandLine, server.detail]
      .filter(Boolean)
      .join('\n'),
    iconPath: icon(...ICONS[state]),
    contextValue: ['server', ...Object.entries(abilities).flatMap(([name, has]) => (has ? [name] : []))].join(' '),
    collapsed: !needsAttention && !abilities.started,
    children: [
      ...(server.detail
        ? [state === 'rejected' ? fault('detail', server.detail) : note('detail', server.detail, icon('info'))]
        : []),
      ...server.processes.flatMap((process) => processNodes(folder, process)),
      ...(server.commandLine ? [note('command', server.commandLine, icon('terminal'))] : []),
    ],
  };
}

function processNodes(folder: string, process: ProcessStatus): TreeNode[] {
  const { root, state, pid, memoryBytes, startedBy, detail, lastError } = process;
  const facts = [
    pid && `pid ${pid}`,
    memoryBytes && `${Math.round(memoryBytes / 2 ** 20)} MB`,
    state !== 'running' && state,
  ];
  const place = displayPath(folder, root);
  return [
    ...(lastError ? [fault(`${root} error`, lastError)] : []),
    {
      key: root,
      label: place === '.' ? path.basename(root) : place,
      description: facts.filter(Boolean).join(' · '),
      tooltip: `Root: ${root}\nEnvironment from: ${startedBy}`,
      iconPath: icon('root-folder'),
    },
    ...(detail ? [note(`${root} detail`, detail, icon('gear'))] : []),
  ];
}

/** A row is one line wide, so the tooltip and a click give the whole text. */
function note(key: string, text: string, iconPath: vscode.ThemeIcon): TreeNode {
  const command = { title: 'Show Text', command: 'sextant.showText', arguments: ['Sextant', text] };
  return { key, label: text.replace(/\s+/g, ' '), tooltip: text, iconPath, command };
}

/** A fault reads "what failed: its cause". The cause goes first, since the panel is narrow. */
function fault(key: string, text: string): TreeNode {
  const [what, ...cause] = text.replace(/\s+/g, ' ').split(': ');
  const node = note(key, text, icon('warning', ERROR));
  return cause.length > 0 ? { ...node, label: cause.join(': '), description: what } : node;
}
