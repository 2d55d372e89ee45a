// Where a server sees only part of a workspace, the rest is loaded, or else named.
import { expect, test } from 'vitest';
import { placesIn, placesOf } from '../support/places';
import { sandboxForTest } from '../support/sandbox';

test('JavaScript with no jsconfig.json: 600 callers that nothing imports', async () => {
  const callers = Array.from({ length: 600 }, (_, i) => [`c${i}.js`, "const { f } = require('./a');\nf(1);\n"]);
  const sandbox = await sandboxForTest({
    files: { 'a.js': 'function f(n) {}\nmodule.exports = { f };\n', ...Object.fromEntries(callers) },
  });
  expect(await sandbox.ask('incomingCalls', { symbol: 'f' })).toMatch(/^600 calls to f in 600 files\n/);
});

test('JavaScript with no jsconfig.json: callers come and go', async () => {
  const callers = Array.from({ length: 20 }, (_, i) => [`c${i}.js`, "const { f } = require('./a');\nf(1);\n"]);
  const sandbox = await sandboxForTest({
    files: { 'a.js': 'function f(n) {}\nmodule.exports = { f };\n', ...Object.fromEntries(callers) },
  });
  expect(await sandbox.ask('incomingCalls', { symbol: 'f' })).toMatch(/^20 calls to f in 20 files\n/);
  sandbox.write({ 'new.js': "const { f } = require('./a');\nf(2);\n" });
  sandbox.remove('c0.js');
  sandbox.remove('c1.js');
  expect(await sandbox.ask('incomingCalls', { symbol: 'f' })).toMatch(/^19 calls to f in 19 files\n/);
});

test('CommonJS: references and calls are followed through exports and require', async () => {
  const files = {
    'a.js': 'function f() {}\nfunction g() {}\nfunction k() {}\nmodule.exports = {\n  f,\n  h: g,\n};\n',
    'b.js': "const { f, h: renamed } = require('./a');\nf();\nrenamed();\n",
    'c.js': "const a = require('./a');\na.f();\na.h();\nconst { m } = require('./d');\nm();\n",
    'd.js': 'function m() {}\nexports.m = m;\n',
  };
  const sandbox = await sandboxForTest({ files });
  const places = async (operation: string, symbol: string) => placesIn(await sandbox.ask(operation, { symbol }));
  expect(await places('findReferences', 'f')).toEqual(placesOf(files, 'f'));
  expect(await places('findReferences', 'm')).toEqual(placesOf(files, 'm'));
  expect(await places('incomingCalls', 'f')).toEqual(['b.js:2:1', 'c.js:2:3']);
  expect(await places('incomingCalls', 'g')).toEqual(['b.js:3:1', 'c.js:3:3']);
  expect(await places('incomingCalls', 'k')).toEqual([]);
});

test('Go: a nested module and another platform are searched, and a file that no build has is named', async () => {
  const use = (name: string) => `package m\n\nfunc ${name}() { Shared() }\n`;
  const files = {
    'go.mod': 'module example.test/m\n\ngo 1.22\n',
    'm.go': 'package m\n\nfunc Shared() {}\n',
    'm_windows.go': use('onWindows'),
    'm_linux.go': use('onLinux'),
    'tools/go.mod':
      'module example.test/tools\n\ngo 1.22\n\nrequire example.test/m v0.0.0\n\nreplace example.test/m => ../\n',
    'tools/main.go': 'package main\n\nimport "example.test/m"\n\nfunc main() { m.Shared() }\n',
  };
  const sandbox = await sandboxForTest({ files, tools: ['gopls'] });
  const whole = await sandbox.ask('findReferences', { symbol: 'Shared' });
  expect(whole).toMatch(/^4 references/);
  expect(placesIn(whole)).toEqual(placesOf(files, 'Shared'));
  expect(await sandbox.ask('goToDefinition', { symbol: 'onWindows' })).toMatch(/^1 definition/);
  sandbox.write({ 'tagged.go': `//go:build integration\n\n${use('tagged')}` });
  expect(await sandbox.ask('findReferences', { symbol: 'Shared' })).toMatch(
    /^Incomplete: 1 file not searched \(tagged\.go\)[^]*\n4 references/,
  );
});

test('Rust: a file that no crate includes is named', async () => {
  const files = {
    'Cargo.toml': '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n[features]\nextra = []\n',
    'src/lib.rs': 'pub fn shared() {}\n#[cfg(feature = "extra")]\nmod extra;\n',
    'src/extra.rs': 'fn more() { crate::shared() }\n',
  };
  const sandbox = await sandboxForTest({ files, tools: ['rust-analyzer'] });
  expect(await sandbox.ask('findReferences', { symbol: 'shared' })).toMatch(
    /^Incomplete: 1 file not searched \(src\/extra\.rs\)[^]*\n1 reference/,
  );
});

test('Python: files that the configuration leaves out, and a second project, are searched', async () => {
  const use = 'from lib import shared\nshared()\n';
  const files = {
    'one/pyproject.toml': '[tool.pyright]\ninclude = ["lib.py"]\n',
    'one/lib.py': 'def shared(): pass\n',
    'one/script.py': use,
    'two/pyrightconfig.json': '{ "extraPaths": ["../one"] }',
    'two/app.py': use,
  };
  const sandbox = await sandboxForTest({ files, tools: ['pyright'] });
  const text = await sandbox.ask('findReferences', { symbol: 'shared' });
  expect(text).toMatch(/^5 references/);
  expect(placesIn(text)).toEqual(placesOf(files, 'shared'));
});

test('C: a file that compile_commands.json lacks is searched', async () => {
  const use = (name: string) => `#include "lib.h"\nint ${name}(void) { return shared(); }\n`;
  const files = {
    'lib.h': 'int shared(void);\n',
    'lib.c': '#include "lib.h"\nint shared(void) { return 1; }\n',
    'listed.c': use('a'),
    'other.c': use('b'),
  };
  const sandbox = await sandboxForTest({ files, tools: ['clangd'] });
  const commands = ['lib.c', 'listed.c'].map((file) => ({
    directory: sandbox.folder,
    file,
    arguments: ['cc', '-c', file],
  }));
  sandbox.write({ 'compile_commands.json': JSON.stringify(commands) });
  const text = await sandbox.ask('findReferences', { symbol: 'shared' });
  expect(text).toMatch(/^4 references/);
  expect(placesIn(text)).toEqual(placesOf(files, 'shared'));
  expect(placesIn(await sandbox.ask('goToDefinition', { symbol: 'shared' }))).toEqual(['lib.c:2:5', 'lib.h:1:5']);
});
