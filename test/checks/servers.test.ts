// Break, fix, break, and a broken dependent, against each real server.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Sandbox, sandboxForTest } from '../support/sandbox';
import { typescriptPackage } from '../support/toolchain';
import { agentIn, findingsIn, T } from './agent';

/** In each project `user` has an old error on its last lines, and calls `f` of `library` on the line `call`. */
const typescript = {
  files: { ...T, 'b.ts': `${T['b.ts']}f('old');\n` },
  library: 'a.ts',
  user: 'b.ts',
  call: 2,
  breakUser: ['f(1)', 'f(nope)'],
  breakLibrary: ['n: number', 'n: 2'],
};
const rust = {
  tools: ['rust-analyzer'],
  files: {
    '.gitignore': 'target\nCargo.lock\n',
    'Cargo.toml': '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/a.rs': 'pub fn f(_n: i32) {}\n',
    'src/lib.rs': 'pub mod a;\npub fn g() { a::f(1); }\npub fn old() -> i32 { "old" }\n',
  },
  library: 'src/a.rs',
  user: 'src/lib.rs',
  call: 2,
  breakUser: ['f(1)', 'f(nope)'],
  breakLibrary: ['i32', 'bool'],
};
const servers = {
  'typescript-language-server': typescript,
  'TypeScript 7': typescript,
  pyright: {
    tools: ['pyright'],
    files: { 'a.py': 'def f(n: int) -> None: ...\n', 'b.py': 'from a import f\nf(1)\nf(None)\n' },
    library: 'a.py',
    user: 'b.py',
    call: 2,
    breakUser: ['f(1)', 'f(nope)'],
    breakLibrary: ['int', 'str'],
  },
  gopls: {
    tools: ['gopls'],
    files: {
      'go.mod': 'module m\n\ngo 1.22\n',
      'a/a.go': 'package a\nfunc F(n int) {}\n',
      'a/other.go': 'package a\n',
      'b.go': 'package m\nimport "m/a"\nfunc G() { a.F(1) }\nvar Old int = "old"\n',
    },
    library: 'a/a.go',
    user: 'b.go',
    call: 3,
    breakUser: ['F(1)', 'F(nope)'],
    breakLibrary: ['int', 'string'],
  },
  clangd: {
    tools: ['clangd'],
    files: {
      'compile_flags.txt': '-std=c11\n',
      'a.h': 'void f(int n);\n',
      'b.c': '#include "a.h"\nvoid g(void) { f(1); }\nint old = missing;\n',
    },
    library: 'a.h',
    user: 'b.c',
    call: 2,
    breakUser: ['f(1)', 'f(nope)'],
    breakLibrary: ['int n', 'int n, int m'],
  },
  'rust-analyzer': rust,
  'lua-language-server': {
    tools: ['lua-language-server'],
    files: {
      'a.lua': 'local M = {}\n---@param n integer\nfunction M.f(n) return n end\nreturn M\n',
      'b.lua': 'local a = require("a")\na.f(1)\nprint(old)\n',
    },
    library: 'a.lua',
    user: 'b.lua',
    call: 2,
    breakUser: ['f(1)', 'f(nope)'],
    breakLibrary: ['integer', 'string'],
  },
  'bash-language-server': {
    tools: ['bash-language-server', 'shellcheck'],
    files: { 'a.sh': '#!/bin/bash\nf() { echo "$1"; }\n', 'b.sh': '#!/bin/bash\n. ./a.sh\nf 1\ncd old\n' },
    library: 'a.sh',
    user: 'b.sh',
    call: 3,
    breakUser: ['f 1', 'f "$nope"'],
    breakLibrary: ['f()', 'g()'],
  },
};

const places = (text: string) => findingsIn(text).map((finding) => finding.split(' ')[0]);

