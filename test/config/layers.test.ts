import { rmSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CATALOG } from '../../src/config/catalog';
import { COPILOT_USER, COPILOT_WORKSPACE, entry, machine, USER, WORKSPACE } from './fixture';

const states = (config, name) => config.list().flatMap((listed) => (listed.name === name ? listed.state : []));

test('each layer outranks the next, and a removed file counts on the next call', () => {
  const m = machine();
  const files = [WORKSPACE, COPILOT_WORKSPACE, USER, COPILOT_USER];
  files.forEach((file, index) => m.servers(file, { [`s${index}`]: entry('.ts') }));
  const added = { extra: entry('.ts') };
  const winners = files.map((file) => {
    const { name } = m.route('a.ts', { added }).entry;
    rmSync(m.at(file));
    return name;
  });
  expect(winners).toEqual(['s0', 's1', 's2', 's3']);
  expect(m.route('a.ts', { added }).entry).toMatchObject({ name: 'extra', layer: 'extension' });
  expect(m.route('a.ts').entry).toMatchObject({ name: 'typescript-language-server', executable: undefined });
});

test('the first written entry wins, whatever the names', async () => {
  const m = machine();
  const names = fc.uniqueArray(fc.constantFrom('b', '10', '2', '1', '__proto__', 'constructor', 'a'), { minLength: 1 });
  await fc.assert(
    fc.property(names, (order) => {
      m.write(WORKSPACE, `{"lspServers":{${order.map((name) => `"${name}":${JSON.stringify(entry('.x'))}`)}}}`);
      expect(m.route('a.x').entry.name).toBe(order[0]);
      expect(
        m
          .load()
          .list()
          .slice(0, order.length)
          .map(({ name, state }) => [name, state]),
      ).toEqual(order.map((name, index) => [name, index === 0 ? 'installed' : 'shadowed']));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('an entry replaces its namesake whole, extensions included', () => {
  const m = machine();
  m.program('bin/pyright-langserver');
  m.servers(USER, { pyright: entry('.py') });
  expect(m.route('a.py').entry).toMatchObject({ builtin: false, args: [], rootMarkers: [] });
  expect(m.route('a.pyi').kind).toBe('unclaimed');
  expect(states(m.load(), 'pyright')).toEqual(['installed', 'shadowed']);
});

test('adjustments stack key by key, and keep the entry in its place', () => {
  const m = machine();
  m.program('bin/pyright-langserver');
  m.servers(USER, { pyright: { settings: { a: 1 }, requestTimeout: 7, enabled: false } });
  expect(m.route('a.py')).toMatchObject({ kind: 'unusable', cause: 'disabled' });
  m.servers(WORKSPACE, { pyright: { settings: { b: 2 }, enabled: true } });
  const { entry: pyright } = m.route('a.py');
  expect(pyright).toMatchObject({ layer: 'builtin', builtin: true, args: ['--stdio'], requestTimeout: 7 });
  expect(pyright.settings).toEqual({ b: 2 });
  expect(pyright.workspaceText).toContain('"b": 2');
  m.servers(COPILOT_USER, { other: entry('.py') });
  expect(m.route('a.py').entry.name).toBe('other');
});

test.each([
  [{ command: 'srv' }, '"extensionToLanguage" is missing'],
  [{ extensionToLanguage: { '.ts': 'x' } }, '"command" is missing'],
  [entry('.ts', { command: ['srv'] }), '"command" must be one string'],
  [entry('.ts', { extensionToLanguage: {} }), 'must not be empty'],
  [entry('.ts', { args: ['a', 1] }), 'each value in "args" must be a string'],
  [entry('.ts', { args: ['a\0'] }), 'NUL'],
  [entry('.ts', { transport: 'socket' }), '"transport" must be "stdio"'],
  [entry('.ts', { startupTimeout: 2 ** 31 }), 'whole number of milliseconds'],
  [entry('.ts', { requestTimeout: 0 }), 'whole number of milliseconds'],
  [entry('.ts', { env: { A: '${NOPE}' } }), 'NOPE is not set'],
  [entry('.ts', { args: ['${constructor}'] }), 'constructor is not set'],
  [{ enabled: 'no' }, 'true or false'],
  [null, 'must be an object'],
])('a faulty entry is rejected alone, replaces nothing, and is named in the answer: %j', (faulty, cause) => {
  const m = machine();
  m.servers(WORKSPACE, { 'typescript-language-server': faulty, good: entry('.x') });
  expect(m.route('a.ts')).toMatchObject({ entry: { builtin: true }, caveats: [expect.stringContaining(cause)] });
  expect(m.route('a.x')).toMatchObject({ entry: { name: 'good' }, caveats: [] });
  expect(states(m.load(), 'typescript-language-server')).toEqual(['rejected', 'installed']);
});

test('a rejected entry is named only where it would have answered', () => {
  const m = machine();
  m.servers(WORKSPACE, { first: entry('.x'), 'bad name': entry('.x'), 'no way': entry('.y'), lost: { args: [] } });
  expect(m.route('a.x').caveats).toEqual([]);
  expect(m.route('a.y')).toMatchObject({ kind: 'unusable', cause: 'rejected', name: 'no way' });
  expect(m.route('a.z').reason).toMatch(/claims \.z files.*"lost".*no lower entry/);
});

test.each([
  ['{\n"lspServers": {\n"a": {} "b": {} } }', ':3: a comma was expected'],
  ['{\n  "zls": {}\n}', ':2: it has no "lspServers"'],
  ['{"lspServers": []}', 'must be an object'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'save it as UTF-8'],
  ['['.repeat(100_000), 'nested more than 64'],
  ['[}'.repeat(100_000), 'nested more than 64'],
  [{ lspServers: { ...Array(201).fill({}) } }, 'more than 200 entries'],
  [`${' '.repeat(300_000)}{}`, 'larger than 256 KB'],
])('an ignored file is named with its cause (%#)', (text, cause) => {
  const m = machine();
  m.write(WORKSPACE, text);
  expect(m.load().problems).toEqual([expect.stringContaining(cause)]);
  expect(m.route('a.ts').caveats).toEqual(m.load().problems);
});

test('an empty file is ignored, but changes no answer', () => {
  const m = machine();
  m.write(WORKSPACE, '{}');
  expect(m.load().problems).toHaveLength(1);
  expect(m.route('a.ts').caveats).toEqual([]);
});

test("a BOM, CRLF, comments, trailing commas and Copilot CLI's spellings are fine", () => {
  const m = machine();
  m.write(
    COPILOT_WORKSPACE,
    '\uFEFF// mine\r\n{"lspServers": {"_comment": "x", "s": {"command": "srv", /* c */ "rootUri": "web",\r\n' +
      '"requestTimeoutMs": 9, "fileExtensions": {".x": "x",},},},}',
  );
  expect(m.route('a.x')).toMatchObject({
    entry: { workspaceFolder: m.at('project/web'), requestTimeout: 9, startupTimeout: 30_000, maxRestarts: 3 },
    caveats: [],
  });
});

test.each([
  ['a.RS', 'rust'],
  ['a.b.rs', 'rust'],
  ['rs', undefined],
  ['cars', undefined],
  ['a.blade.php', 'blade'],
  ['blade.php', 'php'],
  ['Dockerfile', 'docker'],
  ['web.dockerfile', 'docker'],
  ['dir.rs/README', undefined],
  ['go.mod', 'gomod'],
])('%s has the language %s', (file, language) => {
  const m = machine();
  const extensionToLanguage = {
    '.Rs': 'rust',
    php: 'php',
    '.blade.php': 'blade',
    Dockerfile: 'docker',
    'go.mod': 'gomod',
  };
  m.servers(USER, { s: { command: 'srv', extensionToLanguage } });
  expect(m.route(file).entry?.languageOf(m.at(file))).toBe(language);
});

test('variables expand for each caller, and are never shown expanded', () => {
  const m = machine();
  const args = [
    '${KEY}',
    '${NO:-a}${EMPTY:-b}',
    '${NO:-}',
    '${NO:-${workspaceFolder}/c}',
    '${CLAUDE_PROJECT_DIR}',
    '$KEY',
  ];
  m.servers(WORKSPACE, { s: entry('.x', { args, env: { K: '${KEY}' } }), t: entry('.y', { command: '/no/${KEY}' }) });
  const [first, second] = ['hunter2${EMPTY}', 'other'].map((KEY) => m.route('a.x', { env: { KEY, EMPTY: '' } }).entry);
  expect(first.args).toEqual(['hunter2${EMPTY}', 'ab', '', m.at('project/c'), m.at('project'), '$KEY']);
  expect(second.env).toEqual({ K: 'other' });
  expect(second.fingerprint).toBe(first.fingerprint);
  const config = m.load({ env: { KEY: 'hunter2' } });
  const shown = [config.list(), config.route('a.y'), first.commandLine, first.workspaceText];
  expect(JSON.stringify(shown)).not.toContain('hunter2');
  expect(m.route('a.x')).toMatchObject({ cause: 'rejected' });
});

test('every edit is seen at once, and changes only its own fingerprint', () => {
  const m = machine();
  const seen = Array.from({ length: 10 }, (_, digit) => {
    m.servers(WORKSPACE, { a: entry('.a', { args: [`${digit}`] }), b: entry('.b', { description: `${digit}` }) });
    return ['a', 'b'].map((name) => m.load().entry(name).fingerprint);
  });
  expect([0, 1].map((index) => new Set(seen.map((pair) => pair[index])).size)).toEqual([10, 1]);
});

test('a linter claims nothing, and one that cannot run is named', () => {
  const m = machine();
  m.servers(WORKSPACE, {
    lint: entry('.ts', { diagnosticsOnly: true }),
    gone: entry('.ts', { diagnosticsOnly: true, command: 'gone' }),
  });
  const config = m.load();
  expect(config.route('a.ts')).toMatchObject({ entry: { builtin: true }, caveats: [] });
  expect(config.linters('a.ts').map(({ name }) => name)).toEqual(['lint']);
  expect(config.linterCaveats('a.ts')).toEqual([expect.stringContaining('"gone" was not found')]);
});

test('each key of the catalog reaches its own server', () => {
  const m = machine();
  for (const { entry } of CATALOG) m.program(`bin/${entry.command}`);
  const config = m.load({ env: { PSES_BUNDLE_PATH: '/pses' } });
  for (const { name, entry } of CATALOG) {
    for (const key of Object.keys(entry.extensionToLanguage)) {
      expect(config.route(key.replace(/^\./, 'a.')).entry.name).toBe(name);
    }
  }
  expect(m.route('a.ps1').reason).toContain('PSES_BUNDLE_PATH is not set');
});

test('no text makes loading or reviewing throw', async () => {
  const m = machine();
  const keys = fc.constantFrom(
    'command',
    'args',
    'env',
    'extensionToLanguage',
    'enabled',
    'rootUri',
    'cmd',
    '__proto__',
  );
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('srv', 'srv -x', '${A}', 'file://%', ['srv'], { x: 'x' }),
  );
  const servers = fc.dictionary(fc.constantFrom('pyright', 'a', 'b c'), fc.oneof(value, fc.dictionary(keys, value)));
  const file = fc.oneof(
    servers,
    fc.record({ lspServers: servers, options: value }),
    fc.record({ servers: value }),
    value,
  );
  await fc.assert(
    fc.property(file, fc.option(fc.nat(200), { freq: 2, nil: undefined }), (content, cut) => {
      const text = JSON.stringify(content).slice(0, cut);
      m.write(USER, text);
      expect(m.load().list().length).toBeGreaterThanOrEqual(CATALOG.length);
      const review = m.review(text, USER);
      for (const fix of review.findings.flatMap((finding) => review.quickFixes(finding))) {
        if (fix.text) expect(m.review(fix.text, USER).file.ignored?.kind, fix.text).not.toBe('syntax');
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
