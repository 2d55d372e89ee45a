import * as z from 'zod';
import type { TargetInput } from '../navigation/target';
import { uniqueBy } from '../platform/collections';
import { someOf, Unavailable } from '../platform/report';
import { within } from '../platform/waiting';
import type { Command } from '../servers/code-actions';
import { anything } from '../servers/replies';
import type { Scope } from '../servers/scope';
import type { Session } from '../servers/session';
import { firstLinesInDoubt } from './asking';
import { Draft } from './draft';
import { offerRow, offersAt, plainTitle, type Offer } from './offers';
import { requireComplete, type Proposed } from './proposal';
import { stepsOf, type Step } from './steps';

const EXECUTE = 'workspace/executeCommand';
/** Some servers reply to a command first, and send its edit next. */
const LATE_EDIT_MS = 1000;
const applyEdit = z.object({ edit: z.unknown() });

export async function proposeAction(
  scope: Scope,
  input: TargetInput & { title?: string | undefined },
  isFirst: boolean = true,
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
  const { session } = first;
  const steps = stepsOf(session.name, effect?.edit);
  if (isFirst && (await showFirstLines(scope, session, steps)).length > 0) return proposeAction(scope, input, false);
  const draft = new Draft(scope).apply(await withoutDoubt(scope, session, steps));
  for (const edit of effect?.command ? await runCommand(first, effect.command, draft) : [])
    draft.apply(await withoutDoubt(scope, session, stepsOf(session.name, edit)));
  return { kind: 'proposal', intent: `apply "${title}"`, done: `Applied "${title}"`, draft, words: [] };
}

async function showFirstLines(scope: Scope, session: Session, steps: Step[]): Promise<string[]> {
  const files = firstLinesInDoubt(scope, session, steps);
  return session.run(() => files.filter((file) => session.server.documents.open(file)));
}

/** For steps that cannot be asked for once more: a command is never run twice. */
async function withoutDoubt(scope: Scope, session: Session, steps: Step[]): Promise<Step[]> {
  const files = await showFirstLines(scope, session, steps);
  if (files.length === 0) return steps;
  throw new Unavailable(`${session.name} may have counted the BOM of ${scope.list(files)}. Ask again.`);
}

/** The edits that the command sends. The server is shown the draft, as if it had been applied. */
async function runCommand(
  { session, title }: Offer,
  { command, arguments: args }: Command,
  draft: Draft,
): Promise<unknown[]> {
  const { server, name } = session;
  const isAll = draft.changes().length === 0;
  if (!server.capabilities?.executeCommandProvider?.commands.includes(command) && !server.supports(EXECUTE)) {
    // One that follows an edit is for an editor: it moves the cursor, or starts a rename.
    if (isAll) throw new Unavailable(`"${title}" is no edit, but a command for ${name}'s own editor extension.`);
    return [];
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
  return sent;
}
