import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import path from 'node:path';
import { checkout } from './build';
import { exclusively, run } from './cache';

/** The VSIX of the current build. It lies in dist/, which every build empties, so one run packages it once. */
export async function packagedExtension(): Promise<string> {
  const vsix = path.join(checkout, 'dist', 'sextant.vsix');
  await exclusively(vsix, async () => {
    if (existsSync(vsix)) return;
    const vsce = path.join(checkout, 'node_modules', '@vscode', 'vsce', 'vsce');
    await run(process.execPath, [vsce, 'package', '--no-rewrite-relative-links', '--out', `${vsix}.part`], {
      cwd: checkout,
    });
    await rename(`${vsix}.part`, vsix);
  });
  return vsix;
}
