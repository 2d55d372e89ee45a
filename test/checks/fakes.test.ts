// Servers that tell of their findings late, twice or never; linters; and no server at all.
import { describe, expect, test } from 'vitest';
import { type Fake, fakeServer } from '../support/fake-server';
import { sandboxForTest, type SandboxOptions } from '../support/sandbox';
import { agentIn, findingsIn, T } from './agent';

/** Finds the word "bad", and tells of it in the one way that `mode` names. */
function findsBad({ connection, capabilities, texts, at }: Fake, mode: string) {
  const findings = (uri: string) =>
    (texts.get(uri) ?? '').split('\n').flatMap((text, line) => {
      const severity = text.includes('hint') ? 4 : text.includes('warn') ? 2 : 1;
      const tags = text.includes('unused') ? [1] : [];
      const range = at(line, text.indexOf('bad'), 0);
      return text.includes('bad') ? [{ range, message: 'Bad.', source: mode, severity, tags }] : [];
    });
  const changed = ({ uri, version }, text: string) => {
    texts.set(uri, text);
    const params = { uri, diagnostics: findings(uri), ...(mode !== 'late' && { version }) };
    const publish = () => connection.sendNotification('textDocument/publishDiagnostics', params);
    if (mode !== 'silent' && mode !== 'pull') setTimeout(publish, mode.startsWith('late') ? 2000 : 0);
  };
  if (mode === 'pull' || mode === 'both') capabilities.diagnosticProvider = {};
  connection.onRequest('textDocument/diagnostic', ({ textDocument }) => ({
    kind: 'full',
    items: findings(textDocument.uri),
  }));
  connection.onNotification('textDocument/didOpen', ({ textDocument }) => changed(textDocument, textDocument.text));
  connection.onNotification('textDocument/didChange', (p) => changed(p.textDocument, p.contentChanges[0].text));
}

const fake = (mode: string, extension = '.x') =>
  fakeServer(findsBad, { extensionToLanguage: { [extension]: 'x' } }, mode);

async function begin(options: SandboxOptions) {
  const sandbox = await sandboxForTest({
    files: { 'a.x': 'old bad\n' },
    options: { checkTimeout: 30_000 },
    ...options,
  });
  await sandbox.ask('checkEdits');
  const after = (files: Record<string, string>) => (sandbox.write(files), sandbox.ask('checkEdits'));
  return { sandbox, after };
}

