import type { Dialect } from '../dialect';

export const prisma: Dialect = {
  matches: (commandLine) => /\bprisma-language-server\b/.test(commandLine),
  // It crashes when its section is null.
  launch: () => ({ settings: { prisma: { enableDiagnostics: true } } }),
};
