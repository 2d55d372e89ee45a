// How the typescript-language-server that we ship differs from its release. Sextant also works with an unchanged copy.

const PATCHES = [
  // It checks every open file after each change, even for a client that takes no findings, and requests wait behind that.
  [
    'this.features.diagnosticsSupport = Boolean(publishDiagnostics);',
    'this.tsClient.documents.isHeard = this.features.diagnosticsSupport = Boolean(publishDiagnostics);',
  ],
  ['if (orderedFileSet.size) {', 'if (orderedFileSet.size && this.isHeard) {'],
  // It does not tell tsserver when a request that it passed on is cancelled, and logs an error for each closed file.
  [
    'if (this.commandManager.handlesCommand(params.command)) {',
    `if (params.command === TSServerRequestCommand.ID) {
      if (token?.isCancellationRequested) return { type: 'cancelled' };
      const [command, args, config] = params.arguments;
      return await this.tsClient.executeCustom(command, args, { ...config, token });
    } else if (this.commandManager.handlesCommand(params.command)) {`,
  ],
];

const NOTICE =
  '// Changed for Sextant: no checks whose findings no client takes, and tsserver requests can be cancelled and name closed files.\n';

/** Throws if the text is of a version that a patch does not fit. */
export function patchedServer(text) {
  for (const [before, after] of PATCHES) {
    const parts = text.split(before);
    if (parts.length !== 2) throw new Error(`typescript-language-server does not hold exactly one "${before}"`);
    text = parts.join(after);
  }
  return text.replace(/^(#!.*\n)?/, `$1${NOTICE}`);
}
