// The one way to a new server. Whatever entry a caller holds, what starts is what the files' own trust allows now.
import type { ServerEntry } from '../config/types';
import { HOW_TO_TRUST } from '../config/availability';
import { awayFrom, withoutCredentials, type Environment } from '../platform/environment';
import { canonical, isInside } from '../platform/paths';
import { Unavailable } from '../platform/report';
import { checkoutOf } from '../workspace/checkouts';
import type { Origin } from './slot';
import type { Trust } from './trust';

export interface Admitted {
  entry: ServerEntry;
  /** What the process will get. */
  environment: Environment;
}

/** Throws Unavailable if the server may not start. */
export function admit(trust: Trust, name: string, { caller, folder, site, basis }: Origin): Admitted {
  const trusted = basis !== undefined;
  // The rest of an untrusted folder's checkout came from the same hands.
  const distrusted = trusted ? undefined : [folder, checkoutOf(site) ?? site];
  const environment = distrusted ? awayFrom(distrusted, caller.environment) : caller.environment;
  const entry = trust.configFor(folder, environment, trusted).entry(name);
  if (!entry && trusted) throw new Unavailable(`The entry for ${name} has just changed. Ask again.`);
  if (!entry || distrusted?.some((each) => entry.executable && isInside(each, canonical(entry.executable)))) {
    throw new Unavailable(`${name} is not used in ${site}, because that folder is not trusted. ${HOW_TO_TRUST}`);
  }
  const withheld = trust.withheldConsent(folder, entry);
  if (withheld?.question) {
    const window = trust.windowTrusting(folder);
    if (window) trust.consent.ask(withheld.question, window.askConsent);
  }
  if (withheld) throw new Unavailable(withheld.reason);
  return { entry, environment: { ...withoutCredentials(environment), ...entry.env } };
}
