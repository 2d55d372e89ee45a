import { chmodSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { canonical } from './paths';

/**
 * Writes a file whole or not at all, since another process may be reading it. A link stays a link.
 * Unless a mode is given, it keeps its own, and a new file is the user's alone.
 */
export function replaceFile(file: string, content: string | Buffer, newMode?: number): void {
  const target = canonical(file);
  const mode = newMode ?? (statSync(target, { throwIfNoEntry: false })?.mode ?? 0o600) & 0o777;
  const draft = `${target}.${process.pid}.tmp`;
  mkdirSync(path.dirname(target), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, content, { mode });
    chmodSync(draft, mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
