// Builds the package when npm packs it or installs it from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// `npm install --global` passes its flag on to the install that should fetch our build tools, so there are none.
if (!existsSync('node_modules/esbuild')) {
  const flags = ['--global=false', '--prefix=.', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', ...flags], { stdio: 'inherit' });
}
await import('../esbuild.mjs');
