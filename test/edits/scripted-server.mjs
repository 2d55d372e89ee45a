// A server whose replies are in the JSON file that it is given, which is read anew for each request.
// A reply may first `write` files or send an `applyEdit`, whose outcome goes to the file `answered`.
import { readFileSync, writeFileSync } from 'node:fs';
import rpc from 'vscode-jsonrpc/node';

const connection = rpc.createMessageConnection(process.stdin, process.stdout);
const capabilities = {
  renameProvider: true,
  referencesProvider: true,
  definitionProvider: true,
  diagnosticProvider: {},
  codeActionProvider: { resolveProvider: true },
  executeCommandProvider: { commands: ['fix'] },
};
const defaults = { initialize: { capabilities }, 'textDocument/diagnostic': { kind: 'full', items: [] } };

connection.onRequest(async (method) => {
  const step = JSON.parse(readFileSync(process.argv[2], 'utf8'))[method] ?? { result: defaults[method] };
  for (const [file, text] of Object.entries(step.write ?? {})) writeFileSync(file, text);
  if (step.applyEdit) {
    const outcome = await connection.sendRequest('workspace/applyEdit', { edit: step.applyEdit });
    if (step.answered) writeFileSync(step.answered, JSON.stringify(outcome));
  }
  if (step.exit) process.exit(1);
  return step.result ?? null;
});
connection.onNotification('exit', () => process.exit(0));
connection.listen();
