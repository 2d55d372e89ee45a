import type { Diagnostic } from 'vscode-languageserver-protocol';
import * as z from 'zod';
import { EXPIRED, within } from '../platform/waiting';
import type { Session } from '../servers/session';
import type { Located } from './finding';

/** A fix is a courtesy: it may not cost more than the check. */
const MAX_REQUESTS = 5;
const MAX_MILLISECONDS = 1000;

const actions = z
  .array(z.object({ title: z.string(), isPreferred: z.boolean().optional(), disabled: z.unknown().optional() }))
  .nullable();

async function quickFixes(
  session: Session,
  file: string,
  diagnostic: Diagnostic,
): Promise<{ title: string; isPreferred?: boolean }[]> {
  const { behaviour } = session.server;
  if (behaviour.quickFixes) return behaviour.quickFixes(session, file, diagnostic);
  const params = { range: diagnostic.range, context: { diagnostics: [diagnostic], only: ['quickfix'] } };
  return (
    (await session.ask(file, 'textDocument/codeAction', params, actions))?.filter(({ disabled }) => !disabled) ?? []
  );
}

/** Gives some of the errors the title of the server's preferred quick fix. */
export async function addFixes(session: Session, errors: readonly Located[]): Promise<void> {
  if (!session.server.supports('textDocument/codeAction')) return;
  const unfixable = new Set<string>();
  let requests = 0;
  for (const { file, finding } of errors) {
    const { diagnostic, code } = finding;
    if (!diagnostic || unfixable.has(code) || ++requests > MAX_REQUESTS) continue;
    const usable = await within(
      MAX_MILLISECONDS,
      quickFixes(session, file, diagnostic).catch(() => []),
    );
    if (usable === EXPIRED) return;
    // Few servers mark a preferred fix, and the only import that they offer is as good as one.
    const imports = usable.filter(({ title }) => /^(add|update) import|^import\b/i.test(title));
    finding.fix = (usable.find(({ isPreferred }) => isPreferred) ?? (imports.length === 1 ? imports[0] : undefined))
      ?.title;
    if (usable.length === 0) unfixable.add(code);
  }
}
