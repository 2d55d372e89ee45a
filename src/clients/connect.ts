import type { Socket } from 'node:net';
import { createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node';
import { HelloNotification, type Hello } from '../engine/protocol';
import { FrameReader } from '../platform/message-reader';
import { BatchingWriter } from '../platform/message-writer';
import { openEngineSocket } from './engine-socket';

/** Requests that are out when the engine goes away are rejected. `dispose` closes the socket. */
export function connectOver(socket: Socket, hello: Hello): MessageConnection {
  const connection = createMessageConnection(new FrameReader(socket), new BatchingWriter(socket));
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
