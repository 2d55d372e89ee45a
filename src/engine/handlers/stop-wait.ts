import type { Feature } from '../engine';
import { StopWaitRequest } from '../protocol';

export const stopWait: Feature = (engine) => (client) => {
  client.connection.onRequest(StopWaitRequest, () => engine.services.trust.configs.options().checkTimeout);
};
