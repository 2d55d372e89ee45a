#!/usr/bin/env node
// The `sextant` program. A hook runs around every tool call, so it gets to its bundle without loading the commands.
import { createRequire } from 'node:module';
import { bundled } from '../../platform/locations';

/** VS Code 1.114's, through which the launchers run us. */
const OLDEST_NODE = 22;
const isHook = process.argv.slice(2).join(' ') === 'hook';

if (parseInt(process.versions.node, 10) >= OLDEST_NODE) {
  createRequire(__filename)(bundled(isHook ? 'hook.js' : 'commands.js'));
} else if (!isHook) {
  console.error(`Unavailable: Sextant needs Node 26, and this is Node ${process.versions.node}.`);
  process.exitCode = 3;
}
