// One engine serves all of these, so each also shows that the fault before it left the engine whole.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-jsonrpc';
import { LogRequest, QueryRequest, StopRequest } from '../../src/engine/protocol';
import { pidsIn } from '../support/processes';
import { Sandbox } from '../support/sandbox';
import { FAKE, files, FINE, hover, hovering, target } from './fakes';

const SECRET = 'hunter2-0123456789';
let sandbox: Sandbox;
let enginePid: number;
beforeAll(async () => {
  sandbox = await Sandbox.create({ files: { ...files, 'b.other': 'two' }, env: { LICENCE: SECRET, MODE: 'fine' } });
  ({ enginePid } = await sandbox.status());
});
afterEach(async () => {
  await (await sandbox.connection()).sendRequest(StopRequest, { name: 'fake' });
  expect(await sandbox.status()).toMatchObject({ enginePid });
  expect(sandbox.read('../home/.mework/sextant/engine.log')).toBe('');
});
afterAll(() => sandbox.dispose());

const use = (fake: object, options = {}, others = {}) => sandbox.configure({ servers: { fake, ...others }, options });
const log = async () => (await (await sandbox.connection()).sendRequest(LogRequest, { name: 'fake' })).join('\n');
const starts = async () => (await log()).match(/ Starting /g)?.length;
const pid = async () => (await sandbox.processes('fake'))[0]?.pid;
/** With these, only a failure that is noticed at once ends a test in time. */
const PATIENT = { startupTimeout: 600_000, requestTimeout: 600_000 };

test('a failed start gives the command, the exit code and the reason, and is not repeated until retryAfter', async () => {
  const args = ['-c', 'echo >> starts; echo usage >&2; printf "no licence" >&2; exit 1'];
  const fake = hovering(undefined, { command: 'sh', args, ...PATIENT });
  use(fake, { retryAfter: 0, idleTimeout: 1 });
  expect(await hover(sandbox)).toMatch(/^Unavailable: fake \(sh -c .*\) exited with code 1: no licence\. /);
  await hover(sandbox);
  await sandbox.cli(['hover', '--file', 'a.fake', '--line', '1', '--character', '1']);
  expect(sandbox.read('starts')).toBe('\n');
  use(fake, { retryAfter: 1 });
  await hover(sandbox);
  expect(sandbox.read('starts')).toMatch(/^\n{2,}$/);
});

test.each([
  ['warns on stderr', hovering(() => console.error('warning: deprecated'))],
  [
    'floods stderr',
    hovering(({ connection }) => {
      connection.onRequest('textDocument/hover', async () => {
        await new Promise((done) => process.stderr.write('noise\n'.repeat(2e6) + 'x'.repeat(1e7), done));
        return { contents: 'fine' };
      });
    }),
  ],
  [
    'floods us with messages',
    hovering(({ connection }) => {
      connection.onRequest('textDocument/hover', () => {
        const body = '{"jsonrpc":"2.0","method":"window/logMessage","params":{"message":"noise"}}';
        process.stdout.write(`Content-Length: ${body.length}\r\n\r\n${body}`.repeat(20_000));
        return { contents: 'fine' };
      });
    }),
  ],
])('a server that %s works, and its log stays short', async (_name, fake) => {
  use(fake);
  expect(await hover(sandbox)).toMatch(FINE);
  expect((await log()).split('\n').length).toBeLessThanOrEqual(1000);
});

test('a character that is split across chunks', async () => {
  use(
    hovering(({ connection }) => {
      const write = process.stdout.write.bind(process.stdout);
      process.stdout.write = ((data: string, ...rest: unknown[]) => {
        void (async () => {
          for (const byte of Buffer.from(data))
            await new Promise((done) => write(Buffer.of(byte), () => setTimeout(done)));
          (rest.at(-1) as () => void)();
        })();
        return true;
      }) as never;
      connection.onRequest('textDocument/hover', () => ({ contents: String.fromCodePoint(0x9879, 0x1f600) }));
    }),
  );
  expect(await hover(sandbox)).toMatch(/\n项😀$/);
});

test.each([
  ['a banner and then nothing', 'Welcome to fake!\n', /other than LSP to stdout: "Welcome to fake!"/],
  ['a banner before a message', 'Ready: yes\nContent-Length: 2\r\n\r\n{}', /other than LSP to stdout: "Ready: yes"/],
  ['a body that is no JSON', 'Content-Length: 4\r\n\r\noops', /other than LSP to stdout: "oops"/],
  ['a length of 4 GB', 'Content-Length: 4000000000\r\n\r\n{', /above the limit of 128 MB/],
  ['a negative length', 'Content-Length: -1\r\n\r\n', /other than LSP to stdout: "Content-Length: -1"/],
])('%s on stdout fails at once, by name', async (_name, output, cause) => {
  use(
    hovering(undefined, {
      command: 'sh',
      args: ['-c', 'printf %s "$OUT"; sleep 600'],
      env: { OUT: output },
      ...PATIENT,
    }),
  );
  expect(await hover(sandbox)).toMatch(cause);
});

test.each([
  ['nested 100,000 deep', `"result":${'['.repeat(1e5)}${']'.repeat(1e5)}`, /^Unavailable: .*nested deeper than 512/],
  ['with neither a result nor an error', '"x":1', /^Unavailable: fake failed on textDocument\/hover/],
])('a reply %s costs that request alone', async (_name, field, answer) => {
  sandbox.write({ field });
  const fake = hovering(({ connection, require }) => {
    connection.onRequest('textDocument/hover', () => new Promise(() => undefined));
    process.stdin.on('data', (chunk) => {
      const id = /"id":(\d+),"method":"textDocument\/hover"/.exec(String(chunk))?.[1];
      const body = `{"jsonrpc":"2.0","id":${id},${require('fs').readFileSync('field')}}`;
      if (id) process.stdout.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
    });
  }, PATIENT);
  use(fake);
  expect(await hover(sandbox)).toMatch(answer);
  expect(await sandbox.processes('fake')).toMatchObject([{ state: 'running' }]);
});

