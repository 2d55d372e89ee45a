import { existsSync } from 'node:fs';
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { noticesFor } from './scripts/notices.mjs';
import { patchedServer } from './scripts/server-patches.mjs';

// One bundle per process, so that the short-lived ones load only what they use.
const entryPoints = {
  engine: 'src/engine/main.ts',
  cli: 'src/clients/cli/bin.ts',
  commands: 'src/clients/cli/main.ts',
  hook: 'src/clients/hook/main.ts',
  mcp: 'src/clients/mcp/main.ts',
  extension: 'src/clients/vscode/extension.ts',
  window: 'src/clients/vscode/window.ts',
};

await rm('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints,
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  // The extension, and the engine that it starts, run on VS Code's own Node, which is 22 in VS Code 1.114.
  target: 'node22',
  mainFields: ['module', 'main'],
  external: ['vscode'],
  minify: true,
  sourcemap: 'linked',
  metafile: true,
  logLevel: 'warning',
});

// The TypeScript server that we ship, without the compiler's command line and translations.
const vendor = (name, files, filter) =>
  Promise.all(
    files
      .filter((file) => existsSync(`node_modules/${name}/${file}`))
      .map((file) => cp(`node_modules/${name}/${file}`, `dist/vendor/${name}/${file}`, { recursive: true, filter })),
  );
await vendor('typescript-language-server', ['package.json', 'LICENSE', 'lib/cli.mjs']);
const server = 'dist/vendor/typescript-language-server/lib/cli.mjs';
await writeFile(server, patchedServer(await readFile(server, 'utf8')));
await vendor(
  'typescript',
  ['package.json', 'LICENSE.txt', 'ThirdPartyNoticeText.txt', 'lib'],
  (file) => !/[\\/](_?tsc\.js|typescript\.d\.ts|diagnosticMessages\.generated\.json|[a-z]{2}(-[a-z]{2})?)$/.test(file),
);

// The parsers for syntax-only checks and for finding dependents.
const grammars = ['typescript', 'tsx', 'javascript', 'python', 'go', 'rust', 'java', 'cpp', 'bash'];
for (const file of ['tree-sitter.wasm', ...grammars.map((grammar) => `tree-sitter-${grammar}.wasm`)]) {
  await cp(`node_modules/@vscode/tree-sitter-wasm/wasm/${file}`, `dist/vendor/tree-sitter/${file}`);
}

const vendored = ['typescript-language-server', 'typescript', '@vscode/tree-sitter-wasm'];
const shipped = [...Object.keys(metafile.inputs), ...vendored.map((name) => `node_modules/${name}`)];
await writeFile('dist/THIRD-PARTY-NOTICES.txt', noticesFor(shipped));
