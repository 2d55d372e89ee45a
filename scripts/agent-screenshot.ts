// Takes media/screenshots/agent.png in real Copilot agent mode: `npm run build && npx tsx scripts/agent-screenshot.ts`.
// The model's words are scripted. What Sextant tells it is not.
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { startCopilotChat } from '../test/support/copilot-chat';

async function main() {
  const top = await mkdtemp(path.join(tmpdir(), 'sextant-'));
  const folder = path.join(top, 'shop');
  await cp('samples/shop', folder, { recursive: true, filter: (file) => path.basename(file) !== '.mework' });
  const homeFiles = { '.mework/lsp.json': { options: { checkTimeout: 40_000 } } };
  const settings = {
    'workbench.colorTheme': 'Dark Modern',
    'editor.minimap.enabled': false,
    'editor.wordWrap': 'on',
    'chat.viewSessions.enabled': false,
  };
  const chat = await startCopilotChat({ folder, homeFiles, settings });
  try {
    const { page, run } = chat.editor;
    const filePath = path.join(folder, 'src', 'cart.ts');
    await run(async (vscode, file) => void (await vscode.window.showTextDocument(vscode.Uri.file(file))), filePath);
    const oldString = 'total(): number {\n    return ';
    const newString = 'total(shipping: number): number {\n    return shipping + ';
    await chat.turn(
      [
        { tool: 'replace_string_in_file', input: { filePath, oldString, newString } },
        { say: '`Cart.total` now takes the shipping cost.' },
        { say: 'That broke two callers in `checkout.ts`. Which shipping cost should they pass?' },
      ],
      'Add shipping to the total.',
    );
    await run((vscode) => vscode.commands.executeCommand('workbench.action.closeSidebar'));
    const edge = await page.locator('.part.auxiliarybar').boundingBox();
    await page.mouse.move(edge.x - 1, 400);
    await page.mouse.down();
    await page.mouse.move(680, 400, { steps: 5 });
    await page.mouse.up();
    const panel = page.locator('.interactive-session');
    await panel.getByRole('button', { name: 'Dismiss notification' }).click();
    await panel.getByText(/^Completed \d+ steps/).click();
    await panel.getByRole('button', { name: 'Blocked by Stop hook' }).click();
    await page.mouse.move(400, 700);
    await page.screenshot({
      path: 'media/screenshots/agent.png',
      clip: { x: 0, y: 0, width: 1280, height: 540 },
      animations: 'disabled',
    });
  } finally {
    await chat.close();
    await rm(top, { recursive: true, force: true });
  }
}

main();
