import { homedir } from 'node:os';
import * as z from 'zod';
import { install, serverToInstall } from '../../install/installer';
import { canonical } from '../../platform/paths';
import type { Feature } from '../engine';
import { InstallProgressNotification, InstallRequest, StatusChangedNotification } from '../protocol';

export const installs: Feature = (engine) => (client) => {
  const { trust, pool } = engine.services;
  client.onAsk(InstallRequest, z.object({ name: z.string() }), async ({ name }, token) => {
    const server = serverToInstall(name);
    const home = canonical(homedir());
    // A window with no folder can install too.
    const [folder = home] = client.window?.folders ?? client.folders();
    const text = await install(server, {
      folder,
      home,
      environment: client.caller.environment,
      trusted: trust.isTrusted(folder),
      packageManager: trust.configs.options().packageManager,
      token,
      onProgress: (message) => client.notify(InstallProgressNotification, { name, message }),
    });
    const failed = pool.all().filter(({ state }) => state === 'failed');
    await pool.stop(failed, 'a server was installed');
    engine.configChanged.fire();
    for (const each of engine.clients) if (each.window) each.notify(StatusChangedNotification);
    return { status: 'ok', text };
  });
};
