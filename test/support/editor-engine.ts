// The engine that a throwaway home's window started.
import { once } from 'node:events';
import net from 'node:net';
import { createMessageConnection } from 'vscode-jsonrpc/node';
import { type FolderStatus, HelloNotification, StatusRequest } from '../../src/engine/protocol';
import { socketPath } from '../../src/platform/locations';

/** Never starts an engine: it rejects if none is running for this home. */
export async function engineStatus(home: string, folder: string, environment = {}): Promise<FolderStatus> {
  const socket = net.connect(socketPath(home));
  await once(socket, 'connect');
  const connection = createMessageConnection(socket, socket);
  connection.onClose(() => connection.dispose());
  connection.listen();
  try {
    await connection.sendNotification(HelloNotification, { client: 'cli', environment, cwd: folder, root: folder });
    return await connection.sendRequest(StatusRequest, {});
  } finally {
    socket.destroy();
  }
}

/** It would otherwise wait a while for the window to come back. */
export async function endEngine(home: string, folder: string) {
  const status = await engineStatus(home, folder).catch(() => undefined);
  if (status) process.kill(status.enginePid);
}
