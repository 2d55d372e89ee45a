import type { Socket } from 'node:net';
import { SocketMessageWriter } from 'vscode-jsonrpc/node';
import { findEngineSocket, openEngineSocket } from '../engine-socket';

/**
 * The socket of an engine that has just answered. A dying one accepts connections for a moment after it has dropped
 * its clients, and a LanguageClient that fails to start shows the user errors.
 */
export async function openLiveSocket(): Promise<Socket> {
  const socket = await openEngineSocket();
  const probe = await findEngineSocket();
  if (probe && (await answers(probe)) && socket.writable) return socket;
  // By now the dying engine has stopped listening.
  socket.destroy();
  return openEngineSocket();
}

/** The protocol has an unknown `$/` request refused, which is answer enough. */
function answers(probe: Socket): Promise<boolean> {
  const request = { jsonrpc: '2.0', id: 0, method: '$/sextant/probe' };
  return new Promise<boolean>((resolve) => {
    probe.once('data', () => resolve(true)).once('close', () => resolve(false));
    new SocketMessageWriter(probe).write(request).catch(() => resolve(false));
  }).finally(() => probe.destroy());
}
