// Asking a server for its fixes and refactorings. Edit checks name them, and edits apply them.
import type { Diagnostic, Range } from 'vscode-languageserver-protocol';
import * as z from 'zod';
import { listOf } from './replies';
import type { Session } from './session';

const command = z.object({ command: z.string(), arguments: z.array(z.unknown()).nullish() });
const offer = z.looseObject({
  title: z.string(),
  kind: z.string().nullish(),
  isPreferred: z.boolean().nullish(),
  disabled: z.unknown().optional(),
  edit: z.unknown().optional(),
  command: z.union([z.string(), command]).nullish(),
});
/** Other source actions open a browser or run tests, as gopls's do. */
const EDITING_KINDS = /^($|quickfix|refactor|source\.(organize|sort|remove|add|fix|generate|override))/;

export type Command = z.infer<typeof command>;

/** What an action does: the edit first, then the command. */
export interface Effect {
  edit?: unknown;
  command?: Command | undefined;
}

export interface CodeAction {
  title: string;
  kind: string;
  isPreferred: boolean;
  effect(session: Session): Promise<Effect>;
}

/** The fixes for a finding, or whatever else is on offer at a place. */
export type ActionSubject = Diagnostic | { range: Range };

export async function codeActionsFor(session: Session, file: string, subject: ActionSubject): Promise<CodeAction[]> {
  const { behaviour } = session.server;
  if (behaviour.codeActions) return session.run((inside) => behaviour.codeActions?.(inside, file, subject) ?? []);
  const { range } = subject;
  const ask = (context: object): Promise<z.infer<typeof offer>[]> =>
    session.askFrom(file, range.start.line, 'textDocument/codeAction', { range, context }, listOf(offer));
  const offers =
    'message' in subject
      ? await ask({ diagnostics: [subject], only: ['quickfix'] })
      : await ask({ diagnostics: [], triggerKind: 1 });
  return offers
    .filter(({ disabled, kind }) => !disabled && EDITING_KINDS.test(kind ?? ''))
    .map((each) => ({
      title: each.title,
      kind: each.kind ?? '',
      isPreferred: each.isPreferred ?? false,
      effect: (session) => effectOf(session, each),
    }));
}

async function effectOf(session: Session, offered: z.infer<typeof offer>): Promise<Effect> {
  if (typeof offered.command === 'string') return { command: command.parse(offered) };
  const provider = session.server.capabilities?.codeActionProvider;
  const isPartial = !offered.edit && typeof provider === 'object' && provider.resolveProvider;
  const whole = isPartial ? await session.request('codeAction/resolve', offered, offer) : offered;
  return { edit: whole.edit, command: command.safeParse(whole.command).data };
}
