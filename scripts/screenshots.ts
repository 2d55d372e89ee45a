// Takes the pictures in media/screenshots from a real VS Code. Run with `npx tsx scripts/screenshots.ts`.
import path from 'node:path';
import { checkout, setup as build } from '../test/support/build';
import { type Editor, startEditor } from '../test/support/editor';
import { writeFiles } from '../test/support/editor-profile';
import { shopFiles, type Workbench, workbenchOf } from '../test/support/editor-workbench';
import { toolEnvironment } from '../test/support/toolchain';

const CONFIG = `{
  "lspServers": {
    "python": {
      "command": ["pyright-langserver", "--stdio"],
      "extensionToLanguage": { ".py": "python" },
      "env": { "PYTHONPATH": "\${workspaceFolder}/lib" }
    }
  }
}
`;
const SETTINGS = {
  'workbench.colorTheme': 'Dark Modern',
  'editor.minimap.enabled': false,
  'editor.lightbulb.enabled': 'off',
  'chat.disableAIFeatures': true,
  'breadcrumbs.enabled': false,
};

async function shoot({ page }: Editor, name: string, clip: { x: number; y: number; width: number; height: number }) {
  await page.screenshot({ path: path.join(checkout, 'media', 'screenshots', name), clip, animations: 'disabled' });
}

async function quickFix(editor: Editor, ui: Workbench) {
  await ui.command('workbench.action.closeSidebar');
  await ui.command('workbench.actions.view.problems');
  await editor.page.setViewportSize({ width: 1000, height: 580 });
  await ui.open('.mework/lsp.json', 'pyright-langserver');
  await editor.page.locator('.squiggly-warning, .squiggly-error').first().waitFor();
  await ui.command('editor.action.quickFix');
  await editor.page.locator('.action-widget').getByText('Split into').waitFor();
  await shoot(editor, 'quick-fix.png', { x: 48, y: 34, width: 952, height: 350 });
  await editor.page.keyboard.press('Enter');
  await editor.page.locator('.view-line', { hasText: '"args"' }).waitFor();
  await ui.save();
}

async function panel(editor: Editor, ui: Workbench) {
  const { page } = editor;
  await ui.reset();
  await ui.command('workbench.action.closePanel');
  await page.setViewportSize({ width: 1000, height: 660 });
  await ui.command('sextant.servers.focus');
  const sash = await page.locator('.part.sidebar').boundingBox();
  await page.mouse.move(sash.x + sash.width + 2, 300);
  await page.mouse.down();
  await page.mouse.move(470, 300);
  await page.mouse.up();

  await editor.tool('lsp', { operation: 'documentSymbol', filePath: 'report.py' });
  await editor.tool('lsp', { operation: 'findReferences', symbol: 'Cart.total' });
  await editor.tool('lsp', { operation: 'incomingCalls', symbol: 'Cart.total', depth: 2 });
  await ui.agentWrites('src/cart.ts', shopFiles()['src/cart.ts'].replace('total()', 'total(tax: number)'));
  await ui.treeRows('Agent Activity').filter({ hasText: 'checkout.ts:8' }).waitFor();
  await ui.treeRows('Agent Activity').filter({ hasText: 'findReferences' }).click();
  await page.locator('.view-line', { hasText: 'references' }).waitFor();
  await page.mouse.move(800, 500);
  await shoot(editor, 'panel.png', { x: 0, y: 34, width: 1000, height: 626 });
}

async function main() {
  await build();
  const editor = await startEditor({
    environment: await toolEnvironment('pyright'),
    settings: SETTINGS,
    files: { ...shopFiles(), 'report.py': 'def report(): ...\n', '.mework/lsp.json': CONFIG },
  });
  try {
    await writeFiles(editor.home, { '.mework/lsp.json': { options: { trustedWorkspaces: [editor.folder] } } });
    await quickFix(editor, workbenchOf(editor));
    await panel(editor, workbenchOf(editor));
  } finally {
    await editor.close();
  }
}

main();
