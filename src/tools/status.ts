import type { ListedEntry } from '../config/types';
import { treeMemory } from '../platform/memory';
import { plural, Unavailable, type Report } from '../platform/report';
import { readNamed, resolvePath } from '../servers/access';
import type { Scope } from '../servers/scope';
import type { Slot } from '../servers/slot';

export interface ProcessStatus {
  root: string;
  state: 'starting' | 'indexing' | 'running' | 'failed';
  pid?: number;
  memoryBytes?: number;
  /** Whose environment it has. */
  startedBy: string;
  /** What the dialect chose, such as the compiler or the interpreter. */
  detail?: string;
  lastError?: string;
}
export interface ServerStatus extends ListedEntry {
  processes: ProcessStatus[];
}
export interface FolderStatus {
  folder: string;
  trusted: boolean;
  enginePid: number;
  problems: string[];
  servers: ServerStatus[];
}

function processStatus({ context, state, server, origin, lastError }: Slot): ProcessStatus {
  const pid = server?.pid;
  const memoryBytes = pid === undefined ? undefined : treeMemory(pid);
  return {
    root: context.root,
    state,
    pid,
    memoryBytes,
    startedBy: origin.caller.label,
    detail: server?.plan.detail,
    lastError,
  };
}

export function folderStatus({ folder, trusted, config, services }: Scope): FolderStatus {
  const slots = services.pool.in(folder);
  const servers = config.list().map((listed) => {
    const isActive = listed.state !== 'shadowed' && listed.state !== 'rejected';
    const own = slots.filter(({ entry }) => isActive && entry.name === listed.name);
    const entry = listed.source && listed.state === 'installed' && own.length === 0 && config.entry(listed.name);
    const withheld = entry ? services.trust.withheldConsent(folder, entry) : undefined;
    const detail = withheld?.question ? 'It asks for consent in VS Code before it runs.' : withheld?.reason;
    return { ...listed, ...(detail && { detail }), processes: own.map(processStatus) };
  });
  return { folder, trusted, enginePid: process.pid, problems: config.problems, servers };
}

function describeProcess(
  scope: Scope,
  { root, state, pid, memoryBytes, startedBy, detail, lastError }: ProcessStatus,
): string {
  const facts = [
    pid !== undefined && `pid ${pid}`,
    memoryBytes && `${Math.round(memoryBytes / 2 ** 20)} MB`,
    detail,
    `with the environment of ${startedBy}`,
    lastError && `last error: ${lastError}`,
  ];
  return `${state} in ${scope.display(root)}: ${facts.filter(Boolean).join(', ')}`;
}

function describeServer(
  scope: Scope,
  { name, layer, state, extensions, description, detail, source, processes }: ServerStatus,
): string[] {
  const shown = processes.find((each) => each.state !== 'failed')?.state ?? processes[0]?.state ?? state;
  // `which` and the answers themselves give a built-in's long form.
  const isBrief = layer === 'builtin' && state !== 'shadowed' && state !== 'rejected';
  const notes = (isBrief ? [source && description] : [description, detail]).filter((note) => note !== undefined);
  return [
    `${name} (${layer}): ${shown}  ${extensions.join(' ')}`,
    ...[...notes, ...processes.map((each) => describeProcess(scope, each))].map((line) => `  ${line}`),
  ];
}

export function statusReport(scope: Scope): Promise<Report> {
  const { folder, trusted, problems, servers } = folderStatus(scope);
  const running = servers.flatMap(({ processes }) => processes).filter(({ state }) => state !== 'failed');
  const trust = trusted ? 'trusted' : 'not trusted (to trust it, run "sextant trust" there)';
  const exclusion = scope.config.exclusion(folder);
  const inUseFirst = servers.toSorted((a, b) => Math.sign(b.processes.length) - Math.sign(a.processes.length));
  return Promise.resolve({
    kind: 'found',
    headline: `${plural(running.length, 'server')} running in ${folder}, which is ${trust}`,
    rows: [],
    body: [
      ...problems,
      ...(exclusion ? [exclusion] : []),
      ...inUseFirst.flatMap((server) => describeServer(scope, server)),
    ].join('\n'),
  });
}

/** Which entry answers for a file, without starting it. */
export function whichReport(scope: Scope, filePath: string): Promise<Report> {
  const file = resolvePath(scope, filePath);
  const route = scope.route(file);
  if (route.kind !== 'server') throw new Unavailable(route.reason);
  const { entry, caveats } = route;
  const { root } = scope.assign(file, entry);
  const exclusion = scope.config.exclusion(root);
  if (exclusion !== undefined) throw new Unavailable(exclusion);
  for (const caveat of caveats) scope.gaps.add(caveat);
  const source = scope.config.list().find(({ name, layer }) => name === entry.name && layer === entry.layer)?.source;
  const linters = scope
    .configOf(file)
    .linters(file)
    .map(({ name }) => name);
  const lines = [
    `layer: ${entry.layer}${source ? ` (${scope.display(source.file)}:${source.line})` : ''}`,
    `command: ${entry.commandLine}`,
    `language: ${entry.languageOf(file)}`,
    `root: ${root}`,
    ...(linters.length > 0 ? [`linters: ${linters.join(', ')}`] : []),
  ];
  return Promise.resolve({
    kind: 'found',
    headline: `${entry.name} answers for ${scope.display(file)}`,
    rows: [],
    body: lines.join('\n'),
  });
}

/** Starts a server on one of its files. */
export async function testReport(scope: Scope, name: string): Promise<Report> {
  const entry = scope.config.entry(name);
  if (!entry) {
    const listed = scope.config.list().find((each) => each.name === name);
    throw new Unavailable(
      listed ? `${name} is ${listed.state}. ${listed.detail ?? ''}` : `There is no server ${name}. Run status.`,
    );
  }
  const [file] = scope.workspace.filesWhere((each) => entry.languageOf(each) !== undefined);
  if (file === undefined) throw new Unavailable(`This folder has no file for ${name}. Create one, then test again.`);
  readNamed(scope, file);
  const startedAt = performance.now();
  const { server } = await scope.sessionOf(scope.assign(file, entry), file);
  const offered = [
    'definition',
    'references',
    'hover',
    'documentSymbol',
    'prepareCallHierarchy',
    'rename',
    'codeAction',
  ].filter((method) => server.supports(`textDocument/${method}`));
  const headline = `${name} works: ready for ${scope.display(file)} in ${Math.round(performance.now() - startedAt)} ms`;
  return { kind: 'found', headline, rows: [], body: `It offers: ${offered.join(', ') || 'no navigation'}` };
}
