// The installer against package managers with one fault each, and against the real `go` with a module of our own.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { CancellationToken, CancellationTokenSource } from 'vscode-jsonrpc';
import { install, serverToInstall } from '../../src/install/installer';
import { machine } from '../config/fixture';
import { goPrefix, pythonPrefix } from '../support/toolchain';

const PROGRAM = 'node_modules/.bin/pyright-langserver';
const succeeds = `mkdir -p node_modules/.bin; touch ${PROGRAM}; chmod +x ${PROGRAM}`;

function installIn(m, name, { env = {}, ...more } = {}) {
  const environment = { PATH: `${m.at('bin')}:/usr/bin:/bin`, HOME: m.home, ...env };
  const job = { folder: m.at('project'), home: m.home, trusted: true, packageManager: 'npm', environment };
  return install(serverToInstall(name), { ...job, token: CancellationToken.None, onProgress() {}, ...more });
}

test.each([
  ['python', 'pyright'],
  ['Python', 'pyright'],
  ['.py', 'pyright'],
  ['shellscript', 'bash-language-server'],
  ['bash', 'bash-language-server'],
  ['php', 'intelephense'],
  ['go', 'gopls'],
  ['scss', 'css'],
  ['dockerfile', 'dockerfile-ls'],
  ['javascriptreact', 'typescript-language-server'],
])('%s names %s', (word, name) => expect(serverToInstall(word).name).toBe(name));

test('what we cannot install gets the next step', async () => {
  expect(() => serverToInstall('pyrite')).toThrow('No built-in server');
  expect(() => serverToInstall('pyrigth')).toThrow('Did you mean pyright?');
  await expect(installIn(machine(), 'ruby')).rejects.toThrow('`gem install ruby-lsp`');
  expect(await installIn(machine(), 'typescript')).toContain('nothing to install');
});

test.each([
  ['fails', `${succeeds}; echo no space left >&2; exit 3`, /npm ended with 3.*no space left/s],
  ['installs nothing', 'exit 0', /has no program pyright-langserver/],
  ['is killed', `${succeeds}; kill -9 $$`, /ended with SIGKILL/],
  ['is cancelled', `${succeeds}; echo halfway; sleep 600`, /cancelled/],
])('an install that %s leaves the earlier one, and nothing else', async (_, script, message) => {
  const m = machine();
  m.program('bin/npm', succeeds);
  await installIn(m, 'pyright');
  const { executable } = m.route('a.py').entry;
  const listing = () => readdirSync(m.at('home/.mework/sextant/servers/pyright'));
  const before = listing();

  m.program('bin/npm', script);
  const source = new CancellationTokenSource();
  const onProgress = (line) => line === 'halfway' && source.cancel();
  await expect(installIn(m, 'pyright', { token: source.token, onProgress })).rejects.toThrow(message);
  expect(m.route('a.py').entry.executable).toBe(executable);
  expect(listing()).toEqual(before);

  m.program('bin/npm', succeeds);
  await installIn(m, 'pyright');
  expect(m.route('a.py').entry.executable).not.toBe(executable);
});

test("the package manager gets no credentials, and none of the project's configuration or programs", async () => {
  const m = machine();
  m.program('bin/npm', `env > ${m.at('seen')}; ${succeeds}`);
  for (const folder of ['node_modules/.bin', 'tools']) m.program(`project/${folder}/npm`, 'exit 1');
  const PATH = [
    m.at('project/node_modules/.bin'),
    m.at('project/tools'),
    'tools',
    m.at('bin'),
    '/usr/bin',
    '/bin',
  ].join(':');
  const env = { PATH, NPM_TOKEN: 'leak', npm_execpath: 'x', npm_config_registry: 'leak', NPM_CONFIG_CACHE: 'kept' };
  await installIn(m, 'pyright', { env, trusted: false });
  const seen = readFileSync(m.at('seen'), 'utf8');
  expect(seen).toContain('NPM_CONFIG_CACHE=kept');
  expect(seen).not.toMatch(/leak|\/project/);
});

test('a missing package manager is never replaced by another', async () => {
  const m = machine();
  m.program('bin/npm', succeeds);
  const failure = installIn(m, 'pyright', { packageManager: 'pnpm', env: { PATH: m.at('bin') } });
  await expect(failure).rejects.toThrow('pnpm is not on PATH');
});

test('gopls goes through the real `go install`, here from a local proxy with a stand-in module', async () => {
  const m = machine();
  const { module, version } = serverToInstall('gopls').install;
  const versions = `proxy/${module}/@v`;
  const goMod = `module ${module}\n\ngo 1.21\n`;
  m.write(`source/${module}@${version}/go.mod`, goMod);
  m.write(`source/${module}@${version}/main.go`, 'package main\n\nfunc main() {}\n');
  m.write(`${versions}/list`, `${version}\n`);
  m.write(`${versions}/${version}.info`, { Version: version });
  m.write(`${versions}/${version}.mod`, goMod);
  const zip = m.at(`${versions}/${version}.zip`);
  const pack =
    'import sys, zipfile, pathlib\nwith zipfile.ZipFile(sys.argv[1], "w") as z:\n  for f in pathlib.Path().rglob("*"):\n    if f.is_file(): z.write(f)';
  execFileSync(path.join(await pythonPrefix(), 'bin', 'python'), ['-c', pack, zip], { cwd: m.at('source') });

  const go = path.join(await goPrefix(), 'bin', 'go');
  // Go's module cache is read-only otherwise, and could not be removed.
  m.program('bin/go', `GOFLAGS="$GOFLAGS -modcacherw" exec '${go}' "$@"`);
  const env = {
    GOPROXY: pathToFileURL(m.at('proxy')).href,
    GOSUMDB: 'off',
    GOTOOLCHAIN: 'local',
    GOFLAGS: '-mod=vendor',
    CGO_ENABLED: '0',
  };
  expect(await installIn(m, 'go', { env })).toContain(`Installed gopls (${module}@${version})`);
  expect(execFileSync(m.route('a.go').entry.executable, { encoding: 'utf8' })).toBe('');
});
