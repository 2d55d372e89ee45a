// The engine's process. It writes one line to stdout when the socket is served, by it or by a rival.
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { ConfigStore } from '../config/store';
import { socketPath } from '../platform/locations';
import { messageOf } from '../platform/report';
import { Services } from '../servers/services';
import { Engine, type Feature } from './engine';
import { authoring } from './handlers/authoring';
import { installs } from './handlers/install';
import { checks } from './handlers/checks';
import { problems } from './handlers/problems';
import { edits } from './handlers/edits';
import { queries } from './handlers/queries';
import { servers } from './handlers/servers';
import { stopWait } from './handlers/stop-wait';
import { windows } from './handlers/windows';
import { listenAlone } from './listen';

const FEATURES: Feature[] = [windows, servers, queries, edits, stopWait, installs, checks, problems];

async function main(): Promise<void> {
  const store = new ConfigStore(homedir());
  const services = new Services(store);
  const listener = createServer((socket) => engine.accept(socket));
  const end = (): void => {
    // Closing removes the socket, so the next client starts a new engine while our servers shut down.
    listener.close();
    for (const client of engine.clients) client.socket.destroy();
    void Promise.allSettled([engine.checks.dispose(), services.dispose()]).then(() => process.exit(0));
  };
  const engine = new Engine(services, [...FEATURES, authoring(store)], end);
  const isOurs = await listenAlone(listener, socketPath());
  process.stdout.on('error', () => undefined).write('ready\n', () => isOurs || process.exit(0));
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(signal, end);
  // One call's fault must not take every window's servers down.
  process.on('unhandledRejection', (error) => console.error(error));
}

main().catch((error: unknown) => process.stdout.write(`${messageOf(error)}\n`, () => process.exit(1)));
