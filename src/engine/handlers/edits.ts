import * as z from 'zod';
import { PartlyApplied, writeChanges } from '../../edits/disk';
import { pathOf } from '../../edits/draft';
import { messageOf, Unavailable } from '../../platform/report';
import { EXPIRED, Gate, within } from '../../platform/waiting';
import { Scope } from '../../servers/scope';
import { answerEdit, type Writer } from '../../tools/edit';
import { parseInput } from '../../tools/run';
import { editInput } from '../../tools/schemas';
import type { Workspace } from '../../workspace/workspace';
import { inFolder, type Client } from '../client';
import type { Feature } from '../engine';
import { ApplyEditRequest, EditRequest } from '../protocol';

const WINDOW_TIMEOUT_MS = 120_000;
const params = inFolder.extend({ input: z.unknown() });
const outcome = z.union([
  z.object({ kind: z.literal('applied'), unsaved: z.array(z.string()) }),
  z.object({ kind: z.enum(['refused', 'failed']), reason: z.string() }),
]);

export const edits: Feature = (engine) => {
  // Agents make calls side by side. Each edit must be worked out on what the one before it left.
  const turns = new WeakMap<Workspace, Gate>();
  return (client) => {
    client.onAsk(EditRequest, params, async ({ folder, input: raw }, token) => {
      const at = Date.now();
      const input = parseInput(editInput, raw);
      const request = client.scopeRequest(token, { folder, filePath: input.filePath });
      const workspace = engine.services.workspaces.at(client.folders()[0]);
      const turn = turns.get(workspace) ?? new Gate();
      turns.set(workspace, turn);
      const write = client.window ? inWindow(client) : onDisk;
      const answer = await turn.alone(() =>
        Scope.with(engine.services, request, (scope) => answerEdit(scope, engine.checks, input, write)),
      );
      const title = `${input.operation} ${input.title ?? input.symbol ?? input.filePath ?? ''}`.trim();
      engine.announce(client, answer, { folder: request.folder, title, at });
      return answer;
    });
  };
};

/** The disk under an unsaved buffer is not that file's text, and an edit of the buffer would not reach the caller. */
const onDisk: Writer = (scope, changes) => {
  const unsaved = changes.map(pathOf).filter((file) => scope.workspace.texts.isUnsaved(file));
  if (unsaved.length > 0)
    throw new Unavailable(
      `VS Code has unsaved changes in ${scope.list(unsaved)}. Ask the user to save, then ask again.`,
    );
  writeChanges(changes, (file) => scope.display(file));
  return Promise.resolve([]);
};

function inWindow({ connection }: Client): Writer {
  return async (scope, changes) => {
    const files = changes.map(({ from, to, before, spans }) => ({ from, to, before, spans }));
    const reply = await within(WINDOW_TIMEOUT_MS, connection.sendRequest(ApplyEditRequest, { files })).catch(
      (error: unknown) => ({ kind: 'failed', reason: messageOf(error) }),
    );
    const result = outcome.safeParse(reply === EXPIRED ? undefined : reply).data;
    if (result?.kind === 'refused') throw new Unavailable(result.reason);
    if (result?.kind !== 'applied') {
      const cause = result?.reason ?? 'no answer';
      throw new PartlyApplied(`VS Code did not finish the edit (${cause}). Look at the files before trying again.`);
    }
    const { unsaved } = result;
    return unsaved.length > 0 ? [`VS Code could not save ${scope.list(unsaved)}: the edit is in the editor only.`] : [];
  };
}
