import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { once } from 'node:events';
import type { Server } from 'node:net';
import { securePrivateFolder, tryConnect } from '../platform/socket';
import { after } from '../platform/waiting';
import { statOf } from '../platform/stamp';

/** The lock is held for a millisecond or so: one this old was left by a killed engine. */
const ABANDONED_MS = 3000;

/** Takes the socket, unless a live engine has it. Of engines that start together, exactly one succeeds. */
export async function listenAlone(server: Server, socket: string): Promise<boolean> {
  securePrivateFolder(socket);
  // A named pipe ends with its process, so on Windows nothing is ever stale.
  if (process.platform === 'win32') return listen(server, socket);
  const lock = `${socket}.lock`;
  await acquire(lock);
  try {
    const rival = await tryConnect(socket);
    if (rival) return (rival.destroy(), false);
    rmSync(socket, { force: true });
    if (!(await listen(server, socket))) return false;
    chmodSync(socket, 0o600);
    return true;
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}

async function listen(server: Server, socket: string): Promise<boolean> {
  try {
    await once(server.listen(socket), 'listening');
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw error;
  }
}

async function acquire(lock: string): Promise<void> {
  for (;;) {
    try {
      return void mkdirSync(lock);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      if (Date.now() - (statOf(lock)?.mtimeMs ?? Infinity) > ABANDONED_MS)
        rmSync(lock, { recursive: true, force: true });
      await new Promise<void>((resolve) => after(10, resolve));
    }
  }
}
