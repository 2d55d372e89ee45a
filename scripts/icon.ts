// Draws media/icon.png from media/sextant.svg: the Marketplace takes no SVG. Run with `npx tsx scripts/icon.ts`.
import { readFile } from 'node:fs/promises';
import { launchBrowser } from '../test/support/editor-code-server';

async function main() {
  const svg = await readFile('media/sextant.svg', 'utf8');
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 256, height: 256 } });
  const style = 'margin:0;padding:36px;height:184px;border-radius:48px;background:#12304f;color:#f2c661';
  await page.setContent(`<body style="margin:0"><div style="${style}">${svg}</div></body>`);
  await page.screenshot({ path: 'media/icon.png', omitBackground: true });
  await browser.close();
}

main();
