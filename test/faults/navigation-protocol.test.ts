// Servers that use the protocol's corners.
import { expect, test } from 'vitest';
import { fakeServer } from '../support/fake-server';
import { sandboxForTest } from '../support/sandbox';

const files = { 'é b.fake': 'one\ntwo\n' };
const target = { filePath: 'é b.fake', line: 1, character: 1 };
const SECOND_LINE = '1 reference to one in 1 file\né b.fake\n  2:1 two';

test('URIs in another spelling, links and other schemes are matched and shown', async () => {
  const fake = fakeServer(({ connection, at }) => {
    connection.onRequest('textDocument/references', ({ textDocument: { uri } }) => [
      { uri: uri.replace(/%../g, (escape: string) => escape.toLowerCase()), range: at(1, 0) },
      { uri: decodeURIComponent(uri).replace('file://', 'file:').replace('fake', '%66ake'), range: at(1, 0) },
    ]);
    connection.onRequest('textDocument/definition', ({ textDocument: { uri } }) => [
      { targetUri: uri, targetRange: at(0, 0), targetSelectionRange: at(1, 0) },
      { uri: 'jdt://contents/rt.jar/java.lang/String.class', range: at(9, 4) },
    ]);
  });
  const sandbox = await sandboxForTest({ files, servers: { fake } });
  const rows = 'é b.fake\n  2:1 two\njdt://contents/rt.jar/java.lang/String.class\n  10:5 (source not available)';
  expect(await sandbox.ask('goToDefinition', target)).toBe(`2 definitions of one in 2 files\n${rows}`);
  // Its references lack one of the declarations, which is added.
  expect(await sandbox.ask('findReferences', target)).toBe(`2 references to one in 2 files\n${rows}`);
});

test('a server that serves nothing until its own requests are answered', async () => {
  const fake = fakeServer(
    ({ connection, capabilities }) => {
      capabilities['hoverProvider'] = false;
      const replies = new Promise((resolve) =>
        connection.onNotification('initialized', async () => {
          const items = ['a', 'a.b', 'c', 'c.d.e', 'none'].map((section) => ({ section }));
          resolve([
            await connection.sendRequest('workspace/configuration', { items }),
            await connection.sendRequest('client/registerCapability', {
              registrations: [{ id: '1', method: 'textDocument/hover' }],
            }),
            await connection.sendRequest('window/workDoneProgress/create', { token: 1 }),
            (await connection.sendRequest<{ name: string }[]>('workspace/workspaceFolders'))[0].name,
            await connection.sendRequest('window/showMessageRequest', {
              type: 3,
              message: 'Go on?',
              actions: [{ title: 'Yes' }],
            }),
            await connection.sendRequest('fake/unknown', {}).catch((error) => error.code),
          ]);
        }),
      );
      connection.onRequest('textDocument/hover', async () => ({ contents: JSON.stringify(await replies) }));
    },
    { settings: { a: { b: 1 }, 'c.d': { e: 2 } } },
  );
  const sandbox = await sandboxForTest({ files, servers: { fake } });
  const replies = JSON.parse((await sandbox.ask('hover', target)).split('\n').at(-1)!);
  expect(replies).toEqual([[{ b: 1 }, 1, { d: { e: 2 } }, 2, null], null, null, 'project', null, -32601]);
});

test('"content modified" is retried', async () => {
  const fake = fakeServer(({ connection, at, rpc }) => {
    let calls = 0;
    connection.onRequest('textDocument/references', ({ textDocument: { uri } }) =>
      ++calls <= 2 ? new rpc.ResponseError(-32801, 'modified') : [{ uri, range: at(1, 0) }],
    );
  });
  const sandbox = await sandboxForTest({ files, servers: { fake } });
  expect(await sandbox.ask('findReferences', target)).toBe(SECOND_LINE);
});

