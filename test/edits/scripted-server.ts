import type { Fake } from '../support/fake-server';

/**
 * A server whose replies are in the JSON file `script`, which is read anew for each request.
 * A reply may first `write` files or send an `applyEdit`, whose outcome goes to the file `answered`.
 */
export function scripted({ connection, capabilities, require: load }: Fake, script: string) {
  const { readFileSync, writeFileSync } = load('node:fs');
  Object.assign(capabilities, {
    renameProvider: true,
    diagnosticProvider: {},
    codeActionProvider: { resolveProvider: true },
    executeCommandProvider: { commands: ['fix'] },
  });
  const defaults = { 'textDocument/diagnostic': { kind: 'full', items: [] } };
  const reply = async (method: string) => {
    const step = JSON.parse(readFileSync(script, 'utf8'))[method] ?? { result: defaults[method] };
    for (const [file, text] of Object.entries(step.write ?? {})) writeFileSync(file, text);
    if (step.applyEdit) {
      const outcome = await connection.sendRequest('workspace/applyEdit', { edit: step.applyEdit });
      if (step.answered) writeFileSync(step.answered, JSON.stringify(outcome));
    }
    if (step.exit) process.exit(1);
    return step.result ?? null;
  };
  connection.onRequest(reply);
  connection.onRequest('textDocument/definition', () => reply('textDocument/definition'));
}
