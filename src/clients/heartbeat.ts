// Every deadline of a call is kept by the engine, so a client needs one of its own for an engine that is stuck.
import { EXPIRED, within } from '../platform/waiting';

const PING_EVERY_MS = 10_000;
const SILENCE_MS = 60_000;

export class EngineSilent extends Error {}

/** The reply, however long it takes, provided that the engine goes on answering `ping`, be it with an error. */
export async function whileResponsive<T>(reply: Promise<T>, ping: () => Promise<unknown>): Promise<T> {
  for (;;) {
    const outcome = await within(PING_EVERY_MS, reply);
    if (outcome !== EXPIRED) return outcome;
    const sign = Promise.race([reply, ping()]).catch(() => undefined);
    if ((await within(SILENCE_MS, sign)) === EXPIRED) {
      throw new EngineSilent(
        `the engine has been silent for ${SILENCE_MS / 1000} s; the user can end the process of engine.js`,
      );
    }
  }
}
