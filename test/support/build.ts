import path from 'node:path';
import { run } from './cache';

export const checkout = path.resolve(import.meta.dirname, '..', '..');

/** Vitest's global setup: the tests drive the built bundles. */
export async function setup() {
  await run(process.execPath, ['esbuild.mjs'], { cwd: checkout });
}
