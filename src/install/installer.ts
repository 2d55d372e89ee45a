// Installs a catalog server into a new folder, and switches to it only once it is whole.
import { mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import type { CancellationToken } from 'vscode-jsonrpc';
import { CATALOG, type CatalogServer, serversFor } from '../config/catalog';
import { CommandFinder } from '../config/commands';
import {
  currentInstall,
  howToInstall,
  installPointer,
  isInstallable,
  type OwnInstall,
  programIn,
} from '../config/installs';
import { probablyMeant } from '../config/keys';
import { pathFolders, programAt } from '../config/programs';
import { quote } from '../config/syntax';
import type { ConfigRequest, Options } from '../config/types';
import { spellingIn } from '../config/variables';
import { type Environment, withoutCredentials } from '../platform/environment';
import { ancestors, isInside } from '../platform/paths';
import { type Command, spawnTree } from '../platform/processes';
import { messageOf, Unavailable } from '../platform/report';
import { after } from '../platform/waiting';
import { recipeFor } from './recipes';

const TIME_LIMIT_MINUTES = 15;
const KEPT_LINES = 12;

export interface InstallJob extends Omit<ConfigRequest, 'added'> {
  home: string;
  packageManager: Options['packageManager'];
  token: CancellationToken;
  onProgress: (message: string) => void;
}

/** The catalog's server for a name or a language. */
export function serverToInstall(word: string): CatalogServer {
  const [server] = serversFor(word);
  if (server) return server;
  const meant = probablyMeant(
    word,
    CATALOG.map(({ name }) => name),
  );
  const next = meant
    ? `Did you mean ${meant}?`
    : '`sextant status` lists the built-in ones; any other goes in lsp.json.';
  throw new Unavailable(`No built-in server has the name or language ${quote(word)}. ${next}`);
}

/** Says what was done. Throws Unavailable if nothing was, and then an earlier install is as it was. */
export async function install(server: CatalogServer, job: InstallJob): Promise<string> {
  const { name, entry, install: source } = server;
  if (source.kind === 'shipped') return `${name} ships with Sextant: there is nothing to install.`;
  if (!isInstallable(source)) throw new Unavailable(`Sextant cannot install ${name} itself. ${howToInstall(server)}`);

  const pointer = installPointer(job.home, source);
  await mkdir(path.dirname(pointer), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(path.join(path.dirname(pointer), 'install-'));
  const earlier = currentInstall(job.home, source);
  let packages: string;
  try {
    packages = await fill(folder, source, job);
    if (!programIn(folder, server, job.environment)) {
      throw new Error(`the package has no program ${entry.command}`);
    }
    await writeFile(path.join(folder, 'pointer'), path.basename(folder));
    await rename(path.join(folder, 'pointer'), pointer);
  } catch (error) {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    const kept = earlier ? ' (the earlier install still works)' : '';
    throw new Unavailable(`${name} was not installed${kept}: ${messageOf(error)}`);
  }
  await removeOthers(path.dirname(pointer), [pointer, folder, earlier]);

  const { executable } = new CommandFinder(job, job.home).find(entry.command, entry.command);
  const notes = [
    executable && !isInside(folder, executable) ? `${executable} is on PATH, and is tried first.` : [],
    job.trusted || server.hardened ? [] : 'It runs only in trusted folders, and this one is not.',
  ];
  return [`Installed ${name} (${packages}) in ${folder}`, ...notes.flat()].join('\n');
}

async function fill(folder: string, source: OwnInstall, job: InstallJob): Promise<string> {
  const { packages, files, command, args, env } = recipeFor(source, job.packageManager, folder);
  const environment = installerEnvironment(job);
  const executable = pathFolders(environment)
    .map((programs) => programAt(path.join(programs, command), environment))
    .find(Boolean);
  if (!executable) {
    const option = source.kind === 'npm' ? ', or choose another in options.packageManager in ~/.mework/lsp.json' : '';
    throw new Error(`${command} is not on PATH. Install it${option}.`);
  }
  for (const [name, content] of Object.entries(files)) await writeFile(path.join(folder, name), content);
  job.onProgress(`Installing ${packages.join(' and ')} with ${command}`);
  await run(command, { executable, args, cwd: folder, environment: { ...environment, ...env } }, job);
  return packages.join(', ');
}

/** The caller's, less its credentials and what came from its project. */
function installerEnvironment(job: InstallJob): Environment {
  // `npm run` and `npx` export the project's .npmrc, its registry included, and put its programs on PATH.
  const underNpm = job.environment['npm_execpath'] !== undefined;
  const variables = Object.entries(withoutCredentials(job.environment)).filter(
    ([name]) => !(underNpm && name.startsWith('npm_')) && name !== 'NODE_OPTIONS',
  );
  // From the home folder, which is nobody's project, the user's own npm must still be found.
  const trusted = job.trusted || isInside(job.folder, job.home);
  const ofProject = ancestors(job.folder).map((folder) => path.join(folder, 'node_modules', '.bin'));
  const folders = new CommandFinder({ ...job, trusted }, job.home).searchFolders.filter(
    (each) => !ofProject.includes(each),
  );
  return { ...Object.fromEntries(variables), [spellingIn(job.environment, 'PATH')]: folders.join(path.delimiter) };
}

async function run(name: string, command: Command, { token, onProgress }: InstallJob): Promise<void> {
  if (token.isCancellationRequested) throw new Error('it was cancelled.');
  const tree = spawnTree(command);
  tree.child.stdin.end();
  let lines: string[] = [];
  for (const input of [tree.child.stdout, tree.child.stderr]) {
    createInterface({ input }).on('line', (printed) => {
      const line = stripVTControlCharacters(printed).trim().slice(0, 300);
      if (!line) return;
      lines = [...lines.slice(1 - KEPT_LINES), line];
      onProgress(line);
    });
  }

  let stopped: string | undefined;
  const stop = (why: string) => (): void => {
    stopped = why;
    tree.kill();
  };
  const timer = after(TIME_LIMIT_MINUTES * 60_000, stop(`${name} took over ${TIME_LIMIT_MINUTES} minutes.`));
  const subscription = token.onCancellationRequested(stop('it was cancelled.'));
  try {
    const ending = await new Promise<number | string | null>((resolve, reject) => {
      tree.child.on('error', reject).on('close', (code, signal) => resolve(code ?? signal));
    });
    if (stopped) throw new Error(stopped);
    if (ending !== 0) throw new Error([`${name} ended with ${ending}.`, ...lines].join('\n  '));
  } finally {
    clearTimeout(timer);
    subscription.dispose();
  }
}

/** The earlier install stays, since a server may be running from it. So does one that may still be under way. */
async function removeOthers(parent: string, kept: (string | undefined)[]): Promise<void> {
  const others = (await readdir(parent)).map((name) => path.join(parent, name)).filter((file) => !kept.includes(file));
  // What cannot be removed now is tried again by the next install.
  await Promise.allSettled(
    others.map(async (other) => {
      const age = Date.now() - (await stat(other)).mtimeMs;
      if (age > 2 * TIME_LIMIT_MINUTES * 60_000) await rm(other, { recursive: true });
    }),
  );
}
