import { isInside } from '../../platform/paths';
import { plural } from '../../platform/report';
import { mainCheckoutOf } from '../../workspace/checkouts';
import { inFolder } from '../client';
import type { Feature } from '../engine';
import { ForgetConsentRequest } from '../protocol';

export const consent: Feature = ({ services: { trust, pool } }) => {
  trust.consent.changed.event(() => void pool.changed.fire());

  return (client) =>
    client.onAsk(ForgetConsentRequest, inFolder, async (params, token) => {
      const { folder } = client.scopeRequest(token, params);
      const isMeant = (each: string): boolean => isInside(folder, each) || mainCheckoutOf(each) === folder;
      const count = trust.consent.forget(isMeant);
      const allowed = pool
        .all()
        .filter(({ entry, origin }) => entry.workspaceText && origin.basis === 'window' && isMeant(origin.folder));
      await pool.stop(allowed, 'the consent to it was taken back');
      const text = `Forgot ${plural(count, 'answer')}. Each workspace entry asks again before it next runs.`;
      return { status: 'ok', text };
    });
};
