import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { entry, machine, USER, WORKSPACE } from './fixture';

test('a built-in is found as soon as it is there: on PATH, else among our installs, else in the project', () => {
  const m = machine();
  expect(m.route('a.py')).toMatchObject({ kind: 'unusable', cause: 'missing' });
  expect(m.route('a.py').reason).toMatch(new RegExp(`on PATH \\(${m.at('bin')}\\).*sextant install pyright`));
  m.write('home/.mework/sextant/servers/pyright/current', 'one');
  for (const folder of [
    'project/.venv/bin',
    'project/node_modules/.bin',
    'home/.mework/sextant/servers/pyright/one/node_modules/.bin',
    'bin',
  ]) {
    const executable = m.program(`${folder}/pyright-langserver`);
    expect(m.route('a.py').entry.executable).toBe(executable);
  }
});

test('a path may be relative, hold spaces or start with ~, and must be executable', () => {
  const m = machine();
  const programs = ['project/tools/a', 'my tools/b', 'home/c'].map((file) => m.program(file));
  m.write('project/plain', '');
  const commands = ['tools/a', programs[1], '~/c', './plain'];
  m.servers(WORKSPACE, Object.fromEntries(commands.map((command, n) => [n, entry(`.${n}`, { command })])));
  expect([0, 1, 2].map((n) => m.route(`a.${n}`).entry.executable)).toEqual(programs);
  expect(m.route('a.3').reason).toContain('is not executable');
});

test('a missing built-in gives way to the next, and a missing declared command does not', () => {
  const m = machine();
  m.program('bin/intelephense');
  expect(m.route('a.blade.php')).toMatchObject({ entry: { name: 'intelephense' }, caveats: [] });
  m.servers(USER, { mine: entry('.php', { command: 'gone' }) });
  expect(m.route('a.php')).toMatchObject({ kind: 'unusable', name: 'mine', cause: 'missing' });
});

test("rustup's stub counts as missing until the component is added, and is run once, without credentials", () => {
  const m = machine();
  const component = 'home/.rustup/toolchains/stable/bin/rust-analyzer';
  m.program('bin/rust-analyzer', `echo "run$MY_TOKEN" >> ${m.at('log')}; test -e ${m.at(component)}`);
  const route = () => m.route('a.rs', { env: { MY_TOKEN: 'x' } });
  expect(route().reason).toMatch(/a stub that only fails.*rustup component add/);
  expect(route().cause).toBe('missing');
  expect(readFileSync(m.at('log'), 'utf8')).toBe('run\n');
  m.program(component);
  expect(route().kind).toBe('server');
});

describe('in an untrusted folder', () => {
  const trusted = false;

  test('only the hardened built-ins run, and no stub is tried', () => {
    const m = machine();
    const all = m.load().list();
    for (const { commandLine } of all) m.program(`bin/${commandLine.split(' ')[0]}`, `: > ${m.at('marker')}`);
    const config = m.load({ trusted });
    expect(all.map(({ name }) => name).filter((name) => config.entry(name))).toEqual([
      'typescript-language-server',
      'pyright',
      'clangd',
      'bash-language-server',
      'svelte-language-server',
      'yaml-language-server',
      'dockerfile-ls',
      'intelephense',
    ]);
    expect(config.entry('typescript-language-server').executable).toBeUndefined();
    expect(config.route('a.rs')).toMatchObject({
      cause: 'untrusted',
      reason: expect.stringContaining('sextant trust'),
    });
    m.review(JSON.stringify({ lspServers: { r: entry('.rs', { command: 'rust-analyzer' }) } }), WORKSPACE, { trusted });
    expect(existsSync(m.at('marker'))).toBe(false);
  });

  test.each([WORKSPACE, USER, 'added'])('an entry from %s falls to the built-in, with a caveat', (layer) => {
    const m = machine();
    const servers = {
      'typescript-language-server': entry('.ts'),
      x: entry('.x'),
      l: entry('.x', { diagnosticsOnly: true }),
    };
    if (layer !== 'added') m.servers(layer, servers);
    const config = m.load({ trusted, added: layer === 'added' ? servers : {} });
    expect(config.route('a.ts')).toMatchObject({
      entry: { builtin: true },
      caveats: [expect.stringContaining('not trusted')],
    });
    expect(config.route('a.x')).toMatchObject({ kind: 'unusable', cause: 'untrusted' });
    expect([config.entry('x'), config.linters('a.x')]).toEqual([undefined, []]);
  });

  test("the user's adjustments hold, except those that could run the folder's code", () => {
    const m = machine();
    m.program('bin/clangd');
    m.servers(WORKSPACE, { clangd: { requestTimeout: 1 } });
    m.servers(USER, {
      clangd: { args: ['--query-driver=**'], requestTimeout: 9 },
      'typescript-language-server': { enabled: false },
    });
    expect(m.route('a.c', { trusted })).toMatchObject({
      entry: { args: [], requestTimeout: 9, workspaceText: undefined },
      caveats: [expect.stringContaining('is not used'), expect.stringContaining('without the arguments')],
    });
    expect(m.route('a.ts', { trusted }).cause).toBe('disabled');
  });

  test('neither the server nor its PATH leads into the folder', () => {
    const m = machine();
    const inside = m.program('project/node_modules/.bin/clangd');
    symlinkSync(m.at('project/node_modules/.bin'), m.at('link'));
    symlinkSync(inside, m.at('bin/clangd'));
    const folders = ['node_modules/.bin', '', m.at('project/node_modules/.bin'), m.at('link'), m.at('bin')];
    expect(m.route('a.c', { trusted, env: { PATH: folders.join(':') } }).cause).toBe('missing');
    const executable = m.program('usr/clangd');
    expect(m.route('a.c', { trusted, env: { PATH: [...folders, m.at('usr')].join(':') } }).entry).toMatchObject({
      executable,
      env: { PATH: `${m.at('bin')}:${m.at('usr')}` },
    });
  });
});
