import type { Socket } from 'node:net';
import { Emitter } from 'vscode-jsonrpc';
import { Checks } from '../checks/checks';
import { isInside } from '../platform/paths';
import { after } from '../platform/waiting';
import type { Services } from '../servers/services';
import { Client } from './client';
import { ActivityNotification, type Activity, type Answer } from './protocol';

/** Long enough for a window to reload and find its servers still warm. */
const AFTER_LAST_WINDOW_MS = 30_000;

/** Sets up one feature: called once, it returns what to do for each new client. */
export type Feature = (engine: Engine) => (client: Client) => void;

/** The clients of this process, and how long it lives without any. */
export class Engine {
  readonly clients = new Set<Client>();
  /** Trust, the added servers or the installed ones changed. */
  readonly configChanged = new Emitter<void>();
  readonly checks: Checks;
  private readonly serve: ((client: Client) => void)[];
  private timer: NodeJS.Timeout | undefined;
  private endsWhenAlone = false;

  constructor(
    readonly services: Services,
    features: Feature[],
    private readonly end: () => void,
  ) {
    this.checks = new Checks(services);
    this.serve = features.map((feature) => feature(this));
    this.waitForClients(this.idleTimeout);
  }

  accept(socket: Socket): void {
    const client = new Client(socket, this.services.trust);
    this.clients.add(client);
    clearTimeout(this.timer);
    this.endsWhenAlone = false;
    for (const serve of this.serve) serve(client);
    client.closed.event(() => {
      this.clients.delete(client);
      if (this.clients.size > 0) return;
      if (this.endsWhenAlone) this.end();
      else this.waitForClients(client.window ? Math.min(AFTER_LAST_WINDOW_MS, this.idleTimeout) : this.idleTimeout);
    });
    client.connection.listen();
  }

  /** Ends the engine when this client leaves, if nothing else uses it. Says whether that is so. */
  endWith(client: Client): boolean {
    this.endsWhenAlone = this.services.pool.all().length === 0 && [...this.clients].every((each) => each === client);
    return this.endsWhenAlone;
  }

  /** The windows that show the folder, or a part of it. */
  windowsOn(folder: string): Client[] {
    return [...this.clients].filter(({ window }) =>
      window?.folders.some((each) => isInside(each, folder) || isInside(folder, each)),
    );
  }

  /** Shows the folder's windows what an agent was told. */
  announce({ hello }: Client, answer: Answer, call: Pick<Activity, 'folder' | 'title' | 'at'>): void {
    const activity = { ...answer, ...call, client: hello?.client ?? 'cli', milliseconds: Date.now() - call.at };
    for (const window of this.windowsOn(activity.folder)) window.notify(ActivityNotification, activity);
  }

  private get idleTimeout(): number {
    return this.services.trust.configs.options().idleTimeout || Infinity;
  }

  private waitForClients(milliseconds: number): void {
    // However short the idle time, the client that started us must be able to connect.
    this.timer = after(Math.max(milliseconds, 2000), this.end);
  }
}
