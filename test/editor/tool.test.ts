import path from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { type Editor, startEditor } from '../support/editor';
import { shopFiles, type Workbench, workbenchOf } from '../support/editor-workbench';

const files = shopFiles();
const ANOTHER_CALL = ['cart.total() > 0 && cart.total() < 9', 'cart.total() > 0'] as const;

describe.each(['current', 'oldest'] as const)('the lsp tool in the %s VS Code', (version) => {
  let editor: Editor;
  let ui: Workbench;
  const references = () => editor.tool('lsp', { operation: 'findReferences', symbol: 'Cart.total' });
  const pids = async () => (await editor.status()).servers.flatMap(({ processes }) => processes.map(({ pid }) => pid));

  beforeAll(async () => {
    editor = await startEditor({ version, files });
    ui = workbenchOf(editor);
  });
  afterEach(() => ui.reset());
  afterAll(() => editor?.close());

  test('activation, and opening a file, start no language server', async () => {
    await ui.open('src/cart.ts');
    await ui.statusBar.waitFor();
    expect(await editor.tool('lsp', { operation: 'status' })).toContain('typescript-language-server');
    expect(await pids()).toEqual([]);
  });

  test('it answers with nothing installed', async () => {
    expect(await references()).toMatch(
      /^3 references to Cart\.total in 2 files\n[^]*8:20 const due = cart\.total\(\);/,
    );
  });

  test('a query made in the same breath as an edit sees the unsaved text, and the disk again after a revert', async () => {
    const answer = await editor.run(
      async (vscode, file) => {
        const edit = new vscode.WorkspaceEdit();
        edit.insert(vscode.Uri.file(file), new vscode.Position(1, 0), 'export const one = (c: Cart) => c.total();');
        await vscode.workspace.applyEdit(edit);
        const input = { operation: 'findReferences', symbol: 'Cart.total' } as const;
        return (await vscode.extensions.getExtension('sextant.sextant').exports.query(input)).text;
      },
      path.join(editor.folder, 'src/checkout.ts'),
    );
    expect(answer).toMatch(/^4 references[^]*2:35 export const one/);
    await ui.open('src/checkout.ts');
    await ui.command('workbench.action.files.revert');
    expect(await references()).toMatch(/^3 references/);
  });

  test('a clean buffer never outranks the disk', async () => {
    await ui.open('src/checkout.ts');
    await editor.write({ 'src/checkout.ts': files['src/checkout.ts'].replace(ANOTHER_CALL[1], ANOTHER_CALL[0]) });
    expect(await references()).toMatch(/^4 references/);
    await editor.write(files);
    expect(await references()).toMatch(/^3 references/);
    await expect.poll(ui.text).toBe(files['src/checkout.ts']);
  });

  test('unsaved text outlives a change of language', async () => {
    await ui.open('src/checkout.ts');
    await ui.edit(...ANOTHER_CALL);
    await editor.run(async ({ languages, window }) => {
      await languages.setTextDocumentLanguage(window.activeTextEditor.document, 'plaintext');
    });
    expect(await references()).toMatch(/^4 references/);
  });

  test('a view of the same path under another scheme is not sent', async () => {
    await editor.run(
      async (vscode, file) => {
        vscode.workspace.registerTextDocumentContentProvider('old', { provideTextDocumentContent: () => 'broken(' });
        await vscode.window.showTextDocument(vscode.Uri.file(file).with({ scheme: 'old' }));
      },
      path.join(editor.folder, 'src/checkout.ts'),
    );
    expect(await references()).toMatch(/^3 references/);
  });

  test.each([{}, { operation: 'nope' }, { operation: 'hover', symbol: 7 }])(
    'bad input comes back as text (%j)',
    async (input) => {
      expect(await editor.tool('lsp', input)).toMatch(/^Unavailable: /);
    },
  );

  test('a killed engine is replaced, and is told of the unsaved text', async () => {
    await ui.open('src/checkout.ts');
    await ui.edit(...ANOTHER_CALL);
    const { enginePid } = await editor.status();
    process.kill(enginePid, 'SIGKILL');
    expect(await references()).toMatch(/^4 references/);
    expect(await editor.status()).toMatchObject({
      trusted: true,
      enginePid: expect.toSatisfy((pid) => pid !== enginePid),
    });
    expect(await ui.notifications.allTextContents()).toEqual([]);
  });

  test('a reload keeps the engine and its server', async () => {
    await references();
    const before = [(await editor.status()).enginePid, await pids()];
    await editor.reload();
    expect(await references()).toMatch(/^3 references/);
    expect([(await editor.status()).enginePid, await pids()]).toEqual(before);
  });
});
