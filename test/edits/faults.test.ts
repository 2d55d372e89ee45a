import { chmodSync, linkSync, mkdirSync, readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { ApplyEditRequest, EditRequest } from '../../src/engine/protocol';
import { fakeServer } from '../support/fake-server';
import { Sandbox } from '../support/sandbox';
import { edit, textsOf, treeOf } from './project';
import { scripted } from './scripted-server';

const FILES = { 'a.fake': 'one two\n', 'b.fake': 'use one\n' };
const TARGET = { filePath: 'a.fake', line: 1, character: 1 };
let sandbox: Sandbox;

const uri = (file: string) => pathToFileURL(sandbox.path(file)).href;
const at = (from: number, to: number, line = 0) => ({ start: { line, character: from }, end: { line, character: to } });
const replace = (file: string, from: number, to: number, newText = 'uno') => ({
  textDocument: { uri: uri(file), version: null },
  edits: [{ range: at(from, to), newText }],
});
const move = (from: string, to: string) => ({ kind: 'rename', oldUri: uri(from), newUri: uri(to) });
const create = (file: string) => ({ kind: 'create', uri: uri(file) });

function script(replies: Record<string, unknown>) {
  const definition = { result: { uri: uri('a.fake'), range: at(0, 3) } };
  sandbox.write({ '../script.json': JSON.stringify({ 'textDocument/definition': definition, ...replies }) });
}

function renameBy(documentChanges: unknown[], besides: object = {}, others: object = {}) {
  script({ 'textDocument/rename': { result: { documentChanges }, ...besides }, ...others });
  return edit(sandbox, 'rename', { ...TARGET, newName: 'uno' });
}

async function expectRefusal(reason: RegExp, attempt: () => Promise<string>) {
  const before = [treeOf(sandbox.folder), treeOf(sandbox.path('../outside'))];
  const answer = await attempt();
  expect(answer).toMatch(/^Unavailable: Nothing was changed\. /);
  expect(answer).toMatch(reason);
  expect([treeOf(sandbox.folder), treeOf(sandbox.path('../outside'))]).toEqual(before);
}

beforeAll(async () => {
  sandbox = await Sandbox.create({ files: { '../outside/c.fake': 'one\n' } });
  sandbox.configure({ servers: { fake: fakeServer(scripted, {}, sandbox.path('../script.json')) } });
});
afterAll(() => sandbox?.dispose());
beforeEach(() => {
  for (const name of readdirSync(sandbox.folder)) sandbox.remove(name);
  sandbox.write(FILES);
});

test('a create, an edit, a file rename and a duplicate edit are applied in order, once', async () => {
  const filled = replace('new/c.fake', 0, 0, 'made\n');
  const twice = { ...replace('a.fake', 0, 3), edits: [0, 1].map(() => ({ range: at(0, 3), newText: 'uno' })) };
  const answer = await renameBy([
    create('new/c.fake'),
    filled,
    twice,
    move('a.fake', 'd.fake'),
    filled,
    twice,
    replace('d.fake', 7, 7, ' three'),
    { kind: 'delete', uri: uri('b.fake') },
  ]);
  expect(answer).toMatch(/^Renamed one to uno \(3 files\)\n/);
  expect(Object.keys(treeOf(sandbox.folder)).sort()).toEqual(['d.fake', 'new/', 'new/c.fake']);
  expect([sandbox.read('d.fake'), sandbox.read('new/c.fake')]).toEqual(['uno two three\n', 'made\n']);
});

test('a folder that the server renames moves with all that it holds', async () => {
  sandbox.write({ 'one/x.fake': 'x\n', 'one/deep/y.txt': 'y\n' });
  expect(await renameBy([replace('a.fake', 0, 3), move('one', 'uno')])).toMatch(/^Renamed/);
  const entries = ['a.fake', 'b.fake', 'uno/', 'uno/deep/', 'uno/deep/y.txt', 'uno/x.fake'];
  expect(Object.keys(treeOf(sandbox.folder)).sort()).toEqual(entries);
});

test('new text takes the line ends of its place, and links stay links', async () => {
  sandbox.write({ 'b.fake': '\ufeffuse one\r\nmixed\n' });
  sandbox.link('soft.fake', 'b.fake');
  linkSync(sandbox.path('b.fake'), sandbox.path('hard.txt'));
  await renameBy([replace('a.fake', 0, 3, 'uno\r\n'), replace('soft.fake', 4, 7, '\nuno')]);
  const b = '\ufeffuse \r\nuno\r\nmixed\n';
  const expected = { 'a.fake': 'uno\n two\n', 'b.fake': b, 'hard.txt': b };
  expect(textsOf(sandbox, expected)).toEqual(expected);
  expect(treeOf(sandbox.folder)['soft.fake']).toBe('120777 b.fake');
});

describe('the whole edit is refused', () => {
  const withA =
    (...others: unknown[]) =>
    () =>
      renameBy([replace('a.fake', 0, 3), ...others]);

  test('if one target is read-only', async () => {
    chmodSync(sandbox.path('b.fake'), 0o444);
    await expectRefusal(/b\.fake is read-only/, withA(replace('b.fake', 4, 7)));
  });

  test.each(['b.fake', 'new.fake'])('if %s, which holds the name, is written meanwhile', async (file) => {
    const write = { [sandbox.path(file)]: 'use one, again\n' };
    const answer = await renameBy([replace('a.fake', 0, 3), replace('b.fake', 4, 7)], { write });
    expect(answer).toBe(
      `Unavailable: Nothing was changed. ${file} changed while the edit was being worked out. Ask again.`,
    );
    expect(textsOf(sandbox, FILES)).toEqual({ ...FILES, ...(file === 'b.fake' && { [file]: 'use one, again\n' }) });
  });

  test('if it is empty, or replaces text with itself', async () => {
    await expectRefusal(/fake cannot rename one/, () => renameBy([]));
    await expectRefusal(/is empty/, () => renameBy([replace('a.fake', 0, 3, 'one')]));
  });

  test('if a file is not UTF-8', async () => {
    sandbox.write({ 'b.fake': Buffer.from('use one \xe9\n', 'latin1') });
    await expectRefusal(/b\.fake is not valid UTF-8/, withA(replace('b.fake', 4, 7)));
    sandbox.write({ 'b.fake': Buffer.from('\ufeffuse one\n', 'utf16le') });
    await expectRefusal(/b\.fake is binary, or not saved as UTF-8/, withA(replace('b.fake', 4, 7)));
  });

  test('if it leaves the workspace, also through a link', async () => {
    sandbox.link('door', '../outside');
    for (const step of [
      replace('../outside/c.fake', 0, 3),
      replace('door/c.fake', 0, 3),
      move('b.fake', 'door/b.fake'),
    ])
      await expectRefusal(/is outside the workspace/, withA(step));
  });

  test.each([
    ['.git/hooks/pre-commit', /belongs to git/],
    ['sub/.GIT/config', /belongs to git/],
    ['.mework/lsp.json', /says which programs run/],
    ['.github/LSP.json', /says which programs run/],
    ['node_modules/x/a.fake', /installed package/],
    ['b.fake', /exists already/],
    ['b.fake/c.fake', /b\.fake is not a folder/],
  ])('if it would make %s', async (file, reason) => {
    await expectRefusal(reason, withA(create(file)));
    await expectRefusal(reason, withA(move('a.fake', file)));
    await expectRefusal(reason, () => edit(sandbox, 'moveFile', { filePath: 'a.fake', newPath: file }));
  });

  test('if it reaches an lsp.json through a link, or by moving a folder', async () => {
    sandbox.write({ 'shared.json': '{"lspServers":{}}', 'spare/lsp.json': '{"lspServers":{}}' });
    sandbox.link('.mework/lsp.json', '../shared.json');
    await expectRefusal(/says which programs run/, withA(replace('shared.json', 0, 0, ' ')));
    await expectRefusal(/says which programs run/, withA(move('spare', '.github')));
  });

  test('if it moves a link, or onto one', async () => {
    sandbox.link('soft.fake', 'b.fake');
    sandbox.link('dangling.fake', 'nowhere.fake');
    await expectRefusal(/is a symbolic link/, withA(move('soft.fake', 'c.fake')));
    await expectRefusal(/is a symbolic link/, withA(move('b.fake', 'dangling.fake')));
  });

  test('if it moves a file into a read-only folder', async () => {
    mkdirSync(sandbox.path('locked'), 0o555);
    await expectRefusal(/locked is read-only/, withA(move('b.fake', 'locked/b.fake')));
  });

  test('if its spans overlap, lie past the end, or hold other text than the name', async () => {
    await expectRefusal(/overlap/, withA(replace('a.fake', 2, 5, 'x')));
    await expectRefusal(
      /does not fit/,
      withA({ ...replace('b.fake', 0, 0), edits: [{ range: at(0, 3, 9), newText: 'x' }] }),
    );
    await expectRefusal(/would rename "use" at b\.fake:1/, withA(replace('b.fake', 0, 3)));
    await expectRefusal(/malformed/, withA({ kind: 'shred' }));
  });

  test('if it misses a known reference', async () => {
    const references = { 'textDocument/references': { result: [{ uri: uri('b.fake'), range: at(4, 7) }] } };
    await expectRefusal(/would miss 1 reference: b\.fake:1/, () => renameBy([replace('a.fake', 0, 3)], {}, references));
  });

  test('and is not tried again, if the server dies', async () => {
    await expectRefusal(/exit/, () => renameBy([], { exit: true }));
  });
});

describe('code actions', () => {
  const fixing = () => ({ documentChanges: [replace('b.fake', 0, 3, 'take')] });
  const offering = (...result: unknown[]) => ({ 'textDocument/codeAction': { result } });
  const apply = (input: object = {}) => edit(sandbox, 'applyCodeAction', { ...TARGET, title: 'Fix', ...input });

  test('one that needs resolving is resolved', async () => {
    script({
      ...offering({ title: 'Fix', data: 1 }),
      'codeAction/resolve': { result: { title: 'Fix', edit: fixing() } },
    });
    expect(await apply()).toMatch(/^Applied "Fix" \(1 file\)\n {2}b\.fake \(1 edit\)\nNo new errors/);
    expect(sandbox.read('b.fake')).toBe('take one\n');
  });

  test("a command's edit is previewed, and then applied", async () => {
    script({ ...offering({ title: 'Fix', command: 'fix' }), 'workspace/executeCommand': { applyEdit: fixing() } });
    expect(await apply({ preview: true })).toBe(
      'Preview, with nothing changed: apply "Fix" (1 file)\n--- b.fake\n+++ b.fake\n@@ -1,1 +1,1 @@\n-use one\n+take one',
    );
    expect(textsOf(sandbox, FILES)).toEqual(FILES);
    expect(await apply()).toMatch(/^Applied/);
    expect(sandbox.read('b.fake')).toBe('take one\n');
  });

  test("an action's edit comes before its command's", async () => {
    script({
      ...offering({ title: 'Fix', edit: fixing(), command: { title: '', command: 'fix' } }),
      'workspace/executeCommand': { applyEdit: { documentChanges: [replace('b.fake', 5, 8)] } },
    });
    await apply();
    expect(sandbox.read('b.fake')).toBe('take uno\n');
  });

  test("a command that edits nothing, or is an editor's, is no success", async () => {
    script(offering({ title: 'Fix', command: 'fix' }, { title: 'Show', command: 'editor.show' }));
    await expectRefusal(/is empty/, apply);
    await expectRefusal(/is no edit/, () => apply({ title: 'Show' }));
    await expectRefusal(/There is no code action "Mend" at a\.fake:1:1\. On offer: "Fix", "Show"/, () =>
      apply({ title: 'Mend' }),
    );
  });

  test('namesakes are told apart, and what is disabled or edits nothing is not listed', async () => {
    const others = [
      { title: 'Off', disabled: { reason: 'no' } },
      { title: 'Browse', kind: 'source.doc' },
    ];
    script(offering({ title: 'Fix', edit: {} }, { title: 'Fix', edit: fixing() }, ...others));
    expect(await sandbox.ask('codeActions', TARGET)).toBe(
      '2 code actions at a.fake:1:1\na.fake\n  1:1 Fix\n  1:1 Fix (2)',
    );
    expect(await apply({ title: 'Fix (2)' })).toMatch(/^Applied/);
  });

  test("a server's edit at any other time is refused", async () => {
    script({ 'textDocument/codeAction': { applyEdit: fixing(), answered: sandbox.path('../answered.json') } });
    await sandbox.ask('codeActions', TARGET);
    expect(JSON.parse(sandbox.read('../answered.json'))).toMatchObject({ applied: false });
    expect(textsOf(sandbox, FILES)).toEqual(FILES);
  });
});

test("an edit that reaches another of the window's folders says that it went unchecked there", async () => {
  const window = await sandbox.window({ folders: [sandbox.folder, sandbox.path('../outside')] });
  onTestFinished(() => window.dispose());
  window.onRequest(ApplyEditRequest, () => ({ kind: 'applied', unsaved: [] }));
  const documentChanges = [replace('a.fake', 0, 3), replace('b.fake', 4, 7), replace('../outside/c.fake', 0, 3)];
  script({ 'textDocument/rename': { result: { documentChanges } } });
  const { text } = await window.sendRequest(EditRequest, { input: { operation: 'rename', ...TARGET, newName: 'uno' } });
  expect(text).toMatch(/^Incomplete: The edit was applied, but not fully checked\. \S+c\.fake went unchecked/);
});
