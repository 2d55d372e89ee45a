import type { Socket } from 'node:net';
import {
  createMessageConnection,
  SocketMessageReader,
  SocketMessageWriter,
  type MessageConnection,
} from 'vscode-jsonrpc/node';
import { HelloNotification, type Hello } from '../engine/protocol';
import { socketPath } from '../platform/locations';
import { securePrivateFolder, tryConnect } from '../platform/socket';
import { startEngine } from './start-engine';

/** The engine's socket, if an engine is running. */
export function findEngineSocket(): Promise<Socket | undefined> {
  securePrivateFolder(socketPath());
  return tryConnect(socketPath());
}

/** Starts the engine if none is running. */
export async function openEngineSocket(): Promise<Socket> {
  // The engine that a start finds may be one that is just ending.
  for (let attempt = 0; attempt < 3; attempt++) {
    const socket = (await findEngineSocket()) ?? (await startEngine().then(findEngineSocket));
    if (socket) return socket;
  }
  throw new Error("Sextant's engine started, but does not accept connections.");
}

/** Requests that are out when the engine goes away are rejected. `dispose` closes the socket. */
export function connectOver(socket: Socket, hello: Hello): MessageConnection {
  const connection = createMessageConnection(new SocketMessageReader(socket), new SocketMessageWriter(socket));
  socket.once('close', () => connection.dispose());
  connection.onDispose(() => socket.destroy());
  connection.listen();
  connection.sendNotification(HelloNotification, hello).catch(() => socket.destroy());
  return connection;
}

export async function connectToEngine(hello: Hello): Promise<MessageConnection> {
  return connectOver(await openEngineSocket(), hello);
}

export function helloFrom(client: Hello['client'], root?: string): Hello {
  return { client, environment: process.env, cwd: process.cwd(), root };
}
