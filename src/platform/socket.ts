import { lstatSync, mkdirSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import path from 'node:path';

/** Makes the socket's folder, and refuses one that another user could enter: clients send their environment. */
export function securePrivateFolder(socket: string): void {
  if (process.platform === 'win32') return;
  const folder = path.dirname(socket);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.() || (stats.mode & 0o077) !== 0) {
    throw new Error(`${folder} must be a folder that only you can open. Remove it, and Sextant makes it anew.`);
  }
}

/** Undefined if nothing listens there. */
export function tryConnect(socket: string): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const attempt = connect(socket, () => resolve(attempt)).on('error', () => resolve(undefined));
  });
}
