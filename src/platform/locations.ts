import { homedir } from 'node:os';
import path from 'node:path';
import { version } from '../../package.json';

export const VERSION: string = version;

/** A file of this installation, by its path from `dist/`, where every bundle lives. */
export function bundled(...segments: string[]): string {
  return path.join(__dirname, ...segments);
}

/** Where Sextant keeps what it writes for this user: installs, consent, caches and the pointer file. */
export function stateFolder(home: string = homedir()): string {
  return path.join(home, '.mework', 'sextant');
}

/** FNV-1a. Loading node:crypto would take a hook 5 ms, and the name keeps no secret. */
function nameFor(text: string): string {
  const step = (sum: bigint, byte: number): bigint => BigInt.asUintN(64, (sum ^ BigInt(byte)) * 0x100000001b3n);
  return Buffer.from(text).reduce(step, 0xcbf29ce484222325n).toString(16);
}

/**
 * The engine's socket. It ignores TMPDIR and XDG_RUNTIME_DIR, which differ between a window, a terminal and a hook,
 * and stays out of the home folder, whose path may be longer than a socket's can be.
 */
export function socketPath(home: string = homedir(), platform: NodeJS.Platform = process.platform): string {
  // A window and a terminal may spell one home folder in two ways.
  const spelled = platform === 'win32' ? path.win32.resolve(home).toLowerCase() : path.posix.resolve(home);
  const key = nameFor(`${spelled}\n${VERSION}`);
  return platform === 'win32' ? `\\\\.\\pipe\\sextant-${key}` : `/tmp/sextant-${process.getuid?.()}/${key}.sock`;
}
