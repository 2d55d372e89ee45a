import { homedir } from 'node:os';
import * as z from 'zod';
import { setListedTrust } from '../../config/trust';
import { plural, Unavailable } from '../../platform/report';
import { Scope, type ScopeRequest } from '../../servers/scope';
import { ServerEnded } from '../../servers/server';
import type { Slot } from '../../servers/slot';
import { answerRead } from '../../tools/run';
import { folderStatus, testReport, whichReport } from '../../tools/status';
import { inFolder } from '../client';
import type { Feature } from '../engine';
import * as protocol from '../protocol';

const named = inFolder.extend({ name: z.string() });
const maybeNamed = inFolder.extend({ name: z.string().optional() });

/** Looking at servers, and starting and stopping them. */
export const servers: Feature = (engine) => {
  const { services } = engine;
  const { pool, trust } = services;
  const slotsOf = ({ folder }: ScopeRequest, name: string | undefined): Slot[] =>
    pool.in(folder).filter(({ entry }) => name === undefined || entry.name === name);
  pool.changed.event(() => {
    for (const client of engine.clients) if (client.window) client.notify(protocol.StatusChangedNotification);
  });

  return (client) => {
    client.connection.onRequest(protocol.FolderRequest, () => client.folders()[0]);
    client.onRequest(protocol.StatusRequest, inFolder, (params, token) =>
      Scope.with(services, client.scopeRequest(token, params), (scope) => Promise.resolve(folderStatus(scope))),
    );
    client.onRequest(protocol.LogRequest, named, (params, token) =>
      slotsOf(client.scopeRequest(token, params), params.name).flatMap(({ log }) => log.lines()),
    );
    client.onAsk(protocol.WhichRequest, inFolder.extend({ file: z.string() }), ({ folder, file }, token) =>
      answerRead(services, client.scopeRequest(token, { folder, filePath: file }), {}, async (scope) =>
        whichReport(scope, file),
      ),
    );
    client.onAsk(protocol.TestServerRequest, named, async (params, token) => {
      const request = client.scopeRequest(token, params);
      await pool.stop(
        slotsOf(request, params.name).filter(({ state }) => state === 'failed'),
        'trying again',
      );
      return answerRead(services, request, {}, (scope) => testReport(scope, params.name));
    });

    client.onAsk(protocol.RestartRequest, maybeNamed, async ({ folder, name }, token) => {
      const request = client.scopeRequest(token, { folder });
      const slots = slotsOf(request, name);
      await pool.stop(slots, 'a restart was asked for');
      return answerRead(services, request, {}, async (scope) => {
        if (slots.length === 0 && name !== undefined) return testReport(scope, name);
        await Promise.all(slots.map(({ context }) => restart(scope, context.entry.name, context.file)));
        const names = [...new Set(slots.map(({ entry }) => entry.name))].join(', ');
        return { kind: 'found', headline: names ? `Restarted ${names}` : 'No server is running here.', rows: [] };
      });
    });

    client.onAsk(protocol.StopRequest, maybeNamed, async ({ folder, name }, token) => {
      const slots = slotsOf(client.scopeRequest(token, { folder }), name);
      await pool.stop(slots, 'a stop was asked for');
      const ending = name === undefined && !client.window && engine.endWith(client);
      return { status: 'ok', text: `Stopped ${plural(slots.length, 'server')}${ending ? ' and the engine' : ''}.` };
    });

    client.onAsk(protocol.TrustRequest, inFolder.extend({ remove: z.boolean() }), ({ remove, ...params }, token) => {
      const { folder } = client.scopeRequest(token, params);
      setListedTrust(homedir(), folder, !remove);
      pool.reconcile(folder);
      engine.configChanged.fire();
      if (remove && trust.isTrusted(folder)) {
        throw new Unavailable(
          `${folder} is still trusted, by VS Code or through a folder above it in trustedWorkspaces.`,
        );
      }
      return { status: 'ok', text: `${folder} is ${remove ? 'no longer' : 'now'} trusted.` };
    });
  };
};

async function restart(scope: Scope, name: string, file: string): Promise<void> {
  const entry = scope.config.entry(name);
  if (!entry || !scope.workspace.texts.source(file)) return;
  await scope.sessionOf(scope.assign(file, entry), file).catch((error: unknown) => {
    // Tried again like a read, it would undo a stop that came meanwhile.
    throw error instanceof ServerEnded ? new Unavailable(error.message) : error;
  });
}
