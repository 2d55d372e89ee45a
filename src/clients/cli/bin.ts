#!/usr/bin/env node
// The `sextant` program. A hook runs around every tool call, so it gets to its bundle without loading the commands.
import { createRequire } from 'node:module';
import { bundled } from '../../platform/locations';

createRequire(__filename)(bundled(process.argv.slice(2).join(' ') === 'hook' ? 'hook.js' : 'commands.js'));
