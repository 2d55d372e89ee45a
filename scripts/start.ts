// `npm start`: opens the packaged extension on a copy of the sample project, in a throwaway profile.
import { randomUUID } from 'node:crypto';
import { cp, mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import which from 'which';
import { checkout, setup as build } from '../test/support/build';
import { run } from '../test/support/cache';
import { serveCodeServer } from '../test/support/editor-code-server';
import { endEngine } from '../test/support/editor-engine';
import { packagedExtension } from '../test/support/editor-package';
import { type Profile, profileArguments, windowArguments } from '../test/support/editor-profile';

async function main() {
  console.log('Building the extension…');
  await build();
  const vsix = await packagedExtension();
  const root = await realpath(await mkdtemp(path.join(tmpdir(), 'sextant-')));
  try {
    const project = path.join(root, 'shop');
    await cp(path.join(checkout, 'samples', 'shop'), project, { recursive: true });
    const code = await which('code', { nothrow: true });
    await (code ? openDesktop(code, root, vsix, project) : openBrowser(root, vsix, project));
  } finally {
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

function profileIn(root: string, environment: NodeJS.ProcessEnv): Profile {
  return {
    userData: path.join(root, 'data'),
    extensions: path.join(root, 'extensions'),
    environment,
    workspaceTrust: false,
  };
}

/** It keeps the real home folder, where the desktop's keychain and display settings are. */
async function openDesktop(code: string, root: string, vsix: string, project: string) {
  const profile = profileIn(root, process.env);
  await run(code, [...profileArguments(profile), `--install-extension=${vsix}`]);
  console.log('Opening VS Code. Close its window to end.');
  await run(code, [...windowArguments(profile), '--new-window', '--wait', project]);
}

async function openBrowser(root: string, vsix: string, project: string) {
  console.log('`code` is not on PATH, so VS Code will run in your browser.');
  const home = path.join(root, 'home');
  await mkdir(home);
  // The editor has a terminal, so other users of this machine, and web pages, must not be let in.
  const password = randomUUID();
  const profile = profileIn(root, { HOME: home, PATH: process.env.PATH, PASSWORD: password });
  const server = await serveCodeServer('current', profile, [vsix], ['--auth=password']);
  console.log(`\n  Open      ${server.url(project)}\n  Password  ${password}\n\nPress Ctrl+C to end.`);
  await new Promise((resolve) => ['SIGINT', 'SIGTERM', 'SIGHUP'].forEach((signal) => process.on(signal, resolve)));
  await server.stop();
  await endEngine(home, project);
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
