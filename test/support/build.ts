import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { compileCache, run } from './cache';

export const checkout = path.resolve(import.meta.dirname, '..', '..');

/** Vitest's global setup: the tests drive the built bundles. */
export async function setup() {
  await run(process.execPath, ['esbuild.mjs'], { cwd: checkout });
  fillCompileCache();
}

/** Node saves what it compiled only at a normal exit, and a language server's tsserver is killed. */
function fillCompileCache() {
  const file = path.join(checkout, 'samples', 'shop', 'src', 'cart.ts');
  const requests = ['open', 'semanticDiagnosticsSync'].map((command, seq) =>
    JSON.stringify({ seq, type: 'request', command, arguments: { file } }),
  );
  execFileSync(process.execPath, ['dist/vendor/typescript/lib/tsserver.js', '--disableAutomaticTypingAcquisition'], {
    cwd: checkout,
    env: { NODE_COMPILE_CACHE: compileCache },
    input: `${requests.join('\n')}\n`,
  });
}
