import type { Socket } from 'node:net';
import { socketPath } from '../platform/locations';
import { securePrivateFolder, tryConnect } from '../platform/socket';

/** The engine's socket, if an engine is running. */
export function findEngineSocket(): Promise<Socket | undefined> {
  securePrivateFolder(socketPath());
  return tryConnect(socketPath());
}

/** Most calls find an engine, and are spared loading what starts one. */
async function start(): Promise<void> {
  await (await import('./start-engine')).startEngine();
}

/** Starts the engine if none is running. */
export async function openEngineSocket(): Promise<Socket> {
  // The engine that a start finds may be one that is just ending.
  for (let attempt = 0; attempt < 3; attempt++) {
    const socket = (await findEngineSocket()) ?? (await start().then(findEngineSocket));
    if (socket) return socket;
  }
  throw new Error("Sextant's engine started, but does not accept connections.");
}
