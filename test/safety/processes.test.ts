import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { QueryRequest } from '../../src/engine/protocol';
import { socketPath, VERSION } from '../../src/platform/locations';
import { MAX_SERVERS, MAX_SERVERS_IN_USE } from '../../src/servers/pool';
import { ENGINE, pidsIn, processesIn } from '../support/processes';
import { CLI, type Sandbox, sandboxForTest } from '../support/sandbox';
import { FAKE, files, FINE, hover, hovering, target } from './fakes';

const TREE = /eval\(atob|^sleep/;
const TYPESCRIPT = {
  'tsconfig.json': '{"compilerOptions": {"strict": true, "lib": ["es5"], "types": []}}',
  'a.ts': 'export function f(n: number) {}\n',
  'b.ts': "import { f } from './a';\nf(1);\n",
};

describe('a server with a child, both deaf to shutdown and SIGTERM, leaves nothing after', () => {
  const deaf = (entry = {}) =>
    hovering(
      ({ connection, require }) => {
        const never = () => new Promise(() => undefined);
        process.on('SIGTERM', () => undefined);
        require('child_process').spawn('sh', ['-c', 'trap "" TERM; exec sleep 600'], { stdio: 'inherit' });
        connection.onRequest('shutdown', never);
        connection.onNotification('exit', () => undefined);
        if (process.env['MUTE']) connection.onRequest('initialize', never);
      },
      { shutdownTimeout: 100, ...entry },
    );
  const kill = (signal: string) => async (sandbox: Sandbox) => process.kill((await sandbox.status()).enginePid, signal);

  describe.each([
    ['started', {}],
    ['mute', { env: { MUTE: '1' } }],
  ])('%s', (_state, entry) => {
    test.each([
      ['a changed entry', (sandbox: Sandbox) => (sandbox.configure({}), sandbox.status())],
      ['a terminated engine', kill('SIGTERM')],
      ['a killed engine', kill('SIGKILL')],
    ])('%s', async (_name, end) => {
      const sandbox = await sandboxForTest({ files, servers: { fake: deaf(entry) }, options: { warmupTimeout: 500 } });
      await hover(sandbox);
      await expect.poll(() => pidsIn(sandbox, TREE)).toHaveLength(2);
      await end(sandbox);
      await expect.poll(() => pidsIn(sandbox, TREE)).toEqual([]);
    });
  });

  test('startupTimeout', async () => {
    const fake = deaf({ env: { MUTE: '1' }, startupTimeout: 1000 });
    const sandbox = await sandboxForTest({ files, servers: { fake } });
    expect(await hover(sandbox)).toMatch(/^Unavailable: .*did not answer initialize within 1000 ms/);
    await expect.poll(() => pidsIn(sandbox, TREE)).toEqual([]);
  });

  test('a closed window, and the engine goes too', async () => {
    const sandbox = await sandboxForTest({ files, servers: { fake: deaf() } });
    const window = await sandbox.window();
    expect((await window.sendRequest(QueryRequest, { input: { operation: 'hover', ...target } })).text).toMatch(FINE);
    // This shortens the engine's 30 s. The server's own idle timer was set before.
    sandbox.configure({ servers: { fake: deaf() }, options: { idleTimeout: 1 } });
    window.dispose();
    await expect.poll(() => processesIn(sandbox)).toEqual([]);
  });
});

test('a killed tsserver gives a full answer, and a baseline outlives an idle server', async () => {
  const sandbox = await sandboxForTest({ files: TYPESCRIPT });
  const references = () => sandbox.ask('findReferences', { symbol: 'f', filePath: 'a.ts' });
  expect(await references()).toMatch(/^3 references/);
  const [tsserver] = pidsIn(sandbox, /tsserver\.js/);
  process.kill(tsserver, 'SIGKILL');
  expect(await references()).toMatch(/^3 references/);

  sandbox.configure({ options: { idleTimeout: 50, checkTimeout: 60_000 } });
  sandbox.write({ 'a.ts': 'export function f(n: string) {}\n' });
  await references();
  await expect.poll(() => pidsIn(sandbox, /tsserver\.js/)).toEqual([]);
  expect(await sandbox.ask('checkEdits')).toMatch(/^1 new error[^]*b\.ts\n {2}2:3/);
});

test('a folder that is deleted and made again is followed, by a new server, against the same baseline', async () => {
  const sandbox = await sandboxForTest({ files: TYPESCRIPT, options: { checkTimeout: 60_000 } });
  expect(await sandbox.ask('findReferences', { symbol: 'f' })).toMatch(/^3 references/);
  sandbox.remove('.');
  expect(await sandbox.ask('findReferences', { symbol: 'f' })).toMatch(/^Unavailable: .* is not a folder/);
  sandbox.write(TYPESCRIPT);
  expect(await sandbox.ask('findReferences', { symbol: 'f' })).toMatch(/^3 references/);
  sandbox.write({ 'b.ts': `${TYPESCRIPT['b.ts']}f('x');\n` });
  expect(await sandbox.ask('findReferences', { symbol: 'f' })).toMatch(/^4 references/);
  expect(await sandbox.ask('checkEdits')).toMatch(/^1 new error/);
});

test('a file that left its project, and was open when it came back, is a caller', async () => {
  const text = TYPESCRIPT['b.ts'];
  const sandbox = await sandboxForTest({ files: { ...TYPESCRIPT, 'c.ts': text } });
  const calls = () => sandbox.ask('incomingCalls', { symbol: 'f', filePath: 'a.ts' });
  expect(await calls()).toMatch(/^2 calls/);
  sandbox.remove('c.ts');
  // A new file that an import may name has the project's files listed again.
  sandbox.write({ 'f.json': '{}' });
  expect(await calls()).toMatch(/^1 call/);
  // An edit check opens a deleted file in the same way, to learn its old errors.
  const window = await sandbox.window();
  const uri = pathToFileURL(sandbox.path('c.ts')).href;
  await window.sendNotification('textDocument/didOpen', { textDocument: { uri, version: 1, text } });
  await window.sendNotification('sextant/dirty', { uri, dirty: true });
  await window.sendRequest('sextant/status', {});
  await calls();
  sandbox.write({ 'c.ts': text });
  expect(await calls()).toMatch(/^2 calls/);
});

describe('bounds', () => {
  const numbers = (count: number) => [...Array(count).keys()];
  const roots = (count: number) => Object.fromEntries(numbers(count).map((root) => [`r${root}/mark`, '']));

  test('300 files touched in 20 roots', async () => {
    const counting = hovering(
      ({ connection, texts }) => {
        connection.onNotification('textDocument/didClose', ({ textDocument }) => void texts.delete(textDocument.uri));
        connection.onRequest('textDocument/hover', () => ({ contents: `${texts.size}` }));
      },
      { rootMarkers: ['mark'] },
    );
    const names = numbers(300).map(
      (index) => `r${index < 150 ? 0 : 1 + Math.floor((index - 150) / 7.9)}/${index}.fake`,
    );
    const sources = Object.fromEntries(names.map((name) => [name, 'one']));
    const sandbox = await sandboxForTest({ files: { ...roots(20), ...sources }, servers: { fake: counting } });
    const open: number[] = [];
    for (const name of names) open.push(Number((await hover(sandbox, name)).split('\n').at(-1)));
    expect(Math.max(...open)).toBe(100);
    await expect.poll(() => pidsIn(sandbox, FAKE)).toHaveLength(MAX_SERVERS);
  });

  test('when every server is at work a new one is refused, and the surplus stops afterwards', async () => {
    const count = MAX_SERVERS_IN_USE + 1;
    const mute = hovering(undefined, { command: 'sleep', args: ['600'], rootMarkers: ['mark'] });
    const sources = Object.fromEntries(numbers(count).map((root) => [`r${root}/a.fake`, 'one']));
    const sandbox = await sandboxForTest({ files: { ...roots(count), ...sources }, servers: { fake: mute } });
    const caller = await sandbox.connect();
    const calls = Object.keys(sources).map((filePath) =>
      caller.sendRequest(QueryRequest, { input: { operation: 'hover', ...target, filePath } }),
    );
    expect((await Promise.race(calls)).text).toMatch(/^Incomplete: fake was not started, since 24 servers are at work/);
    caller.dispose();
    await expect.poll(() => pidsIn(sandbox, /sleep 600/)).toHaveLength(MAX_SERVERS);
  });

  test('50,000 ignored files cost no watch, and with few descriptors an outside edit is seen', async () => {
    const echoing = hovering(({ connection, texts }) =>
      connection.onRequest('textDocument/hover', () => ({ contents: [...texts.values()].join() })),
    );
    const sandbox = await sandboxForTest({ files: { ...files, '.gitignore': 'out\n' }, servers: { fake: echoing } });
    sandbox.run(
      'sh',
      '-c',
      'mkdir -p out/0; cd out; (cd 0; seq 500 | xargs touch); for n in $(seq 99); do cp -al 0 $n; done',
    );
    sandbox.run('sh', '-c', 'ulimit -n 64; exec "$@"', 'sh', process.execPath, CLI, 'status');
    expect(await hover(sandbox)).toMatch(/\none$/);
    sandbox.write({ 'new/b.fake': 'two' });
    expect(await hover(sandbox)).toContain('two');
    const watches = sandbox.run('sh', '-c', `cat /proc/${(await sandbox.status()).enginePid}/fdinfo/*`);
    expect(watches.match(/^inotify/gm)?.length ?? 0).toBeLessThanOrEqual(2);
  });
});

describe('the engine', () => {
  const status = async (sandbox: Sandbox) => (await sandbox.cli(['status'])).code;

  test("clients that race after a kill get one, past the stale socket and lock, and it is the user's alone", async () => {
    const sandbox = await sandboxForTest();
    const socket = socketPath(sandbox.home);
    await sandbox.killEngine();
    mkdirSync(`${socket}.lock`);
    utimesSync(`${socket}.lock`, 1, 1);
    expect(await Promise.all([1, 2, 3, 4, 5].map(() => status(sandbox)))).toEqual([0, 0, 0, 0, 0]);
    await expect.poll(() => pidsIn(sandbox, ENGINE)).toHaveLength(1);
    const state = path.join(sandbox.home, '.mework/sextant');
    const owned = [socket, path.dirname(socket), state, `${state}/pointer`, `${state}/engine.log`];
    expect(owned.map((file) => statSync(file).mode & 0o077)).toEqual([0, 0, 0, 0, 0]);
  });

  test('a read is answered though its engine dies, and accepts one more connection as it does', async () => {
    const sandbox = await sandboxForTest();
    await sandbox.killEngine();
    rmSync(socketPath(sandbox.home));
    let accepted = 0;
    const dying = createServer((socket) => {
      if (++accepted === 2) dying.close();
      socket.once('data', () => socket.destroy());
    }).listen(socketPath(sandbox.home));
    expect(await status(sandbox)).toBe(0);
    expect(accepted).toBe(2);
  });

  test("one whose socket was removed leaves its successor's alone", async () => {
    const sandbox = await sandboxForTest();
    const { enginePid } = await sandbox.status();
    rmSync(socketPath(sandbox.home));
    await status(sandbox);
    const successor = pidsIn(sandbox, ENGINE).filter((pid) => pid !== enginePid);
    process.kill(enginePid);
    await expect.poll(() => pidsIn(sandbox, ENGINE)).toEqual(successor);
    await status(sandbox);
    expect(pidsIn(sandbox, ENGINE)).toEqual(successor);
  });

  test('a new version runs beside an old one', async () => {
    const sandbox = await sandboxForTest();
    const { enginePid } = await sandbox.status();
    const dist = sandbox.path('../newer/dist');
    cpSync(path.dirname(CLI), dist, { recursive: true, filter: (file) => !/vendor$|\.map$/.test(file) });
    for (const bundle of ['engine.js', 'commands.js', 'cli.js'].map((name) => path.join(dist, name))) {
      writeFileSync(bundle, readFileSync(bundle, 'utf8').replaceAll(`"${VERSION}"`, '"99.0.0"'));
      chmodSync(bundle, 0o755);
    }
    sandbox.run(process.execPath, `${dist}/cli.js`, 'status');
    expect(pidsIn(sandbox, ENGINE)).toHaveLength(2);
    sandbox.run(process.execPath, `${dist}/cli.js`, 'stop');
    await expect.poll(() => pidsIn(sandbox, ENGINE)).toEqual([enginePid]);
  });
});

test('queries leave the tree as it was, and a build needs no lock of ours', async () => {
  const sandbox = await sandboxForTest({
    tools: ['rust-analyzer', 'clangd', 'pyright'],
    options: { warmupTimeout: 150_000 },
    files: {
      ...TYPESCRIPT,
      '.gitignore': '/target\n',
      'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': '#![no_std]\npub fn f() {}\n',
      'a.py': 'def f(): pass\n',
      'a.c': 'void f(void) {}\n',
    },
  });
  const command = { directory: sandbox.folder, file: 'a.c', command: 'cc -c a.c' };
  sandbox.write({ 'compile_commands.json': JSON.stringify([command]) });
  sandbox.commit();
  for (const filePath of ['a.ts', 'a.py', 'a.c', 'src/lib.rs']) {
    expect(await sandbox.ask('findReferences', { symbol: 'f', filePath })).toMatch(/^\d references?/);
  }
  expect(await sandbox.ask('diagnostics', { filePath: 'src/lib.rs' })).toMatch(/^no errors/i);
  expect(sandbox.git('status', '--porcelain')).toBe('?? Cargo.lock\n');
  // Holds the lock that rust-analyzer's own check takes.
  const lock = sandbox.run('find', 'target', '-name', '.cargo-lock').trim();
  expect(lock).toBe('target/rust-analyzer/debug/.cargo-lock');
  expect(sandbox.run('flock', lock, 'sh', '-c', 'timeout 60 cargo build 2>&1')).toMatch(/Finished/);
});
