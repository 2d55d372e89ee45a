import { mkdirSync, renameSync, rmSync, writeFileSync, chmodSync } from 'node:fs';
import path from 'node:path';
import { canonical } from '../platform/paths';

/** Writes a file whole or not at all, since another process may be reading it. A link stays a link. */
export function replaceFile(file: string, content: string | Buffer, mode: number): void {
  const target = canonical(file);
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
