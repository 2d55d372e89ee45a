// A throwaway home and project, with an engine of their own, driven through the built command line and socket.
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { MessageConnection } from 'vscode-jsonrpc';
import { onTestFinished, vi } from 'vitest';
import { connectOver } from '../../src/clients/connect';
import { QueryRequest, StatusRequest, WindowStateNotification, type Hello } from '../../src/engine/protocol';
import { socketPath } from '../../src/platform/locations';
import { tryConnect } from '../../src/platform/socket';
import { toolEnvironment, type ToolName } from './toolchain';

export const CLI = path.resolve(import.meta.dirname, '../../dist/cli.js');

export interface SandboxOptions {
  files?: Record<string, string | Uint8Array>;
  tools?: ToolName[];
  /** Whether the sandbox is under `trustedWorkspaces`. True unless given. */
  trusted?: boolean;
  /** The user's lsp.json. */
  servers?: Record<string, unknown>;
  options?: Record<string, unknown>;
  env?: Record<string, string>;
  /** The project's folder, below the sandbox. */
  name?: string;
}

export function isAlive(pid: number) {
  try {
    // A zombie has ended: only its parent has yet to notice.
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).startsWith('Z');
  } catch {
    return false;
  }
}

export class Sandbox {
  readonly top = realpathSync(mkdtempSync(path.join(tmpdir(), 'sextant-test-')));
  readonly home = path.join(this.top, 'home');
  folder = '';
  env: Record<string, string> = {};
  private readonly connections: MessageConnection[] = [];
  private shared: Promise<MessageConnection> | undefined;

  static async create(options: SandboxOptions = {}) {
    const sandbox = new Sandbox();
    sandbox.folder = path.join(sandbox.top, options.name ?? 'project');
    sandbox.env = { ...(await toolEnvironment(...(options.tools ?? []))), HOME: sandbox.home, ...options.env };
    mkdirSync(sandbox.folder, { recursive: true });
    sandbox.configure(options);
    sandbox.write(options.files ?? {});
    return sandbox;
  }

  /** Writes the user's lsp.json anew. */
  configure({ servers = {}, options, trusted = true }: SandboxOptions) {
    const config = { lspServers: servers, options: { trustedWorkspaces: trusted ? [this.top] : [], ...options } };
    this.write({ [path.join(this.home, '.mework/lsp.json')]: JSON.stringify(config, undefined, 2) });
  }

  path(file: string) {
    return path.resolve(this.folder, file);
  }

  write(files: Record<string, string | Uint8Array>) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(path.dirname(this.path(file)), { recursive: true });
      writeFileSync(this.path(file), content);
    }
  }

  read(file: string) {
    return readFileSync(this.path(file), 'utf8');
  }

  remove(file: string) {
    rmSync(this.path(file), { recursive: true });
  }

  link(file: string, target: string) {
    mkdirSync(path.dirname(this.path(file)), { recursive: true });
    symlinkSync(target, this.path(file));
  }

  /** Runs a program in the project, as a user's shell would. */
  run(program: string, ...args: string[]) {
    return execFileSync(program, args, { cwd: this.folder, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  git(...args: string[]) {
    return this.run('git', '-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args);
  }

  /** Makes the project a repository, if it is none, and commits all of it. */
  commit() {
    this.git('init', '-q', '-b', 'main');
    this.git('add', '-A');
    this.git('commit', '-qm', 'Test', '--allow-empty');
  }

  cli(args: string[], { cwd = this.folder, input = '', env = this.env } = {}) {
    return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const child = execFile(
        process.execPath,
        [CLI, ...args],
        { cwd, env, maxBuffer: 2 ** 28 },
        (_error, stdout, stderr) => resolve({ code: child.exitCode ?? -1, stdout, stderr }),
      );
      child.stdin?.on('error', () => undefined).end(input);
    });
  }

  /** A new connection. The command line starts the engine, so that it gets the sandbox's home. */
  async connect(hello: Partial<Hello> = {}) {
    const address = socketPath(this.home);
    const socket = (await tryConnect(address)) ?? (await this.cli(['status']).then(() => tryConnect(address)));
    if (!socket) throw new Error('The engine did not start');
    const connection = connectOver(socket, {
      client: 'mcp',
      environment: this.env,
      cwd: this.folder,
      root: this.folder,
      ...hello,
    });
    this.connections.push(connection);
    return connection;
  }

  /** A connection that has told the engine what a VS Code window on the project would. */
  async window({ trusted = true, folders = [this.folder] } = {}) {
    const connection = await this.connect({ client: 'window' });
    await connection.sendNotification(WindowStateNotification, { folders, trusted });
    await connection.sendRequest(StatusRequest, {});
    return connection;
  }

  /** The connection that `ask` and `status` use. */
  connection() {
    return (this.shared ??= this.connect().then((connection) => {
      connection.onDispose(() => (this.shared = undefined));
      return connection;
    }));
  }

  /** The text of the `lsp` tool's answer. */
  async ask(operation: string, input: Record<string, unknown> = {}) {
    return (await (await this.connection()).sendRequest(QueryRequest, { input: { operation, ...input } })).text;
  }

  /** The answer with all its rows, each also as `file:line:character`. */
  async rows(operation: string, input: Record<string, unknown> = {}) {
    const answer = await (
      await this.connection()
    ).sendRequest(QueryRequest, { input: { operation, ...input }, rows: true });
    const places = (answer.rows ?? []).map(
      ({ file, line, character }) => `${path.relative(this.folder, file)}:${line}:${character}`,
    );
    return { ...answer, places };
  }

  async status() {
    return (await this.connection()).sendRequest(StatusRequest, {});
  }

  async processes(name: string) {
    return (await this.status()).servers.filter((server) => server.name === name).flatMap((server) => server.processes);
  }

  /** For a test whose clients do not start another. A dying engine still accepts connections for a moment. */
  async killEngine() {
    process.kill((await this.status()).enginePid, 'SIGKILL');
    await vi.waitUntil(async () => !(await tryConnect(socketPath(this.home)))?.destroy(), 30_000);
    (await this.shared)?.dispose();
  }

  async dispose() {
    for (const connection of this.connections) connection.dispose();
    const socket = await tryConnect(socketPath(this.home));
    if (socket) {
      const connection = connectOver(socket, { client: 'cli', environment: this.env, cwd: this.home, root: this.home });
      // An engine that the test has just killed may still accept a connection.
      const { enginePid } = (await connection.sendRequest(StatusRequest, {}).catch(() => undefined)) ?? {};
      if (enginePid) process.kill(enginePid, 'SIGTERM');
      await vi.waitUntil(() => !enginePid || !isAlive(enginePid), 30_000);
    }
    // Go makes its module cache read-only.
    execFileSync('chmod', ['-R', 'u+w', this.top]);
    rmSync(this.top, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** A sandbox that goes when the current test ends. */
export async function sandboxForTest(options: SandboxOptions = {}) {
  const sandbox = await Sandbox.create(options);
  onTestFinished(() => sandbox.dispose());
  return sandbox;
}
