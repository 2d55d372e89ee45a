// We send text without its BOM. A server that reads a file itself may count the BOM, and is then off on the first line.
import { readFileSync } from 'node:fs';
import { readIfAllowed } from '../servers/access';
import { anything } from '../servers/replies';
import type { Scope } from '../servers/scope';
import type { Session } from '../servers/session';
import { hasBom } from './disk';
import { isText, stepsOf, type Step } from './steps';

/** A request whose reply is an edit, and which changes nothing, so that it may be made twice. */
export async function askForEdit(
  scope: Scope,
  session: Session,
  file: string,
  method: string,
  params: object,
): Promise<Step[]> {
  const ask = async (inside: Session): Promise<Step[]> => {
    await inside.server.behaviour.beforeEdit?.(inside);
    return stepsOf(inside.name, await inside.ask(file, method, params, anything));
  };
  const steps = await ask(session);
  if (firstLinesInDoubt(scope, session, steps).length === 0) return steps;
  // All of them, since one that is open now could be closed to make room for the others.
  const texts = markedFiles(scope, steps).map((each) => [each, scope.workspace.text(each)] as const);
  return session.withTexts(new Map(texts), ask);
}

/** Files with a BOM and an edit on their first line, whose text the server did not have from us. */
export function firstLinesInDoubt(scope: Scope, { server }: Session, steps: Step[]): string[] {
  return markedFiles(scope, steps).filter((file) => !server.documents.has(file));
}

function markedFiles(scope: Scope, steps: Step[]): string[] {
  const files = steps.filter((step) => isText(step) && step.range.start.line === 0).map(({ file }) => file);
  return [...new Set(files)].filter(
    (file) => readIfAllowed(scope, file) && !scope.workspace.texts.isUnsaved(file) && hasBom(readFileSync(file)),
  );
}
