import * as z from 'zod';
import type { TargetInput } from '../navigation/target';
import { uniqueBy } from '../platform/collections';
import { someOf, Unavailable } from '../platform/report';
import { within } from '../platform/waiting';
import type { Command } from '../servers/code-actions';
import { anything } from '../servers/replies';
import type { Scope } from '../servers/scope';
import type { Session } from '../servers/session';
import { Draft } from './draft';
import { offerRow, offersAt, plainTitle, type Offer } from './offers';
import { requireComplete, type Proposed } from './proposal';
import { stepsOf } from './steps';

const EXECUTE = 'workspace/executeCommand';
/** Some servers reply to a command first, and send its edit next. */
const LATE_EDIT_MS = 1000;
const applyEdit = z.object({ edit: z.unknown() });

export async function proposeAction(
  scope: Scope,
  input: TargetInput & { title?: string | undefined },
): Promise<Proposed> {
  if (input.title === undefined) throw new Unavailable('applyCodeAction needs a title that codeActions listed.');
  const title = plainTitle(input.title);
  const found = await offersAt(scope, input);
  if (found.kind === 'ambiguous') return found;
  const matches = found.offers.filter((offer) => offer.title === title);
  const [first] = matches;
  if (!first) {
    const titles = [...new Set(found.offers.map((offer) => `"${offer.title}"`))];
    const others = titles.length > 0 ? `On offer: ${someOf(titles)}.` : 'None is on offer.';
    throw new Unavailable(`There is no code action "${title}" ${found.where}. ${others}`);
  }
  requireComplete(scope, `"${title}" may rest on a partial view.`);
  // One missing import is offered at each use of the name.
  const effects = await Promise.all(matches.map((offer) => offer.effect(offer.session)));
  const [effect, rival] = uniqueBy(effects, ({ edit, command }) => JSON.stringify(edit ?? command ?? null));
  if (rival) {
    const headline = `"${title}" is offered at ${matches.length} places. Nothing was changed. Give one's line and character.`;
    return { kind: 'ambiguous', headline, rows: matches.map(offerRow) };
  }
  const draft = new Draft(scope).apply(stepsOf(first.session.name, effect?.edit));
  if (effect?.command) await runCommand(first, effect.command, draft);
  return { kind: 'proposal', intent: `apply "${title}"`, done: `Applied "${title}"`, draft, words: [] };
}

/** Adds the edits that the command sends to the draft. The server is shown the draft, as if it had been applied. */
async function runCommand(
  { session, title }: Offer,
  { command, arguments: args }: Command,
  draft: Draft,
): Promise<void> {
  const { server, name } = session;
  const isAll = draft.changes().length === 0;
  if (!server.capabilities?.executeCommandProvider?.commands.includes(command) && !server.supports(EXECUTE)) {
    // One that follows an edit is for an editor: it moves the cursor, or starts a rename.
    if (isAll) throw new Unavailable(`"${title}" is no edit, but a command for ${name}'s own editor extension.`);
    return;
  }
  if (!server.context.trusted)
    throw new Unavailable(
      `"${title}" runs a command of ${name}, which needs a trusted folder. The user can run "sextant trust".`,
    );
  const sent: unknown[] = [];
  const execute = async (inside: Session): Promise<void> => {
    server.inbox.onApplyEdit = (params) => sent.push(applyEdit.parse(params).edit);
    try {
      await inside.request(EXECUTE, { command, arguments: args ?? [] }, anything);
      if (isAll)
        await within(
          LATE_EDIT_MS,
          inside.until(() => sent.length > 0),
        );
    } finally {
      server.inbox.onApplyEdit = undefined;
    }
  };
  await session.withTexts(draft.texts(), execute);
  for (const edit of sent) draft.apply(stepsOf(name, edit));
}
