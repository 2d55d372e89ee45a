// Builds the package when npm packs it or installs it from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// `npm install --global` passes its flag on to the install that should fetch our build tools, so there are none.
if (!existsSync('node_modules/esbuild')) {
  // Without this flag, npm reports success and leaves a link to a clone that it has deleted.
  if (process.env.npm_config_global === 'true' && process.env.npm_config_install_links !== 'true') {
    console.error('Add --install-links to this `npm install --global`.');
    process.exit(1);
  }
  const flags = ['--global=false', '--prefix=.', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', ...flags], { stdio: 'inherit' });
}
await import('../esbuild.mjs');
