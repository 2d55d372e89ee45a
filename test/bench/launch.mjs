// Runs a script of this folder as Vitest would load it, since test/support imports Vitest, which tsx cannot load.
import path from 'node:path';
import { createViteServer } from 'vitest/node';

const [script] = process.argv.splice(2, 1);
const vite = await createViteServer({
  configFile: false,
  logLevel: 'warn',
  optimizeDeps: { noDiscovery: true },
  server: { middlewareMode: true, watch: null, ws: false, hmr: false },
});
try {
  await vite.environments.ssr.runner.import(path.resolve(import.meta.dirname, script));
} finally {
  await vite.close();
}
