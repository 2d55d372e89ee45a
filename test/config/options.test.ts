import { lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isListedAsTrusted, setListedTrust } from '../../src/config/trust';
import { Unavailable } from '../../src/platform/report';
import { machine, USER, WORKSPACE } from './fixture';

test("options come from the user's file alone, and a faulty one keeps its default", () => {
  const m = machine();
  m.write(WORKSPACE, { options: { trustedWorkspaces: ['/'], checkTimeout: 1 } });
  m.write(USER, { options: { idleTimeout: 0, severity: 'loud' } });
  expect(m.load().options).toEqual({
    trustedWorkspaces: [],
    excludeRoots: [],
    warmupTimeout: 60_000,
    checkTimeout: 5000,
    idleTimeout: 0,
    retryAfter: 60_000,
    editChecks: 'handBack',
    severity: 'warning',
    packageManager: 'npm',
  });
  expect(m.store.options()).toEqual(m.load().options);
  expect(m.load({ folder: 'home' }).problems).toEqual([]);
});

test.each([
  ['~/work', 'home/work/a', true],
  ['~/work/', 'home/work', true],
  ['~/work', 'home/workshop', false],
  ['~/work/**', 'home/work', true],
  ['~/work/*', 'home/work', false],
  ['~/*/vendor', 'home/.a/vendor/x', true],
  ['~/[id]', 'home/[id]/x', true],
  ['~/link/*', 'project/a', true],
  ['~/link', 'project', true],
  ['node_modules', 'project/node_modules/a', true],
  ['**/vendor/**', 'project/vendor/a', true],
  ['**/vendor/**', 'project/src', false],
  ['*-old', 'project/app-old/src', true],
])('excludeRoots %s, root %s: %s', (pattern, root, excluded) => {
  const m = machine();
  symlinkSync(m.at('project'), m.at('home/link'));
  m.write(USER, { options: { excludeRoots: [pattern] } });
  expect(m.load().exclusion(m.at(root)) !== undefined).toBe(excluded);
});

test.each([
  ['{"options": {"excludeRoots": "~/secret"}}', true],
  ['{"options": {"excludeRoots": ["~/secret"]', true],
  ['{"excludeRoots": ["~/secret"]}', true],
  ['{"lspServers": {', false],
])('no server starts if excludeRoots cannot be read: %s', (text, stops) => {
  const m = machine();
  m.write(USER, text);
  expect(m.load().exclusion(m.at('project'))?.includes('until excludeRoots can be read') ?? false).toBe(stops);
});

test('a listed folder is trusted with all below it, through links and ~, and a relative one never', () => {
  const m = machine();
  symlinkSync(m.at('project'), m.at('home/link'));
  const options = { ...m.store.options(), trustedWorkspaces: ['~/link/', '.', '..'] };
  const folders = [m.at('project'), m.at('home/link/a'), m.at('project2'), m.home, process.cwd()];
  expect(folders.map((folder) => isListedAsTrusted(folder, options, m.home))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

test.each([
  undefined,
  '',
  '// note',
  '{}',
  '\uFEFF{\r\n  // note\r\n  "lspServers": {} // note\r\n}\r\n',
  '{ "options": { /* note */ "severity": "error", } }',
  '{\n  "options": {\n    "trustedWorkspaces": [\n      "/a", // note\n      "/b" // note\n    ]\n  }\n}',
])('trusting and untrusting keep the rest of %j', (before) => {
  const m = machine();
  if (before !== undefined) m.write(USER, before);
  const options = m.store.options();
  const read = () => readFileSync(m.at(USER), 'utf8');
  for (let times = 0; times < 2; times++) setListedTrust(m.home, m.at('project'), true);
  expect(m.store.options()).toEqual({ ...options, trustedWorkspaces: [...options.trustedWorkspaces, m.at('project')] });
  setListedTrust(m.home, m.at('project'), false);
  expect(m.store.options()).toEqual(options);
  expect(read().match(/note|\uFEFF/g)).toEqual(before?.match(/note|\uFEFF/g) ?? null);
  if (before?.includes('\r\n')) expect(read()).not.toMatch(/[^\r]\n/);
});

test('a linked file stays a link, with its mode', () => {
  const m = machine();
  const target = m.write('dotfiles/lsp.json', '{}', 0o640);
  m.write('home/.mework/other', '');
  symlinkSync(target, m.at(USER));
  setListedTrust(m.home, m.at('project'), true);
  expect([lstatSync(m.at(USER)).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o640]);
  expect(m.store.options().trustedWorkspaces).toEqual([m.at('project')]);
});

test.each(['{"lspServers": {', '{"zls": {}}', '{"options": {"trustedWorkspaces": "/a"}}', '// caf\xe9\n{}'])(
  'a file that cannot be edited safely is left alone: %s',
  (text) => {
    const m = machine();
    m.write(USER, Buffer.from(text, 'latin1'));
    expect(() => setListedTrust(m.home, m.at('project'), true)).toThrow(Unavailable);
    expect(readFileSync(m.at(USER), 'latin1')).toBe(text);
  },
);
