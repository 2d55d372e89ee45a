// `npm start`: opens the packaged extension on a copy of the sample project, in a throwaway profile.
import { randomUUID } from 'node:crypto';
import { cp, mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import which from 'which';
import { checkout, setup as build } from '../test/support/build';
import { run } from '../test/support/cache';
import { serveCodeServer } from '../test/support/editor-code-server';
import { endEngine } from '../test/support/editor-engine';
import { packagedExtension } from '../test/support/editor-package';
import { type Profile, profileArguments, windowArguments, writeFiles } from '../test/support/editor-profile';

async function main() {
  console.log('Building the extension…');
  await build();
  const vsix = await packagedExtension();
  const root = await realpath(await mkdtemp(path.join(tmpdir(), 'sextant-start-')));
  const [home, project] = [path.join(root, 'home'), path.join(root, 'shop')];
  const profile: Profile = {
    userData: path.join(root, 'data'),
    extensions: path.join(root, 'extensions'),
    environment: { HOME: home, USERPROFILE: home, PATH: process.env.PATH },
    workspaceTrust: false,
  };
  const interrupted = new Promise((resolve) =>
    ['SIGINT', 'SIGTERM', 'SIGHUP'].map((name) => process.on(name, resolve)),
  );
  try {
    await mkdir(home);
    await cp(path.join(checkout, 'samples', 'shop'), project, { recursive: true });
    await writeFiles(profile.userData, { 'User/settings.json': { 'workbench.startupEditor': 'readme' } });
    const code = await which('code', { nothrow: true });
    await (code ? openDesktop(code, profile, vsix, project) : openBrowser(profile, vsix, project, interrupted));
  } finally {
    await endEngine(home, project);
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function openDesktop(code: string, profile: Profile, vsix: string, project: string) {
  // The display's variables stay. Its key, and the keychain, are not in the throwaway home.
  const env = { XAUTHORITY: path.join(homedir(), '.Xauthority'), ...process.env, ...profile.environment };
  await run(code, [...profileArguments(profile), `--install-extension=${vsix}`], { env });
  console.log('Opening VS Code. Close its window to end.');
  await run(code, [...windowArguments(profile), '--use-inmemory-secretstorage', '--wait', project], { env });
}

async function openBrowser(profile: Profile, vsix: string, project: string, interrupted: Promise<unknown>) {
  console.log('`code` is not on PATH, so VS Code will run in your browser.');
  // The editor has a terminal, so other users of this machine, and web pages, must not be let in.
  const password = randomUUID();
  const environment = { ...profile.environment, PASSWORD: password };
  const server = await serveCodeServer('current', { ...profile, environment }, [vsix], ['--auth=password']);
  console.log(`\n  Open      ${server.url(project)}\n  Password  ${password}\n\nPress Ctrl+C to end.`);
  await interrupted;
  await server.stop();
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