test.each(['pull', 'both', 'late', 'late-with-version'])(
  'a server of the kind "%s" is right after each edit',
  async (mode) => {
    const { after } = await begin({ servers: { fake: fake(mode) } });
    for (let round = 0; round < 2; round++) {
      expect(findingsIn(await after({ 'a.x': 'old bad\nnew bad\n' }))).toEqual([`a.x:2 ${mode}`]);
      expect(await after({ 'a.x': 'old bad\nnew good\n' })).toMatch(/^No new errors \(checked 1 changed file;/);
    }
  },
);

test('a late word on text that is gone is not believed, and a late verdict says that it is late', async () => {
  const { sandbox } = await begin({ servers: { fake: fake('late') }, files: { 'a.x': 'good\n' } });
  await sandbox.ask('diagnostics');
  const agent = await agentIn(sandbox);
  await agent.prompt();
  for (const text of ['bad', 'bad!', 'bad!!', 'fine']) expect(await agent.write('a.x', text)).toBe('');
  expect(await agent.stop()).toBeUndefined();
  expect(await agent.write('a.x', 'bad')).toBe('');
  await expect.poll(() => agent.read()).toMatch(/^Sextant: an earlier edit was applied, and introduced 1 new error/);
});

test('a late verdict goes out with an lsp answer', async () => {
  const { sandbox } = await begin({ servers: { fake: fake('late-with-version') }, files: { 'a.x': 'good\n' } });
  const agent = await agentIn(sandbox);
  await agent.prompt();
  await agent.write('a.x', 'bad');
  expect(await agent.hook('PreToolUse', { tool_name: 'mcp__sextant__lsp' })).toBeUndefined();
  await expect.poll(() => sandbox.ask('diagnostics')).toMatch(/\n\nSextant: an earlier edit was applied/);
  expect(await agent.read()).toBe('');
});

test('a server that never publishes gives Incomplete, and a syntax check', async () => {
  const files = { 'a.py': 'x = 1\n', 'b.py': '' };
  const silent = { ...fake('silent', '.py'), requestTimeout: 4000 };
  const { sandbox, after } = await begin({ servers: { silent }, files, options: { checkTimeout: 200 } });
  const text = await after({ 'a.py': 'x = (1\n' });
  expect(text).toMatch(/^Incomplete: syntax only for a\.py: silent has not answered yet\.\n1 new error/);
  expect(await sandbox.ask('diagnostics', { filePath: 'b.py' })).toMatch(
    /^Incomplete: syntax only for b\.py: silent did not/,
  );
});

test('a linter adds its findings; hints and faded code are left out; errors come first', async () => {
  const linter = { ...fake('pull', '.ts'), diagnosticsOnly: true };
  const { sandbox, after } = await begin({ servers: { linter }, files: { ...T, 'a.ts': `${T['a.ts']}// bad, old\n` } });
  const text = await after({
    'a.ts': `// bad warn\n// bad hint\n// bad warn unused\n${sandbox.read('a.ts')}`,
    'b.ts': `${T['b.ts']}bad;\n`,
  });
  expect(text).toMatch(/^2 new errors and 1 new warning in 2 files /);
  expect(findingsIn(text).slice(0, 2).sort()).toEqual(['b.ts:3 2304', 'b.ts:3 pull']);
  expect(findingsIn(text)[2]).toBe('a.ts:1 pull');
  expect(await sandbox.ask('diagnostics')).toMatch(
    /^3 errors and 1 warning in 2 files \(checked 3 files, tsconfig.json for syntax alone\)/,
  );
  sandbox.configure({ servers: { linter }, options: { severity: 'error' } });
  expect(await sandbox.ask('checkEdits')).toMatch(/^2 new errors in 1 file /);
});

describe('with no server', () => {
  const files = { 'a.py': 'def old(: pass\n\n\nx = 1\n', 'notes.md': '' };
  const broken = { 'a.py': `${files['a.py']}\n\ndef f(a b): pass\n`, 'notes.md': 'More.' };

  test('only the new syntax error is reported', async () => {
    const { sandbox, after } = await begin({ files });
    const text = await after(broken);
    expect(text).toMatch(
      /^Incomplete: syntax only for a\.py: .*pyright.*\n1 new error in 1 file \(checked 1 changed file;/,
    );
    expect(findingsIn(text)).toEqual(['a.py:7 syntax']);
    const all = await sandbox.ask('diagnostics', { filePath: 'a.py' });
    expect(all).toMatch(/^Incomplete: syntax only for a\.py: .*\n2 errors in 1 file/);
    expect(await sandbox.ask('diagnostics', { filePath: 'notes.md' })).toMatch(/^Unavailable: /);
    sandbox.remove('a.py');
    expect(await after({})).toMatch(/^Incomplete: The users of deleted files went unchecked/);
  });

  test('a hook tells of it, and a server that is added takes over', async () => {
    const { sandbox } = await begin({ files });
    const agent = await agentIn(sandbox);
    await agent.prompt();
    await agent.shell(() => sandbox.write(broken));
    expect(await agent.stop()).toMatch(/^Incomplete: syntax only for a\.py: .*\nSextant: your edits left 1 new error/);
    expect(await sandbox.ask('checkEdits')).toMatch(/^Incomplete: /);
    sandbox.configure({ servers: { fake: fake('pull', '.py') } });
    expect(await sandbox.ask('checkEdits')).toMatch(/^No new errors \(checked 1 changed file;/);
  });
});
