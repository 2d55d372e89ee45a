import path from 'node:path';
import * as z from 'zod';
import { shortHash } from '../../platform/hash';
import { stateFolder } from '../../platform/locations';
import type { Dialect } from '../dialect';
import { diagnosticsOnReopening } from './reopening';

export const intelephense: Dialect = {
  matches: (commandLine) => /\bintelephense\b/.test(commandLine),
  launch: ({ root }) => ({
    // By default its index is in the shared temporary folder.
    initializationOptions: { storagePath: path.join(stateFolder(), 'cache', 'intelephense', shortHash(root)) },
    settings: { intelephense: { telemetry: { enabled: false } } },
    // With progress, it says nothing of an index that is quickly done.
    capabilities: { window: { workDoneProgress: false } },
  }),
  attach({ inbox }) {
    let isIndexed = false;
    inbox.listen('indexingStarted', z.unknown(), () => (isIndexed = false));
    inbox.listen('indexingEnded', z.unknown(), () => (isIndexed = true));
    return { ready: (session) => session.until(() => isIndexed), diagnostics: diagnosticsOnReopening };
  },
};
