// The engine's process. It writes one line to stdout when the socket is served, by it or by a rival.
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { ConfigStore } from '../config/store';
import { socketPath } from '../platform/locations';
import { messageOf } from '../platform/report';
import { within } from '../platform/waiting';
import { Services } from '../servers/services';
import { statOf } from '../platform/stamp';
import { Engine, type Feature } from './engine';
import { authoring } from './handlers/authoring';
import { consent } from './handlers/consent';
import { installs } from './handlers/install';
import { checks } from './handlers/checks';
import { problems } from './handlers/problems';
import { edits } from './handlers/edits';
import { queries } from './handlers/queries';
import { servers } from './handlers/servers';
import { windows } from './handlers/windows';
import { listenAlone } from './listen';

/** After this long the servers that have not shut down are killed. */
const GOODBYE_MS = 30_000;
const FEATURES: Feature[] = [windows, consent, servers, queries, edits, installs, checks, problems];

async function main(): Promise<void> {
  setFlagsFromString('--optimize-for-size');
  const store = new ConfigStore(homedir());
  const services = new Services(store);
  const listener = createServer((socket) => engine.accept(socket));
  let socketInode: number | undefined = undefined;
  const end = (): void => {
    // Closing removes the socket, so the next client starts a new engine while our servers shut down.
    // If a cleaner of /tmp has removed ours, the one that is there now is another engine's.
    if (process.platform === 'win32' || statOf(socketPath())?.ino === socketInode) listener.close();
    for (const client of engine.clients) client.socket.destroy();
    void within(GOODBYE_MS, Promise.allSettled([engine.checks.dispose(), services.dispose()])).then(() =>
      process.exit(0),
    );
  };
  const engine = new Engine(services, [...FEATURES, authoring(store)], end);
  const isOurs = await listenAlone(listener, socketPath());
  if (process.platform !== 'win32') socketInode = statOf(socketPath())?.ino;
  // Accepting fails while the process is out of descriptors.
  listener.on('error', console.error);
  process.stdout.on('error', () => undefined).write('ready\n', () => isOurs || process.exit(0));
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(signal, end);
  // One call's fault must not take every window's servers down.
  process.on('unhandledRejection', (error) => console.error(error));
}

main().catch((error: unknown) => process.stdout.write(`${messageOf(error)}\n`, () => process.exit(1)));
