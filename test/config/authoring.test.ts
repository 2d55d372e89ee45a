import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { codeActionsAt, diagnosticsOf } from '../../src/authoring/diagnostics';
import { COPILOT_USER, COPILOT_WORKSPACE, entry, machine, USER, WORKSPACE } from './fixture';

const X = '"extensionToLanguage": { ".x": "x" }';
const servers = (body) => `{\n  // note\n  "lspServers": {\n    ${body} // note\n  }\n}\n`;
const one = (keys, name = 's') => servers(`"${name}": {\n      // note\n      ${keys} // note\n    }`);

/** «» marks the span of the only finding. Its first fix must leave no finding, and every comment. */
function check(marked, { file = WORKSPACE, asks = 'a.x', gets = {} } = {}) {
  for (const lineEnd of ['\n', '\r\n']) {
    const m = machine();
    m.program('bin/pyright-langserver');
    m.program('project/tools/own');
    const text = marked.replace(/[«»]/g, '').replaceAll('\n', lineEnd);
    const document = TextDocument.create('file:///lsp.json', 'jsonc', 0, text);
    const review = m.review(text, file);
    const diagnostics = diagnosticsOf(review);
    expect(diagnostics.map(({ range }) => document.getText(range))).toEqual([
      /«(.*)»/s.exec(marked)[1].replaceAll('\n', lineEnd),
    ]);

    const [action] = codeActionsAt(review, document.uri, diagnostics[0].range);
    const fixed = TextDocument.applyEdits(document, action.edit.changes[document.uri]);
    expect(
      m.review(fixed, file).findings.map(({ message }) => message),
      fixed,
    ).toEqual([]);
    expect(fixed.match(/note/g)).toEqual(text.match(/note/g));
    if (text.includes('\r\n')) expect(fixed).not.toMatch(/[^\r]\n/);
    m.write(file, fixed);
    expect(m.route(asks)).toMatchObject({ kind: 'server', caveats: [], entry: gets });
  }
}

const PYTHON = { asks: 'a.py', gets: { args: ['--stdio'] } };
const args = (...words) => ({ gets: { args: words } });

test.each([
  [
    'a bare map',
    `{\n  "$schema": "x",\n  // note\n  «"s"»: { "command": "srv", ${X} }, // note\n  "t": { "command": "srv", "fileExtensions": { "y": "y" } },\n}`,
  ],
  ['a bare map on one line', `{«"s"»:{"command":"srv",${X}}}`],
  [
    "a plugin's bare map",
    `{\n  «"s"»: {\n    "command": "\${CLAUDE_PLUGIN_ROOT}/tools/own", // note\n    ${X}\n  }\n}`,
  ],
  ['a bare entry', `{\n  «"command"»: "srv",\n  ${X}\n}`, { gets: { name: 'srv' } }],
  ['servers', `{ "_comment": "note", «"servers"»: { "s": { "command": ["srv", "-v"], ${X} } } }`, args('-v')],
  ['languages', '{ «"languages"»: { "python": { "command": "pyright-langserver --stdio" } } }', PYTHON],
  ['languageServers', '{ «"languageServers"»: { "s": { "cmd": "srv", "extensions": [".x" /* note */] } } }'],
  ['a list', `{ «"servers"»: [\n  // note\n  { "name": "s", "command": "srv", ${X} }\n] }`, { gets: { name: 's' } }],
  ['letter case', `{ «"LSPServers"»: { "s": { "Command": "srv", ${X} } } }`],
  ['a server beside lspServers', `{\n  "lspServers": {},\n  «"s"»: { "command": "srv", /* note */ ${X} }\n}`],
  ['a bare map beside options', `{\n  "options": {},\n  «"s"»: { "command": "srv", ${X} }\n}`, { file: USER }],
  ['an empty object', '// note\n«{»}', { asks: 'a.ts' }],
  ['an empty file', '«»', { asks: 'a.ts' }],
  ['command as an array', one(`"command": «["srv", // note\n"a"]»,\n"args": ["b"], ${X}`), args('a', 'b')],
  ['arguments in the command', one(`${X},\n"command": «"srv --x 'a b'"»`), args('--x', 'a b')],
  ['args as a string', one(`"command": "srv", "args": «"a b"», ${X}`), args('a', 'b')],
  ['a number in args', one(`"command": "srv", "args": ["-p", «8»], ${X}`), args('-p', '8')],
  ['a quoted number', one(`"command": "srv", "startupTimeout": «"90"», ${X}`), { gets: { startupTimeout: 90 } }],
  ['null', one(`"command": "srv", "env": «null», ${X}`)],
  ['a misspelt key', one(`«"comand"»: "srv", ${X}`)],
  ['a misspelt optional key', one(`"command": "srv", «"arg"»: ["a"], ${X}`), args('a')],
  ['an unknown key', one(`"command": "srv", ${X},\n«"colour"»: 1`)],
  ['extensions as a list', one('"command": "srv", "fileExtensions": «["python"]»'), { asks: 'a.pyi' }],
  ['no extensions', servers('«"py"»: { "command": "pyright-langserver", "args": ["--stdio"] }'), PYTHON],
  ['an override with extensions alone', servers('«"pyright"»: { "fileExtensions": { ".py": "python" } }'), PYTHON],
  [
    'an override by language',
    servers('«"python"»: { "settings": { "a": 1 } }'),
    { asks: 'a.py', gets: { settings: { a: 1 } } },
  ],
  ['a bad name', servers(`«"my server"»: { "command": "srv", ${X} }`), { gets: { name: 'my-server' } }],
  ['a duplicate name', servers(`«"s"»: { "command": "old" },\n    "s": { "command": "srv", ${X} }`)],
  [
    'a taken extension',
    servers(`"a": { "command": "srv", ${X} }, "b": { "command": "srv", "fileExtensions": { «"X"»: "x", "y": "y" } }`),
  ],
  ['.tsx as typescript', one('"command": "srv", "fileExtensions": { ".tsx": «"typescript"» }'), { asks: 'a.tsx' }],
  ["a plugin's root", one(`"command": «"\${CLAUDE_PLUGIN_ROOT}/bin/srv"», ${X}`), { gets: { commandLine: 'srv' } }],
  ['an unset variable', one(`"command": "srv", "args": [«"-\${NOPE}"»], ${X}`), args('-')],
  ["VS Code's variable", one(`"command": "srv", "env": { "A": «"\${env:PATH}"» }, ${X}`)],
  ['options in a workspace', '{ "lspServers": {}, «"options"»: {} }', { asks: 'a.ts' }],
  ['a misspelt option', '{ "options": { «"idleTimout"»: 1 } }', { file: USER, asks: 'a.ts' }],
  ['one folder for a list', '{ "options": { "excludeRoots": «"/a"» } }', { file: USER, asks: 'a.ts' }],
])('%s gets one finding, and a fix that works', (_, marked, expected) => check(marked, expected));

