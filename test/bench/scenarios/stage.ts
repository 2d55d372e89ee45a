import type { Sandbox } from '../../support/sandbox';
import type { Reply, Session } from '../contender';
import type { Language } from '../languages';
import type { Expectation } from '../samples';
import type { Case, Workload } from '../workload';

/** One contender's session on one project. A scenario leaves the project's files as it found them. */
export interface Stage {
  contender: string;
  session: Session;
  sandbox: Sandbox;
  language: Language;
  workload: Workload;
  record(measure: string, subject: string, reply: Reply, expectation?: Expectation, contender?: string): void;
}

/** Asks and records, unless the contender has no such operation. */
export async function pose({ session, record }: Stage, measure: string, { question, ...expectation }: Case) {
  const reply = await session.ask(question);
  if (reply) record(measure, question.name, reply, expectation);
  return reply;
}
