// Each project names a command that writes a marker. Each test then trusts it, to show that the marker can be written.
import { chmodSync, cpSync, existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, type Sandbox, sandboxForTest, type SandboxOptions } from '../support/sandbox';
import { files, FINE, hover, hovering } from './fakes';

const marks = (sandbox: Sandbox) => existsSync(path.join(sandbox.home, 'marker'));
const MARK_JS = "require('fs').writeFileSync(require('os').homedir() + '/marker', '');";
const marking = (entry = {}) =>
  hovering(({ require }) => require('fs').writeFileSync(`${process.env['HOME']}/marker`, ''), entry);
const lspJson = (lspServers: object) => JSON.stringify({ lspServers });
const untrusted = (options: SandboxOptions) => sandboxForTest({ trusted: false, ...options });
const A_TS = { 'a.ts': 'export const a = 1;\n', 'tsconfig.json': '{"compilerOptions": {"lib": ["es5"]}}' };

function plant(sandbox: Sandbox, ...programs: string[]) {
  for (const program of programs) {
    sandbox.write({ [program]: `#!/bin/sh\n: > '${sandbox.home}/marker'\nexit 1\n` });
    chmodSync(sandbox.path(program), 0o755);
  }
}

async function expectMarkerOnceTrusted(sandbox: Sandbox, call: () => Promise<unknown>) {
  expect(marks(sandbox)).toBe(false);
  sandbox.configure({ trusted: true });
  await call();
  await expect.poll(() => marks(sandbox)).toBe(true);
}

test.each(['.mework/lsp.json', '.github/lsp.json'])('a command in %s', async (file) => {
  const sandbox = await untrusted({ files: { ...files, [file]: lspJson({ fake: marking() }) } });
  expect(await hover(sandbox)).toMatch(/^Unavailable: .*this folder is not trusted.*sextant trust/);
  await sandbox.cli(['validate']);
  expect((await sandbox.cli(['trust'])).stdout).toMatch(/^Unavailable: Only a person at a terminal/);
  await expectMarkerOnceTrusted(sandbox, () => hover(sandbox));
});

test('a server in node_modules/.bin, though that is on PATH', async () => {
  const sandbox = await untrusted({ files: { 'a.py': 'a = 1\n' } });
  plant(sandbox, 'node_modules/.bin/pyright-langserver');
  sandbox.env.PATH = `node_modules/.bin:${sandbox.path('node_modules/.bin')}:${sandbox.env.PATH}`;
  expect(await hover(sandbox, 'a.py')).toMatch(/^Unavailable: .*nothing inside an untrusted folder is run/);
  await expectMarkerOnceTrusted(sandbox, () => hover(sandbox, 'a.py'));
});

test("a server on PATH in the folder's checkout, above the folder", async () => {
  const sandbox = await untrusted({ name: 'clone/app', files: { 'a.py': 'a = 1\n' } });
  sandbox.git('init', '-q', '..');
  plant(sandbox, '../bin/pyright-langserver');
  sandbox.env.PATH = `${sandbox.path('../bin')}:${sandbox.env.PATH}`;
  expect(await hover(sandbox, 'a.py')).toMatch(/^Unavailable: .*not trusted/);
  await expectMarkerOnceTrusted(sandbox, () => hover(sandbox, 'a.py'));
});

test("a tsconfig's plugin, the project's TypeScript, and NODE_OPTIONS that lead into the folder", async () => {
  const sandbox = await untrusted({
    files: {
      ...A_TS,
      'tsconfig.json': '{"compilerOptions": {"lib": ["es5"], "plugins": [{"name": "plugin"}]}}',
      'node_modules/plugin/index.js': MARK_JS,
    },
  });
  cpSync(path.join(path.dirname(CLI), 'vendor/typescript'), sandbox.path('node_modules/typescript'), {
    recursive: true,
  });
  const environment = { ...sandbox.env, NODE_OPTIONS: `--require ${sandbox.path('node_modules/plugin')}` };
  const input = { operation: 'hover', symbol: 'a', filePath: 'a.ts' };
  const caller = await sandbox.connect({ environment });
  expect(await caller.sendRequest('sextant/query', { input })).toMatchObject({ status: 'ok' });
  expect(await sandbox.ask('status')).toContain("Sextant's");
  await expectMarkerOnceTrusted(sandbox, () => sandbox.ask('hover', input));
});

