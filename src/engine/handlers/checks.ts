import * as z from 'zod';
import { baselineAt } from '../../checks/baseline';
import { canonical, isInside } from '../../platform/paths';
import { Scope, type ScopeRequest } from '../../servers/scope';
import { type Hook, parseHook } from '../../tools/hook-dialects';
import { render } from '../../tools/render';
import { answerRead } from '../../tools/run';
import { type Client, inFolder } from '../client';
import type { Engine, Feature } from '../engine';
import {
  AgentStateChangedNotification,
  AgentStateRequest,
  CheckRequest,
  HookRequest,
  StopWaitRequest,
} from '../protocol';

const checkParams = inFolder.extend({
  since: z.string().max(1000).optional(),
  offset: z.number().int().min(0).optional(),
  rows: z.boolean().optional(),
});
const TITLES = {
  start: 'hook at the start',
  prompt: 'hook at a prompt',
  beforeTool: 'hook before a tool',
  afterTool: 'hook after a tool',
  stop: 'hook at the end of a turn',
};

export const checks: Feature = (engine) => {
  engine.checks.changed.event((folder) => {
    for (const window of engine.windowsOn(folder)) window.notify(AgentStateChangedNotification, { folder });
  });

  return (client) => {
    client.onRequest(CheckRequest, checkParams, async ({ folder, since = 'HEAD', ...options }, token) => {
      let newErrors = 0;
      const answer = await answerRead(
        engine.services,
        client.scopeRequest(token, { folder }),
        options,
        async (scope) => {
          const report = await engine.checks.checkOnce(scope, await baselineAt(scope, since));
          newErrors = report.newErrors;
          return report;
        },
      );
      return { ...answer, newErrors };
    });

    client.onRequest(AgentStateRequest, inFolder, ({ folder }, token) =>
      engine.checks.agentState(engine.services.workspaces.at(client.scopeRequest(token, { folder }).folder)),
    );

    client.connection.onRequest(StopWaitRequest, () => engine.services.trust.configs.options().checkTimeout);

    client.onRequest(HookRequest, z.object({ payload: z.unknown() }), async ({ payload }, token) => {
      const hook = parseHook(payload);
      if (!hook) return null;
      const requests = foldersOf(engine, client, hook).map((folder) => ({ folder, caller: client.caller, token }));
      // Whatever goes wrong, the agent's work goes on.
      const texts = await Promise.all(
        requests.map((request) =>
          hear(engine, hook, { ...request, displayFolder: requests[0]?.folder }, client).catch(console.error),
        ),
      );
      const text = texts.filter(Boolean).join('\n');
      return text ? hook.reply(text) : null;
    });
  };
};

/** The folder that the agent works in and, in a multi-root window, the others, which it can edit too. */
function foldersOf(engine: Engine, client: Client, { cwd, event }: Hook): string[] {
  const [current] = client.folders(cwd);
  const folder = engine.checks.homeOf(event.conversation, current);
  const window = [...engine.services.trust.windows].find(({ folders }) => folders.includes(folder));
  const isApart = (other: string): boolean => !isInside(other, folder) && !isInside(folder, other);
  return [folder, ...(window?.folders.filter(isApart) ?? [])];
}

function hear(engine: Engine, hook: Hook, request: ScopeRequest, client: Client): Promise<string | undefined> {
  const at = Date.now();
  return Scope.with(engine.services, request, async (scope) => {
    const report = await engine.checks.hear(
      scope,
      hook.event,
      canonical(hook.cwd ?? client.hello?.cwd ?? scope.folder),
    );
    if (!report) return undefined;
    const answer = render(report, scope);
    engine.announce(client, answer, { folder: scope.folder, title: TITLES[hook.event.kind], at });
    return answer.text;
  });
}
