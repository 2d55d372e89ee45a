// What scripts/server-patches.mjs changes in the typescript-language-server that we ship.
import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { CancellationToken, CancellationTokenSource, createMessageConnection } from 'vscode-jsonrpc/node';
import { patchedServer } from '../../scripts/server-patches.mjs';
import { typescript } from '../bench/languages';
import { sandboxForTest } from '../support/sandbox';

const TEXT = 'export const a: string = 1;\n';

async function start(capabilities: object) {
  const sandbox = await sandboxForTest({
    files: { 'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"] } }', 'a.ts': TEXT },
  });
  const [command, ...args] = typescript.command;
  const child = spawn(command, [...args, '--log-level=4'], { cwd: sandbox.folder, env: sandbox.env, detached: true });
  const connection = createMessageConnection(child.stdout, child.stdin);
  onTestFinished(() => (connection.dispose(), void process.kill(-child.pid, 'SIGKILL')));
  const heard = { log: '', findings: 0 };
  connection.onNotification('window/logMessage', ({ message }) => void (heard.log += `${message}\n`));
  connection.onNotification(
    'textDocument/publishDiagnostics',
    (push) => void (heard.findings = push.diagnostics.length),
  );
  connection.listen();

  const options = typescript.tunedOptions as { tsserver: object };
  await connection.sendRequest('initialize', {
    rootUri: pathToFileURL(sandbox.folder).href,
    capabilities,
    initializationOptions: { ...options, tsserver: { ...options.tsserver, trace: 'messages' } },
  });
  const file = sandbox.path('a.ts');
  const textDocument = { uri: pathToFileURL(file).href, languageId: 'typescript', version: 1, text: TEXT };
  await connection.sendNotification('textDocument/didOpen', { textDocument });
  const request = { command: 'typescript.tsserverRequest', arguments: ['semanticDiagnosticsSync', { file }] };
  const check = (token = CancellationToken.None) => connection.sendRequest('workspace/executeCommand', request, token);
  return { heard, check, pid: child.pid };
}

test('it checks open files unasked only for a client that takes the findings', async () => {
  const deaf = await start({});
  await deaf.check();
  // This one starts later, so the first has had as long.
  const listening = await start({ textDocument: { publishDiagnostics: {} } });
  await expect.poll(() => listening.heard.findings).toBe(1);
  expect(listening.heard.log).toContain('Sending request: geterr');
  expect(await deaf.check()).toMatchObject({ body: [{ code: 2322 }] });
  expect(deaf.heard.log).toContain('Sending request: semanticDiagnosticsSync');
  expect(deaf.heard.log).not.toContain('geterr');
});

test('a cancelled request ends in tsserver too, and the next is answered', async () => {
  const { heard, check, pid } = await start({});
  await check();
  heard.log = '';
  // Only tsserver stays stopped.
  process.kill(-pid, 'SIGSTOP');
  const [queued, sent] = [new CancellationTokenSource(), new CancellationTokenSource()];
  const replies = [check(queued.token), check(sent.token)];
  queued.cancel();
  process.kill(pid, 'SIGCONT');
  expect(await replies[0]).toMatchObject({ type: 'cancelled' });
  await expect.poll(() => heard.log).toContain('Sending request: semanticDiagnosticsSync');
  sent.cancel();
  expect(await replies[1]).toMatchObject({ type: 'cancelled' });
  process.kill(-pid, 'SIGCONT');
  expect(await check()).toMatchObject({ body: [{ code: 2322 }] });
});

test('the build refuses a version that a patch does not fit', () => {
  expect(() => patchedServer('const other = 1;\n')).toThrow(/does not hold exactly one/);
});