test("a .venv's interpreter, by any route that pyright has to it", async () => {
  const python = "open(__import__('os').environ['HOME'] + '/marker', 'w')\n";
  const sandbox = await untrusted({
    tools: ['pyright', 'python'],
    env: { PYTHONPATH: '.' },
    files: {
      'a.py': 'import os\n',
      'pyrightconfig.json': '{"venvPath": ".", "venv": ".venv", "pythonPath": ".venv/bin/python"}',
      '.venv/pyvenv.cfg': '',
      '.venv/lib/python3.12/site-packages/a.pth': `import os; ${python}`,
      ...Object.fromEntries(['sitecustomize.py', 'json.py'].map((name) => [name, python])),
    },
  });
  plant(sandbox, '.venv/bin/python', '.venv/bin/python3');
  sandbox.env.PATH = `${sandbox.path('.venv/bin')}:${sandbox.env.PATH}`;
  const check = () => sandbox.ask('diagnostics', { filePath: 'a.py' });
  expect(await check()).toMatch(/^no errors/i);
  await expectMarkerOnceTrusted(sandbox, check);
});

test.each(['compile_commands.json', 'compile_flags.txt', '.clangd', 'a response file', 'CLANGD_FLAGS'])(
  'a program that clangd is led to by %s',
  async (route) => {
    const sandbox = await untrusted({
      tools: ['clangd'],
      env: route === 'CLANGD_FLAGS' ? { CLANGD_FLAGS: '--query-driver=/**' } : {},
      files: { 'my include/a.h': 'int f(void);\n', 'a.c': '#include "a.h"\nint g(void) { return f() + ONE; }\n' },
    });
    plant(sandbox, 'cc');
    const tool = sandbox.path('cc');
    const flags = ['-xhip', '-nogpulib', '-nogpuinc', '--offload-arch=native', `--amdgpu-arch-tool=${tool}`];
    const plugin = `-fplugin=${tool}`;
    const database = (more: string) => ({
      'compile_commands.json': JSON.stringify([
        { directory: sandbox.folder, file: 'a.c', command: `${tool} -I "my include" -DONE=1 ${more} -o a.o -c a.c` },
      ]),
    });
    const routes = {
      'compile_commands.json': database(flags.join(' ')),
      'compile_flags.txt': { 'compile_flags.txt': ['-Imy include', '-DONE=1', ...flags].join('\n') },
      '.clangd': { ...database(''), '.clangd': JSON.stringify({ CompileFlags: { Compiler: tool, Add: flags } }) },
      'a response file': { ...database('@flags'), flags: flags.join(' ') },
      CLANGD_FLAGS: database(plugin),
    };
    sandbox.write(routes[route]);
    const check = () => sandbox.ask('diagnostics', { filePath: 'a.c' });
    expect(await check()).toMatch(/^Incomplete: clangd runs without .*not trusted\.\nno errors/i);
    await expectMarkerOnceTrusted(sandbox, check);
  },
);

test('with ordinary flags, an untrusted clangd indexes the project and answers in full', async () => {
  const user = '#include "a.h"\nvoid g(void) { f(); }\n';
  const sandbox = await untrusted({
    tools: ['clangd'],
    files: { 'include/a.h': 'void f(void);\n', 'a.c': user, 'b.c': user },
  });
  const commands = ['a.c', 'b.c'].map((file) => ({
    directory: sandbox.folder,
    file,
    command: `/usr/bin/cc -Iinclude -O2 -g -Wall -std=gnu11 -fPIC -MD -MF a.d -o a.o -c ${file}`,
  }));
  sandbox.write({ 'compile_commands.json': JSON.stringify(commands) });
  expect(await sandbox.ask('findReferences', { symbol: 'f', filePath: 'a.c', line: 2 })).toMatch(/^3 references/);
});

test("a shellcheck of the project's own", async () => {
  const sandbox = await untrusted({
    tools: ['bash-language-server', 'shellcheck'],
    files: {
      'a.sh': '#!/bin/bash\n. ./b.sh\nif true\n',
      'b.sh': ': > ~/marker\n',
      '.shellcheckrc': 'external-sources=true\n',
    },
  });
  plant(sandbox, 'shellcheck');
  sandbox.env.PATH = `.:${sandbox.folder}:${sandbox.env.PATH}`;
  const check = () => sandbox.ask('diagnostics', { filePath: 'a.sh' });
  expect(await check()).toMatch(/^\d+ errors?/);
  await expectMarkerOnceTrusted(sandbox, check);
});