test('an unknown server is waited for while it reports progress, and flagged once the wait is over', async () => {
  const fake = fakeServer(({ connection, at }) => {
    let isIndexed = false;
    const progress = (kind: string) =>
      connection.sendNotification('$/progress', { token: 1, value: { kind, title: 'Indexing' } });
    connection.onNotification('initialized', () => progress('begin'));
    connection.onNotification('workspace/didChangeWatchedFiles', () => void ((isIndexed = true), progress('end')));
    connection.onRequest('textDocument/references', ({ textDocument: { uri } }) =>
      isIndexed ? [{ uri, range: at(1, 0) }] : [],
    );
  });
  const sandbox = await sandboxForTest({ files, servers: { fake }, options: { warmupTimeout: 3000 } });
  expect(await sandbox.ask('findReferences', target)).toMatch(/^Incomplete: .*fake is still indexing/);
  sandbox.write({ 'done.txt': '' });
  expect(await sandbox.ask('findReferences', target)).toBe(SECOND_LINE);
});

test('a changed entry restarts its server alone, a removed one stops, and credentials stay out', async () => {
  const echo = (entry: Record<string, unknown>) =>
    fakeServer(({ connection, capabilities }) => {
      capabilities['hoverProvider'] = true;
      connection.onRequest('textDocument/hover', () => ({ contents: JSON.stringify(process.env) }));
    }, entry);
  const other = echo({ extensionToLanguage: { other: 'other' } });
  const env = { GITHUB_TOKEN: 'a', OPENAI_API_KEY: 'b', MY_SECRET_THING: 'c', DB_PASSWORD: 'd', PLAIN: 'e' };
  const sandbox = await sandboxForTest({
    files: { ...files, 'x.other': 'one' },
    servers: { fake: echo({}), other },
    env,
  });
  const seen = async (filePath = target.filePath) => {
    const all = JSON.parse((await sandbox.ask('hover', { ...target, filePath })).split('\n').at(-1)!);
    return Object.keys(env).filter((name) => name in all);
  };
  expect([await seen(), await seen('x.other')]).toEqual([['PLAIN'], ['PLAIN']]);
  const [{ pid }] = await sandbox.processes('other');
  sandbox.configure({ servers: { fake: echo({ env: { GITHUB_TOKEN: '${GITHUB_TOKEN}' } }), other } });
  expect(await seen()).toEqual(['GITHUB_TOKEN', 'PLAIN']);
  sandbox.configure({ servers: { other } });
  expect(await sandbox.ask('hover', target)).toMatch(/^Unavailable: No language server/);
  expect(await sandbox.ask('status')).toMatch(/^1 server running/);
  expect(await sandbox.processes('other')).toMatchObject([{ pid }]);
});

test('a stop during a restart stands', async () => {
  const fake = fakeServer(({ connection, require }) => {
    connection.onRequest('textDocument/references', () => []);
    if (require('fs').existsSync('mute')) connection.onRequest('initialize', () => new Promise(() => undefined));
  });
  const sandbox = await sandboxForTest({ files, servers: { fake } });
  await sandbox.ask('findReferences', target);
  sandbox.write({ mute: '' });
  const restarting = sandbox.cli(['restart', 'fake']);
  await expect.poll(() => sandbox.processes('fake')).toMatchObject([{ state: 'starting' }]);
  await sandbox.cli(['stop']);
  expect((await restarting).stdout).toMatch(/^Unavailable: fake was stopped/);
  expect(await sandbox.processes('fake')).toEqual([]);
});

test('an empty answer from a rust-analyzer that has begun to reload is asked for again', async () => {
  const fake = fakeServer(({ connection, capabilities, at }) => {
    const status = (quiescent: boolean) =>
      connection.sendNotification('experimental/serverStatus', { quiescent, health: 'ok' });
    connection.onRequest('initialize', () => ({ capabilities, serverInfo: { name: 'rust-analyzer' } }));
    connection.onNotification('initialized', () => void status(true));
    let isLoaded = false;
    connection.onRequest('textDocument/definition', async ({ textDocument: { uri } }) => {
      if (isLoaded) return [{ uri, range: at(1, 0) }];
      await status(false);
      setTimeout(() => ((isLoaded = true), status(true)), 100);
      return null;
    });
  });
  const sandbox = await sandboxForTest({ files, servers: { fake } });
  expect(await sandbox.ask('goToDefinition', target)).toBe('1 definition of one in 1 file\né b.fake\n  2:1 two');
});
