// The extension host's time that starting Sextant takes. Run with `npx tsx test/bench/activation.ts`.
import { cpus } from 'node:os';
import { setup as build } from '../support/build';
import { type Editor, startEditor } from '../support/editor';
import { shopFiles, workbenchOf } from '../support/editor-workbench';

const LOADS = 9;

/** VS Code's own figure: loading dist/extension.js and calling `activate`. */
async function activationTime(editor: Editor) {
  await workbenchOf(editor).command('workbench.action.showRuntimeExtensions');
  const row = editor.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Sextant' });
  return Number(/(\d+)ms/.exec(await row.locator('.activation-time').textContent())[1]);
}

/** Our own figure: loading dist/window.js and setting up every feature. */
function loadingTime(editor: Editor) {
  return editor.run(() => Math.round(performance.getEntriesByName('sextant.load')[0].duration));
}

function summary(times: number[]) {
  const sorted = times.toSorted((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1]} ms, from ${sorted[0]} to ${sorted.at(-1)} (${sorted.length} loads)`;
}

async function main() {
  await build();
  const editor = await startEditor({ files: shopFiles() });
  try {
    const activations = [];
    const loadings = [];
    for (let load = 0; load < LOADS; load++) {
      if (load > 0) await editor.reload();
      await workbenchOf(editor).statusBar.waitFor();
      loadings.push(await loadingTime(editor));
      activations.push(await activationTime(editor));
      await workbenchOf(editor).reset();
    }
    console.log(`VS Code ${await editor.run(({ version }) => version)}, ${cpus().length} x ${cpus()[0].model}`);
    console.log(`Activation:        ${summary(activations)}`);
    console.log(`The second bundle: ${summary(loadings)}`);
  } finally {
    await editor.close();
  }
}

main();
