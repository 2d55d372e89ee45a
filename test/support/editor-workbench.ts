// What a person does and sees in the window.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Locator } from 'playwright-core';
import { checkout } from './build';
import type { Editor } from './editor';

const MAX_CLICKS = 8;

/** The files of samples/shop, for `startEditor`. */
export function shopFiles(): Record<string, string> {
  const shop = path.join(checkout, 'samples', 'shop');
  const names = ['tsconfig.json', ...readdirSync(path.join(shop, 'src')).map((name) => `src/${name}`)];
  return Object.fromEntries(names.map((name) => [name, readFileSync(path.join(shop, name), 'utf8')]));
}

/** A click can get lost while the workbench is busy, so one that may be repeated is, until it shows. */
export async function clickUntil(target: Locator, hasWorked: () => Promise<boolean>) {
  for (let clicks = 0; !(await hasWorked()); clicks++) {
    if (clicks === MAX_CLICKS) throw new Error(`${clicks} clicks on ${target} had no effect`);
    await target.click();
    for (let looks = 0; looks < 50 && !(await hasWorked()); looks++) await setTimeout(100);
  }
}

export type Workbench = ReturnType<typeof workbenchOf>;

export function workbenchOf({ page, run, folder, hook, write }: Editor) {
  const trustButton = page.getByRole('button', { name: /^Trust\b/ }).first();
  const quickInput = page.locator('.quick-input-widget');
  const pickRows = quickInput.locator('.monaco-list-row');
  const command = (id: string, ...args: unknown[]) =>
    run(async (vscode, id, args) => void (await vscode.commands.executeCommand(id, ...args)), id, args);
  const treeRows = (view: string) =>
    page.locator('.pane', { has: page.locator('.pane-header h3', { hasText: view }) }).locator('.monaco-list-row');

  return {
    command,
    quickInput,
    pickRows,
    treeRows,
    trustButton,
    notifications: page.locator('.notification-list-item'),
    statusBar: page.locator('.statusbar-item[id="sextant.sextant.sextant.status"]'),

    /** Runs "Sextant: <title>" from the command palette. */
    async palette(title: string) {
      await run(
        (vscode, text) => vscode.commands.executeCommand('workbench.action.quickOpen', text),
        `>Sextant: ${title}`,
      );
      await pickRows
        .filter({ has: page.getByText(`Sextant: ${title}`, { exact: true }) })
        .first()
        .click();
    },

    /** Types into the quick pick or input box that has this title, and presses Enter. */
    async answer(title: string, text = '') {
      await quickInput.locator('.quick-input-title', { hasText: title }).waitFor();
      if (text) await quickInput.locator('input[type=text]').fill(text);
      await page.keyboard.press('Enter');
    },

    /** Clicks an action that a tree's row shows while the mouse is over it. */
    async rowAction(view: string, row: string | RegExp, action: string) {
      const target = treeRows(view).filter({ hasText: row }).first();
      await target.hover();
      await target.getByRole('button', { name: action }).click();
    },

    /** Presses the button of the Workspace Trust page, which is open. */
    grantTrust: () => clickUntil(trustButton, () => run(({ workspace }) => workspace.isTrusted)),

    /** Opens a file, with the cursor at the start of `at`. */
    open: (file: string, at = '') =>
      run(
        async (vscode, file, at) => {
          const document = await vscode.workspace.openTextDocument(file);
          const cursor = document.positionAt(document.getText().indexOf(at));
          await vscode.window.showTextDocument(document, { selection: new vscode.Range(cursor, cursor) });
        },
        path.resolve(folder, file),
        at,
      ),

    /** Replaces `before`, or else the whole text, in the active editor, without saving. */
    edit: (after: string, before?: string) =>
      run(
        async (vscode, after, before) => {
          const editor = vscode.window.activeTextEditor;
          const text = editor.document.getText();
          const start = text.indexOf(before ?? text);
          if (start < 0) throw new Error(`${editor.document.uri} does not hold ${before}`);
          const [from, to] = [start, start + (before ?? text).length].map((offset) =>
            editor.document.positionAt(offset),
          );
          await editor.edit((edit) => edit.replace(new vscode.Range(from, to), after));
        },
        after,
        before,
      ),

    save: () => run((vscode) => vscode.window.activeTextEditor.document.save()),
    text: () => run((vscode) => vscode.window.activeTextEditor?.document.getText()),

    /** Where the cursor is, as `file:line`. */
    place: () =>
      run(({ window: { activeTextEditor: editor }, workspace }) =>
        editor ? `${workspace.asRelativePath(editor.document.uri)}:${editor.selection.active.line + 1}` : 'nowhere',
      ),

    /** What Problems lists for a file, from any source. */
    problems: (file: string) =>
      run(
        async (vscode, file) => {
          const document = await vscode.workspace.openTextDocument(file);
          return vscode.languages
            .getDiagnostics(document.uri)
            .filter(({ severity }) => severity !== vscode.DiagnosticSeverity.Hint)
            .map(({ range, message, source }) => ({ span: document.getText(range), message, source }));
        },
        path.resolve(folder, file),
      ),

    /** A terminal agent's whole turn, as its hooks see it: it writes one file, and stops. */
    async agentWrites(file: string, text: string) {
      const send = (event: string, fields = {}) =>
        hook({ hook_event_name: event, session_id: 's', cwd: folder, ...fields });
      const call = { tool_name: 'Edit', tool_use_id: '1', tool_input: { file_path: path.join(folder, file) } };
      send('UserPromptSubmit', { prompt: 'Change it' });
      send('PreToolUse', call);
      await write({ [file]: text });
      send('PostToolUse', call);
      send('Stop');
    },

    /** Closes every editor, dropping unsaved text, and every message. */
    reset: () =>
      run(async ({ commands, window }) => {
        await commands.executeCommand('workbench.action.closeQuickOpen');
        for (let tabs = window.tabGroups.all.flatMap((group) => group.tabs).length; tabs > 0; tabs--) {
          await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
        }
        await commands.executeCommand('notifications.clearAll');
      }),
  };
}
