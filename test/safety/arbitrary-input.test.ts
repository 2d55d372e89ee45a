// Whatever comes from outside gives a result or a clear error, through the built engine, which logs any fault of its own.
import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type Answer, HookRequest, QueryRequest, ValidateRequest } from '../../src/engine/protocol';
import { EDIT_OPERATIONS, QUERY_OPERATIONS } from '../../src/tools/descriptions';
import { MAX_ANSWER } from '../../src/tools/render';
import { fakeServer } from '../support/fake-server';
import { Sandbox } from '../support/sandbox';

const LOG = '../home/.mework/sextant/engine.log';
const SEED = Number(process.env.SEXTANT_SEED ?? 1);
const runs = (numRuns: number) => ({ seed: SEED, numRuns, endOnFailure: true });

/** It answers every request with the next of the replies in a file. */
const fake = fakeServer(({ connection, capabilities, require }) => {
  const features =
    'hover documentSymbol workspaceSymbol callHierarchy typeHierarchy implementation typeDefinition codeAction rename';
  for (const feature of features.split(' ')) capabilities[`${feature}Provider`] = true;
  capabilities['diagnosticProvider'] = {};
  let count = 0;
  const reply = () => {
    const replies = JSON.parse(require('fs').readFileSync('../replies.json', 'utf8'));
    const next = replies[count++ % replies.length];
    for (const method of ['textDocument/publishDiagnostics', 'window/logMessage'])
      void connection.sendNotification(method, { ...next });
    return next;
  };
  connection.onRequest(reply);
  connection.onRequest('textDocument/definition', reply);
});

let sandbox: Sandbox;
beforeAll(async () => {
  const files = { 'a.fake': 'one two\none()\n', '../replies.json': '[null]' };
  sandbox = await Sandbox.create({ files, servers: { fake }, options: { checkTimeout: 100 } });
});
afterEach(() => {
  const log = sandbox.read(LOG);
  sandbox.write({ [LOG]: '' });
  expect(log).toBe('');
});
afterAll(() => sandbox.dispose());

function expectClear({ status, text }: Answer) {
  expect(text).not.toMatch(/Sextant failed|\bNaN\b|\[object Object]/);
  expect(text.length).toBeLessThanOrEqual(MAX_ANSWER);
  expect(/^(Incomplete|Ambiguous|Unavailable): ./.exec(text)?.[1].toLowerCase() ?? 'ok').toBe(status);
}

const send = async (method: string, params: object) => (await sandbox.connection()).sendRequest<Answer>(method, params);
const junk = fc.jsonValue({ maxDepth: 2 });
const mostly = <T>(usual: fc.Arbitrary<T>) => fc.oneof({ arbitrary: usual, weight: 12 }, junk);
const text = (...usual: string[]) =>
  fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 3 }, fc.string({ unit: 'binary' }));
const some = (fields: Record<string, fc.Arbitrary<unknown>>, requiredKeys: string[] = []) =>
  fc.record(Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, mostly(value)])), { requiredKeys });
const all = (fields: Record<string, fc.Arbitrary<unknown>>) => some(fields, Object.keys(fields));
const number = fc.oneof({ arbitrary: fc.nat(3), weight: 12 }, fc.constantFrom(-1, 0.5, 2 ** 31, 1e300));
const filePath = text(
  'a.fake',
  'a.fake',
  '.',
  '..',
  '/',
  'a.fake/b',
  'file:////x',
  'file://%',
  'a\0b',
  'a/'.repeat(2000),
  'C:\\a',
);
const symbol = text('one', 'two', 'one.two', '::', '(', '\\', '*');

test('tool input', async () => {
  const fields = { filePath, symbol, query: symbol, line: number, character: number, depth: number, offset: number };
  const query = some({ operation: fc.constantFrom(...QUERY_OPERATIONS), ...fields }, ['operation']);
  const edit = all({
    operation: fc.constantFrom(...EDIT_OPERATIONS),
    filePath,
    symbol,
    newName: symbol,
    newPath: filePath,
    title: symbol,
  });
  await fc.assert(
    fc.property(mostly(query), edit, async (input, change) => {
      expectClear(await send(QueryRequest.method, { input }));
      expectClear(await send('sextant/edit', { input: { ...change, preview: true } }));
    }),
    runs(300),
  );
});