test('a slow start is Incomplete, and the same process later answers', async () => {
  const slow = hovering(({ connection, capabilities, require }) => {
    connection.onRequest('initialize', async () => {
      while (!require('fs').existsSync('go')) await new Promise((done) => setTimeout(done, 20));
      return { capabilities };
    });
  });
  use(slow, { warmupTimeout: 100 });
  expect(await hover(sandbox)).toMatch(/^Incomplete: fake is still starting/);
  const first = await pid();
  sandbox.write({ go: '' });
  await expect.poll(() => hover(sandbox)).toMatch(FINE);
  expect(await pid()).toBe(first);
});

test('a crash is retried once, restarts are bounded, and restartOnCrash is heeded', async () => {
  const crashing = (entry: Record<string, unknown>) =>
    hovering(({ connection, require }) => {
      connection.onRequest('textDocument/hover', () => {
        const fs = require('fs');
        if (!fs.existsSync('crash')) return { contents: 'fine' };
        if (fs.readFileSync('crash', 'utf8') === 'once') fs.rmSync('crash');
        return process.exit(7);
      });
    }, entry);
  use(crashing({ maxRestarts: 2 }));
  sandbox.write({ crash: 'once' });
  expect(await hover(sandbox)).toMatch(FINE);
  sandbox.write({ crash: 'always' });
  for (let call = 0; call < 2; call++) expect(await hover(sandbox)).toMatch(/^Unavailable: .*exited with code 7/);
  expect(await hover(sandbox)).toMatch(/sextant restart fake.*tried again after \d+ s/);
  expect(await starts()).toBe(3);

  use(crashing({ restartOnCrash: false }));
  expect(await hover(sandbox)).toMatch(/^Unavailable: .*exited with code 7/);
  expect(await starts()).toBe(1);
});

const stuck = (entry: Record<string, unknown>) =>
  hovering(({ connection }) => {
    connection.onRequest('textDocument/hover', (_params, token) => {
      console.error('asked');
      token.onCancellationRequested(() => console.error('cancelled'));
      return new Promise(() => undefined);
    });
  }, entry);

test('three timeouts in a row count as a crash, but calls that wait side by side count once', async () => {
  use(stuck({ requestTimeout: 500 }));
  for (const answer of await Promise.all([1, 2, 3, 4].map(() => hover(sandbox)))) {
    expect(answer).toMatch(/^Incomplete: fake did not answer .* within 500 ms/);
  }
  const first = await pid();
  await hover(sandbox);
  expect(await pid()).toBe(first);
  await hover(sandbox);
  expect(await log()).toContain('timed out on 3 requests in a row');
  await expect.poll(() => pidsIn(sandbox, FAKE)).not.toContain(first);
});

test('a stuck server delays no other, and a cancelled call reaches it', async () => {
  use(stuck(PATIENT), {}, { other: hovering(undefined, { extensionToLanguage: { other: 'other' } }) });
  const cancellation = new CancellationTokenSource();
  const input = { operation: 'hover', ...target };
  const waiting = (await sandbox.connection()).sendRequest(QueryRequest, { input }, cancellation.token);
  await expect.poll(log).toMatch(/ asked$/m);
  expect(await hover(sandbox, 'b.other')).toMatch(FINE);
  cancellation.cancel();
  expect((await waiting).status).toBe('incomplete');
  await expect.poll(log).toMatch(/ cancelled$/m);
});

test('what a variable expanded to reaches no answer, status or log, though the server echoes it', async () => {
  const echoing = hovering(
    ({ connection }) => {
      const key = process.env['KEY']!;
      let calls = 0;
      connection.onRequest('textDocument/hover', async () => {
        await connection.sendNotification('window/logMessage', { message: `logged ${key}` });
        if (++calls === 1) return { contents: { kind: 'markdown', value: `${key} ${process.env['MODE']}` } };
        if (calls === 2) throw new Error(`refused ${key}`);
        process.stderr.write(`bad key ${key.slice(0, 9)}`);
        setTimeout(() => process.stderr.write(key.slice(9), () => process.exit(1)), 50);
        return new Promise(() => undefined);
      });
    },
    { env: { KEY: '${LICENCE}', MODE: '${MODE}' }, restartOnCrash: false },
  );
  use(echoing);
  const answers = [
    await hover(sandbox),
    await hover(sandbox),
    await hover(sandbox),
    await sandbox.ask('status'),
    await log(),
  ];
  expect(answers[0]).toMatch(/\n\$\{LICENCE\} fine$/);
  for (const answer of answers) expect(answer).toContain('${LICENCE}');
  expect(answers.join()).not.toContain(SECRET.slice(0, 9));
});

test('no server starts under excludeRoots, and one that runs there stops', async () => {
  use(hovering());
  expect(await hover(sandbox)).toMatch(FINE);
  use(hovering(), { excludeRoots: [sandbox.folder] });
  expect(await hover(sandbox)).toMatch(/^Unavailable: No server starts in .*excludeRoots/);
  await expect.poll(() => pidsIn(sandbox, FAKE)).toEqual([]);
});
