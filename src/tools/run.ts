// What every tool call shares: reading its input, and turning whatever happens into an answer.
import * as z from 'zod';
import { isData } from '../navigation/languages';
import { Incomplete, isExpected, messageOf, Unavailable, type Report } from '../platform/report';
import { Scope, type ScopeRequest } from '../servers/scope';
import { ServerEnded } from '../servers/server';
import type { Services } from '../servers/services';
import { render, renderFailure, type Answer } from './render';

const anyFields = z.record(z.string(), z.unknown());

/** Some models fill each field that they do not need with null or an empty string. */
export function parseInput<T>(shape: z.ZodType<T>, input: unknown): T {
  const fields = anyFields.safeParse(input).data;
  const given =
    fields && Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== ''));
  const parsed = shape.safeParse(given ?? input);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`);
  throw new Unavailable(`Bad input. ${faults.join('; ')}.`);
}

export function answerFor(error: unknown, gaps?: Iterable<string>): Answer {
  if (isExpected(error)) return renderFailure(error, gaps);
  console.error(error);
  return renderFailure(
    new Unavailable(`Sextant failed: ${messageOf(error)}. Try again; if it stays, run "sextant stop".`),
  );
}

export interface ReadOptions {
  offset?: number | undefined;
  /** Return every row beside the text. */
  rows?: boolean | undefined;
}

/** Runs a read. One that a server's end or a write cut across is tried again. */
export async function answerRead(
  services: Services,
  request: ScopeRequest,
  { offset, rows }: ReadOptions,
  read: (scope: Scope) => Promise<Report>,
): Promise<Answer> {
  const attempt = async (scope: Scope, isLast: boolean): Promise<Answer | undefined> => {
    const { workspace, gaps } = scope;
    const { version } = workspace;
    const outcome = await read(scope).then(
      (report) => ({ report }),
      (error: unknown) => ({ error }),
    );
    if ('error' in outcome && outcome.error instanceof ServerEnded)
      return isLast ? answerFor(outcome.error, gaps) : undefined;
    await workspace.refresh();
    // Positions from the server and lines from the disk must be of the same text.
    const shown = 'report' in outcome ? outcome.report.rows : [];
    const written = [...workspace.changesSince(version).keys()].filter((file) =>
      shown.length > 0 ? shown.some((row) => row.file === file) : scope.isSource(file) && !isData(file),
    );
    if (written.length > 0 && !isLast && scope.remaining > 0) return undefined;
    if (written.length > 0) gaps.add(`${scope.list(written)} changed while this was being answered.`);
    if ('error' in outcome) {
      const { error } = outcome;
      return answerFor(
        written.length > 0 && error instanceof Unavailable ? new Incomplete(error.message) : error,
        gaps,
      );
    }
    const answer = render(outcome.report, { gaps, offset, display: (file) => scope.display(file) });
    return rows ? { ...answer, rows: outcome.report.rows } : answer;
  };
  let answer: Answer | undefined;
  for (let isLast = false; !answer; isLast = true) {
    answer = await Scope.with(services, request, (scope) => attempt(scope, isLast)).catch(answerFor);
  }
  return answer;
}
