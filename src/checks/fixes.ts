import type { Diagnostic } from 'vscode-languageserver-protocol';
import { EXPIRED, within } from '../platform/waiting';
import { codeActionsFor } from '../servers/code-actions';
import type { Session } from '../servers/session';
import type { Located } from './finding';

/** A fix is a courtesy: it may not cost more than the check. */
const MAX_REQUESTS = 5;
const MAX_MILLISECONDS = 1000;

/** A later check has other objects, and so asks again. */
const asked = new WeakSet<Diagnostic>();

/** Gives some of the errors the title of the server's preferred quick fix. */
export async function addFixes(session: Session, errors: readonly Located[]): Promise<void> {
  if (!session.server.supports('textDocument/codeAction')) return;
  const unfixable = new Set<string>();
  let requests = 0;
  for (const { file, finding } of errors) {
    const { diagnostic, code, message } = finding;
    if (session.server.dialect.fixableCodes?.test(code) === false) continue;
    if (!diagnostic || asked.has(diagnostic)) continue;
    if (!unfixable.has(message) && ++requests > MAX_REQUESTS) continue;
    asked.add(diagnostic);
    if (unfixable.has(message)) continue;
    const usable = await within(
      MAX_MILLISECONDS,
      codeActionsFor(session, file, diagnostic).catch(() => []),
    );
    if (usable === EXPIRED) return;
    // Few servers mark a preferred fix, and the only import that they offer is as good as one.
    const imports = usable.filter(({ title }) => /^(add|update) import|^import\b/i.test(title));
    finding.fix = (usable.find(({ isPreferred }) => isPreferred) ?? (imports.length === 1 ? imports[0] : undefined))
      ?.title;
    if (usable.length === 0) unfixable.add(message);
  }
}