test.each([
  `{ "$schema": "x", "_comment": "x", "lspServers": { "$comment": "x", "s": { "command": "srv", ${X}, }, }, }`,
  one('"command": "./tools/own", "args": ["${NOPE:-}"], "fileExtensions": { "Dockerfile": "dockerfile" }'),
  one('"initializationOptions": { "a": 1 }', 'typescript-language-server'),
  one('"enabled": false', 'gopls'),
])('a working file gets no finding (%#)', (text) => {
  const m = machine();
  m.program('project/tools/own');
  expect(m.review(text).findings).toEqual([]);
});

test('a missing server is offered for install only if we can install it', () => {
  const m = machine();
  const commands = ['pyright-langserver', 'zls'].map((command) => {
    const review = m.review(one(`"command": "${command}", ${X}`));
    const [{ range, message }] = diagnosticsOf(review);
    expect(message).toContain(`"${command}" was not found on PATH`);
    return codeActionsAt(review, 'file:///lsp.json', range).map((action) => action.command);
  });
  expect(commands).toEqual([
    [{ title: 'Install pyright', command: 'sextant.installServer', arguments: ['pyright'] }],
    [],
  ]);
});

test.each([COPILOT_WORKSPACE, COPILOT_USER])("%s gets no error for what may be Copilot CLI's own", (file) => {
  const m = machine();
  const lspServers = { a: entry('.a', { spawnTimeoutMs: 1 }), b: { bash: 'srv', fileExtensions: { '.b': 'b' } } };
  const { findings } = m.review(JSON.stringify({ version: 1, lspServers }), file);
  expect(findings).toMatchObject([{ severity: 'warning', message: expect.stringContaining('Sextant ignores "b"') }]);
});

test("what VS Code's JSON support reports is not listed again", () => {
  const m = machine();
  expect(diagnosticsOf(m.review('{\n"lspServers": {\n'))).toMatchObject([
    { message: 'Sextant ignores this file until the syntax error on line 3 is corrected.' },
  ]);
  expect(diagnosticsOf(m.review('{ "lspServers": {}, "lspServers": {} }'))).toMatchObject([{ severity: 4 }]);
});

test('an entry that a higher file overrides, and a file in an untrusted folder, say so', () => {
  const m = machine();
  const text = JSON.stringify({ lspServers: { a: entry('.a'), b: entry('.b') } });
  m.servers(WORKSPACE, { a: entry('.b') });
  expect(m.review(text, USER).findings.map(({ kind }) => kind)).toEqual(['replaced', 'extensionTaken']);
  expect(m.review(text, WORKSPACE, { trusted: false }).findings.map(({ kind }) => kind)).toEqual(['untrusted']);
});