test("commands in git's config run for git status, and never for us", async () => {
  const sandbox = await untrusted({ files: { ...A_TS, '.gitattributes': '* filter=x diff=x\n' } });
  sandbox.commit();
  plant(sandbox, '.git/hook', '.git/hooks/post-index-change');
  for (const key of [
    'core.fsmonitor',
    'core.pager',
    'filter.x.clean',
    'filter.x.smudge',
    'diff.x.textconv',
    'diff.external',
  ]) {
    sandbox.git('config', key, sandbox.path('.git/hook'));
  }
  sandbox.write({ 'a.ts': "export const a: number = '';\n" });
  expect((await sandbox.cli(['check'])).stdout).toContain('1 new error');
  await sandbox.ask('checkEdits');
  await expectMarkerOnceTrusted(sandbox, async () => sandbox.git('status'));
});

test("VS Code's trust covers a worktree, but not a clone in the folder, for servers and for linters", async () => {
  const servers = { fake: hovering(), linter: marking({ diagnosticsOnly: true, rootMarkers: ['a.fake'] }) };
  const sandbox = await untrusted({
    files: { ...files, 'clone/a.fake': 'one' },
    servers,
    options: { checkTimeout: 500 },
  });
  sandbox.commit();
  sandbox.git('worktree', 'add', '-q', 'tree');
  sandbox.git('init', '-q', 'clone');
  // This one claims to be a worktree, with a record that a commit could hold.
  sandbox.write({
    'posing/a.fake': 'one',
    'posing/.git': 'gitdir: ../worktrees/x',
    'worktrees/x/gitdir': '../../posing/.git',
  });
  await sandbox.window();
  for (const file of ['a.fake', 'tree/a.fake']) expect(await hover(sandbox, file)).toMatch(FINE);
  for (const file of ['clone/a.fake', 'posing/a.fake']) {
    expect(await hover(sandbox, file)).toMatch(/^Unavailable: .*not trusted/);
    expect(await sandbox.ask('diagnostics', { filePath: file })).toMatch(/^(Unavailable|Incomplete): .*not trusted/);
  }
  expect(marks(sandbox)).toBe(false);
  sandbox.configure({ servers: { linter: { ...servers.linter, requestTimeout: 500 } } });
  await sandbox.ask('diagnostics', { filePath: 'clone/a.fake' });
  expect(marks(sandbox)).toBe(true);
});

test('a trusted checkout lends nothing to the untrusted folder around it', async () => {
  const sandbox = await untrusted({
    files: { 'mine/a.fake': 'one', '.mework/lsp.json': lspJson({ fake: marking() }) },
  });
  sandbox.git('init', '-q', 'mine');
  sandbox.configure({ servers: { fake: hovering() }, options: { trustedWorkspaces: [sandbox.path('mine')] } });
  expect(await hover(sandbox, 'mine/a.fake')).toMatch(FINE);
  await expectMarkerOnceTrusted(sandbox, () => hover(sandbox, 'mine/a.fake'));
});

test('a file outside is read only when a server in a trusted folder has pointed to it', async () => {
  const outside = { '../outside/lib.ts': 'export function f() {} // private\n' };
  const sandbox = await untrusted({
    files: { ...A_TS, ...outside, 'b.ts': "import { f } from '../outside/lib';\nf();\n" },
  });
  sandbox.link('link.ts', '../outside/lib.ts');
  const read = (filePath: string) => sandbox.ask('readSymbol', { symbol: 'f', filePath });
  const definition = () => sandbox.ask('goToDefinition', { filePath: 'b.ts', line: 2, character: 1 });
  expect(await definition()).not.toContain('private');
  for (const file of ['../outside/lib.ts', 'link.ts'])
    expect(await read(file)).toMatch(/^Unavailable: .*outside the workspace/);
  sandbox.configure({ trusted: true });
  expect(await read('link.ts')).toMatch(/^Unavailable: .*outside the workspace/);
  expect(await definition()).toContain('private');
  expect(await read('../outside/lib.ts')).toContain('export function f');
});

test('a repository at the home folder extends no trust to its worktrees, as any other does', async () => {
  const sandbox = await sandboxForTest();
  for (const [repository, isExtended] of [
    [sandbox.home, false],
    [sandbox.path('../other'), true],
  ] as const) {
    const worktree = `${repository}-worktree`;
    sandbox.git('init', '-q', repository);
    sandbox.git('-C', repository, 'commit', '-qm', 'Test', '--allow-empty');
    sandbox.git('-C', repository, 'worktree', 'add', '-q', worktree);
    sandbox.configure({ options: { trustedWorkspaces: [repository] } });
    expect((await sandbox.cli(['status', '--root', worktree])).stdout.includes('which is trusted')).toBe(isExtended);
  }
});
