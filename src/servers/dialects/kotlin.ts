import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { shortHash } from '../../platform/hash';
import { stateFolder } from '../../platform/locations';
import type { Dialect } from '../dialect';
import { diagnosticsOnReopening } from './reopening';

export const kotlin: Dialect = {
  matches: (commandLine) => /\bkotlin-language-server\b/.test(commandLine),
  launch({ root }) {
    // By default it writes its database into the project.
    const storagePath = path.join(stateFolder(), 'cache', 'kotlin', shortHash(root));
    mkdirSync(storagePath, { recursive: true });
    return { initializationOptions: { storagePath } };
  },
  mayOmitDeclaration: true,
  // A save cancels the check that opening began.
  attach: () => ({ diagnostics: diagnosticsOnReopening }),
};
