import type { SextantApi } from '../../../api/sextant';
import { AddedServersNotification, StatusRequest } from '../../engine/protocol';
import type { Services } from './feature';
import { localFolders } from './folders';

export function createApi({ engine, statuses, own }: Services): SextantApi {
  const added = new Map<string, unknown>();
  const send = (): void => engine.notify(AddedServersNotification, { servers: Object.fromEntries(added) });
  own(engine.onDidConnect(() => added.size > 0 && send()));

  async function set(name: string, entry: unknown): Promise<void> {
    if (entry === undefined) added.delete(name);
    else added.set(name, entry);
    send();
    await statuses.refresh();
  }

  /** The engine validates entries, as it does those of lsp.json, but only for a folder. */
  async function faultOf(name: string): Promise<string | undefined> {
    const [folder] = localFolders();
    if (folder === undefined) return undefined;
    const { servers } = await engine.request(StatusRequest, { folder });
    return servers.find((each) => each.name === name && each.layer === 'extension' && each.state === 'rejected')
      ?.detail;
  }

  return {
    async addServer(name, entry) {
      const earlier = added.get(name);
      // A copy, so that what is sent again after a reconnection is what was given.
      await set(name, JSON.parse(JSON.stringify(entry ?? null)));
      const fault = await faultOf(name);
      if (fault === undefined) return;
      await set(name, earlier);
      throw new Error(`Sextant rejected the server ${name}: ${fault}`);
    },
    removeServer: (name) => set(name, undefined),
    async query(input, { folder, token } = {}) {
      const { status, text, rows = [] } = await engine.query({ folder, input, rows: true }, token);
      return { status, text, rows };
    },
  };
}