describe.each(Object.entries(servers))('%s', (name, { tools, files, library, user, call, breakUser, breakLibrary }) => {
  let sandbox: Sandbox;
  const check = async (file: string, [from, to] = ['', '']) => {
    sandbox.write({ [file]: files[file].replace(from, to) });
    return sandbox.ask('checkEdits');
  };

  beforeAll(async () => {
    sandbox = await Sandbox.create({ files, tools, options: { checkTimeout: 60_000 } });
    if (name === 'TypeScript 7') sandbox.link('node_modules/typescript', await typescriptPackage(7));
    await sandbox.ask('checkEdits');
  });
  afterAll(() => sandbox.dispose());

  test('break, fix, break', async () => {
    for (let round = 0; round < 2; round++) {
      const broken = await check(user, breakUser);
      expect(broken).toMatch(/^1 new (error|warning) in 1 file \(/);
      expect(places(broken)).toEqual([`${user}:${call}`]);
      expect(await check(user, ['1', '3'])).toMatch(/^No new errors \(checked 1 changed file/);
    }
    expect(await check(user)).toMatch(/^No new errors \(checked 0 changed files/);
  });

  test('a broken dependent, on a server that has never seen it', async () => {
    await sandbox.cli(['stop']);
    const connection = await sandbox.connect();
    const ask = async () =>
      (await connection.sendRequest('sextant/query', { input: { operation: 'checkEdits' } })).text;
    await ask();
    sandbox.write({ [library]: files[library].replace(...breakLibrary) });
    const broken = await ask();
    if (name === 'bash-language-server') {
      expect(broken).toMatch(/^Incomplete: bash-language-server cannot see .* depend on it: b\.sh\./);
    } else {
      expect(broken).toMatch(/^1 new (error|warning) in 1 file \(checked 1 changed file and \d that/);
      expect(places(broken)).toEqual([`${user}:${call}`]);
    }
    sandbox.write({ [library]: `${files[library]}\n` });
    expect(await ask()).toMatch(/^No new errors/m);
    sandbox.write({ [library]: files[library] });
  });

  test('a dependent that the server has checked, broken by a file that it has never had open', async () => {
    await sandbox.cli(['stop']);
    const ask = async () => places(await sandbox.ask('diagnostics', { filePath: user }));
    const old = await ask();
    sandbox.write({ [library]: files[library].replace(...breakLibrary) });
    const added = name === 'bash-language-server' ? [] : [`${user}:${call}`];
    expect((await ask()).sort()).toEqual([...old, ...added].sort());
    sandbox.write({ [library]: files[library] });
    expect(await ask()).toEqual(old);
  });

  test('a deleted file', async () => {
    const connection = await sandbox.connect();
    const ask = async () =>
      (await connection.sendRequest('sextant/query', { input: { operation: 'checkEdits' } })).text;
    await ask();
    sandbox.remove(library);
    const text = await ask();
    const expected = { 'bash-language-server': /^Incomplete: .* cannot see/, 'lua-language-server': /^No new errors/ };
    expect(text).toMatch(expected[name] ?? /^\d new errors? in 1 file/);
    sandbox.write({ [library]: `${files[library]}\n` });
    expect(await ask()).toMatch(/^No new errors/m);
  });
});

test('Rust: a use after move is reported once, then cleared', async () => {
  const lib = 'pub fn g(s: String) {\n    drop(s);\n}\n';
  const files = { ...rust.files, 'src/lib.rs': lib };
  const sandbox = await sandboxForTest({ tools: rust.tools, files, options: { checkTimeout: 60_000 } });
  const agent = await agentIn(sandbox);
  await agent.prompt();
  await sandbox.ask('checkEdits');
  await agent.write('src/lib.rs', lib.replace('drop(s);', 'drop(s);\n    drop(s);'));
  expect(findingsIn(await agent.stop())).toEqual(['src/lib.rs:3 E0382']);
  expect(findingsIn(await sandbox.ask('checkEdits'))).toEqual(['src/lib.rs:3 E0382']);
  await agent.write('src/lib.rs', lib.replace('drop(s);', 'drop(s.clone());\n    drop(s);'));
  expect(await sandbox.ask('checkEdits')).toMatch(/^No new errors \(checked 1 changed file/);
});

test('pyright: an old error that shows only after another file was checked is not new', async () => {
  const moody = [
    'import datetime',
    'from a import f',
    'f(1)',
    'def parse(value):',
    '    try:',
    '        return datetime.time.fromisoformat(value).replace(tzinfo=None)',
    '    except ValueError:',
    '        if match := value.match():',
    '            parts = match.groupdict()',
    '            parts["a"] = parts["a"] and parts["a"].strip()',
    '            parts = {k: int(v) for k, v in parts.items() if v is not None}',
    '            return datetime.time(**parts)',
    '',
  ].join('\n');
  const a = 'from b import parse\ndef g(value):\n    return parse(value)\ndef f(n: int) -> None: ...\n';
  const files = { 'a.py': a, 'b.py': moody };
  const sandbox = await sandboxForTest({ tools: ['pyright'], files, options: { checkTimeout: 60_000 } });
  await sandbox.ask('checkEdits');
  sandbox.write({ 'b.py': `${moody}# Checked alone, it has no error.\n` });
  expect(await sandbox.ask('checkEdits')).toMatch(/^No new errors \(checked 1 changed file;/);
  sandbox.write({ 'a.py': a.replace('n: int', 'n: str') });
  expect(places(await sandbox.ask('checkEdits'))).toEqual(['b.py:3']);
});
