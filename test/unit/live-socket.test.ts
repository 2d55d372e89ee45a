import { createServer, type Socket } from 'node:net';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findEngineSocket, openEngineSocket } from '../../src/clients/engine-socket';
import { openLiveSocket } from '../../src/clients/vscode/live-socket';
import { tryConnect } from '../../src/platform/socket';

vi.mock('../../src/clients/engine-socket');

test.each([
  ['keeps the socket of an engine that answers', (socket: Socket) => socket.write('x'), 1],
  ['connects again past an engine that only accepts', (socket: Socket) => socket.destroy(), 2],
])('a window %s', async (_, onData, connections) => {
  const folder = mkdtempSync(path.join(tmpdir(), 'sextant-test-'));
  const address = path.join(folder, 'socket');
  const engine = createServer((socket) => socket.on('error', () => undefined).once('data', () => onData(socket)));
  await once(engine.listen(address), 'listening');
  const opened: Socket[] = [];
  onTestFinished(() => {
    for (const socket of opened) socket.destroy();
    engine.close();
    rmSync(folder, { recursive: true });
  });
  vi.mocked(findEngineSocket).mockImplementation(() => tryConnect(address));
  vi.mocked(openEngineSocket).mockImplementation(async () => opened[opened.push(await tryConnect(address)) - 1]);

  expect(await openLiveSocket()).toBe(opened[connections - 1]);
  expect(opened.filter(({ destroyed }) => !destroyed)).toEqual([opened.at(-1)]);
});
