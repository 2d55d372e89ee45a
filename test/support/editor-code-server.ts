// code-server is VS Code's own workbench and extension host, in a browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import readline from 'node:readline';
import { chromium } from 'playwright-core';
import which from 'which';
import { cached, condaPackages, run, unpackNpmPackage } from './cache';
import { type EditorWindow, type Profile, profileArguments, windowArguments } from './editor-profile';

/** `current` has Copilot Chat built in. `oldest` is the least VS Code that the manifest allows. */
export type EditorVersion = 'current' | 'oldest';

export async function fetchCodeServer(version: EditorVersion) {
  if (version === 'oldest') {
    const prefix = await condaPackages('code-server', ['code-server=4.114.0']);
    return { node: path.join(prefix, 'bin/node'), entry: path.join(prefix, 'share/code-server/out/node/entry.js') };
  }
  const bin = path.join(await condaPackages('node', ['nodejs=24']), 'bin');
  const folder = await cached('code-server-4.139.1', async (folder) => {
    await unpackNpmPackage('code-server@4.139.1', folder);
    const env = { ...process.env, PATH: `${bin}${path.delimiter}${process.env.PATH}` };
    const install = ['install', '--omit=dev', '--ignore-scripts', '--legacy-peer-deps', '--no-audit', '--no-fund'];
    for (const part of ['.', 'lib/vscode', 'lib/vscode/extensions']) {
      await run(path.join(bin, 'npm'), install, { cwd: path.join(folder, part), env });
    }
  });
  return { node: path.join(bin, 'node'), entry: path.join(folder, 'out/node/entry.js') };
}

/** Installs the packages, and serves the editor on a free loopback port. `extra` says how it authenticates. */
export async function serveCodeServer(version: EditorVersion, profile: Profile, packages: string[], extra: string[]) {
  const { node, entry } = await fetchCodeServer(version);
  // VSCODE_CLI keeps a login shell from replacing the PATH that was asked for.
  const env = { ...profile.environment, EXTENSIONS_GALLERY: '{}', VSCODE_CLI: '1' };
  await run(node, [entry, ...profileArguments(profile), ...packages.map((file) => `--install-extension=${file}`)], {
    env,
  });
  const options = ['--bind-addr=127.0.0.1:0', '--disable-update-check', '--disable-getting-started-override'];
  const server = spawn(node, [entry, ...windowArguments(profile), ...options, '--disable-proxy', ...extra], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(server, 'exit');
  const origin = await new Promise<string>((resolve, reject) => {
    const printed: string[] = [];
    for (const input of [server.stdout, server.stderr]) {
      readline.createInterface({ input }).on('line', (line) => {
        if (printed.length < 50) printed.push(line);
        const listening = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line);
        if (listening) resolve(listening[1]);
      });
    }
    exited.then(() => reject(new Error(`code-server did not start:\n${printed.join('\n')}`)), reject);
  });
  return {
    /** The address of a window on a folder or a `.code-workspace` file. */
    url: (target: string) =>
      `${origin}/?${target.endsWith('.code-workspace') ? 'workspace' : 'folder'}=${encodeURIComponent(target)}`,
    async stop() {
      // Its whole process group: extension hosts outlive their server, waiting for the browser to come back.
      if (server.exitCode === null && server.signalCode === null) process.kill(-server.pid, 'SIGKILL');
      await exited;
    },
  };
}

export async function openInCodeServer(
  version: EditorVersion,
  profile: Profile,
  packages: string[],
  target: string,
): Promise<EditorWindow> {
  const browser = await launchBrowser();
  let server: Awaited<ReturnType<typeof serveCodeServer>> | undefined;
  const close = async () => {
    await server?.stop();
    await browser.close();
  };
  try {
    server = await serveCodeServer(version, profile, packages, ['--auth=none']);
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(server.url(target), { timeout: 120_000 });
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Chromium from PATH, else an installed Google Chrome. It resolves no host name, so it stays on loopback. */
export async function launchBrowser() {
  const executablePath = which.sync('chromium', { nothrow: true }) ?? which.sync('chromium-browser', { nothrow: true });
  return chromium.launch({
    ...(executablePath ? { executablePath } : { channel: 'chrome' }),
    args: ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}