test('hook input', async () => {
  const events = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'Stop'];
  const payload = some(
    {
      hook_event_name: fc.constantFrom(...events),
      session_id: text('a', 'b', '__proto__'),
      cwd: fc.constantFrom(sandbox.folder, `${sandbox.folder}/none`, `${sandbox.folder}/\0`),
      timestamp: number,
      prompt: text('go'),
      tool_name: text('Edit', 'Bash', 'apply_patch', 'multi_replace_string_in_file'),
      tool_use_id: text('1'),
      tool_input: some({
        file_path: filePath,
        patch: text('*** Add File: \0'),
        replacements: fc.array(some({ filePath })),
      }),
    },
    ['hook_event_name'],
  );
  await fc.assert(
    fc.property(mostly(payload), async (payload) => {
      const reply = JSON.stringify(await send(HookRequest.method, { payload }));
      expect(reply).toMatch(/^null$|"additionalContext":"Incomplete: /);
    }),
    runs(300),
  );
});

test('server replies', async () => {
  const own = pathToFileURL(sandbox.path('a.fake')).href;
  const uri = text(
    own,
    own,
    own,
    `${own}/x`,
    'file:',
    'file:////x',
    'file:///%00',
    'file://%',
    'jdt://a',
    pathToFileURL(sandbox.folder).href,
  );
  const position = fc.record({ line: number, character: number });
  const range = fc.record({ start: position, end: position });
  const item = { name: symbol, kind: fc.nat(30), uri, range, selectionRange: range };
  const one = fc.oneof(
    all({ ...item, children: fc.array(all(item), { maxLength: 2 }) }),
    all({ name: symbol, kind: number, location: all({ uri, range }) }),
    all({ targetUri: uri, targetSelectionRange: range }),
    all({ ...item, from: all(item), to: all(item), fromRanges: fc.array(range, { maxLength: 2 }), title: symbol }),
  );
  const findings = fc.array(all({ range, message: symbol, severity: number }), { maxLength: 3 });
  const whole = all({ uri, contents: symbol, items: findings, diagnostics: findings });
  const replies = fc.array(mostly(fc.oneof(fc.array(one, { maxLength: 2 }), fc.array(one, { maxLength: 1 }), whole)), {
    minLength: 1,
    maxLength: 2,
  });
  const target = fc.constantFrom({ symbol: 'one' }, { filePath: 'a.fake', line: 2, character: 1 });
  let run = 0;
  await fc.assert(
    fc.property(replies, target, async (replies, target) => {
      // New text, so that no outline is remembered.
      sandbox.write({ '../replies.json': JSON.stringify(replies), 'a.fake': `one two\none()\n${run++}` });
      for (const operation of QUERY_OPERATIONS.filter((each) => each !== 'checkEdits')) {
        expectClear(await send(QueryRequest.method, { input: { operation, query: 'one', depth: 2, ...target } }));
      }
    }),
    runs(80),
  );
});

test('lsp.json text', async () => {
  const pieces = [
    '{',
    '}',
    '[',
    ']',
    ':',
    ',',
    '"lspServers":',
    '"a":',
    '"args":',
    '"${',
    '"',
    '/*',
    '//',
    '\n',
    '\uFEFF',
    '\\u',
    '1e999',
  ];
  const entry = some({
    args: fc.array(text('${A:-${B}}', '\0')),
    rootUri: text('file://%', 'file:////x', '\0'),
    rootMarkers: fc.array(text('*[', '')),
  });
  const content = fc.oneof(
    fc.uint8Array(),
    fc.array(text(...pieces), { size: 'medium' }).map((parts) => parts.join('')),
    fc.nat(200_000).map((depth) => `{"lspServers":${'['.repeat(depth * 2)}`),
    entry.map((keys) =>
      JSON.stringify({ lspServers: { odd: { command: 'false', extensionToLanguage: { fake: 'fake' }, ...keys } } }),
    ),
  );
  await fc.assert(
    fc.property(content, async (content) => {
      sandbox.write({ '.mework/lsp.json': content, '../replies.json': '[null]' });
      expectClear(await send(ValidateRequest.method, {}));
      expectClear(await send(QueryRequest.method, { input: { operation: 'documentSymbol', filePath: 'a.fake' } }));
    }),
    runs(150),
  );
});
