// Mixed calls from 8 MCP clients on real servers, while files and lsp.json change and processes are killed.
// `npm run soak` makes 10,000 calls. SEXTANT_SEED picks the calls and the faults; their timing is the machine's.
import { readFileSync, renameSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { ENGINE, pidsIn, processesIn } from '../support/processes';
import { CLI, type Sandbox, sandboxForTest } from '../support/sandbox';
import { seededRandom } from '../support/random';
import { Project } from './project';

const CALLS = Number(process.env.SEXTANT_SOAK_CALLS ?? 200);
const SEED = Number(process.env.SEXTANT_SEED ?? 1);
const CLIENTS = 8;
const CALLS_PER_WRITE = 20;
const CALLS_PER_FAULT = Math.min(200, CALLS / 8);
const WAIT_MS = 20_000;
/** A wait for the server and a request, twice, since a read is tried again. */
const DEADLINE_MS = 4 * WAIT_MS;
/** A failure that this test causes. Any other `Unavailable:` must be the right answer. */
const CAUSED =
  /^Unavailable: .*(ended by SIGKILL|lost its tsserver|was stopped: |engine did not answer|has just changed)/;

async function mcpClient({ folder, env }: Sandbox) {
  const client = new Client({ name: 'soak', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: folder, env }));
  onTestFinished(() => client.close());
  return client;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
const megabytesOf = (pid: number) =>
  Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) >> 10;

test(`${CALLS} calls`, { timeout: 180_000 + CALLS * 200 }, async () => {
  const random = seededRandom(SEED);
  const options = { warmupTimeout: WAIT_MS, retryAfter: 200 };
  const sandbox = await sandboxForTest({ tools: ['pyright'], options });
  const project = new Project(sandbox, random);
  const counts = { right: 0, incomplete: 0, unavailable: 0, serverKills: 0, engineKills: 0, entryChanges: 0 };
  const [wrong, late, times, memory] = [[], [], [], []] as [string[], string[], number[], number[]];

  const changeEntries = (name?: string) => {
    const entry = (each: string) => ({
      requestTimeout: WAIT_MS,
      maxRestarts: 10 + (each === name ? ++counts.entryChanges : 0),
    });
    const lspServers = Object.fromEntries(['pyright', 'typescript-language-server'].map((each) => [each, entry(each)]));
    sandbox.write({ '../draft': JSON.stringify({ lspServers }), '.mework/.keep': '' });
    renameSync(sandbox.path('../draft'), sandbox.path('.mework/lsp.json'));
  };
  const kill = (command: RegExp, count: 'serverKills' | 'engineKills') => {
    const pids = pidsIn(sandbox, command);
    try {
      if (pids.length > 0 && process.kill(pids[random(pids.length)], 'SIGKILL')) counts[count]++;
    } catch {
      // It ended by itself meanwhile.
    }
  };
  const killServer = () => kill(/tsserver\.js|cli\.mjs|pyright-langserver/, 'serverKills');
  // The last engine lives through the second half, so that its memory can be followed.
  const faults = [
    () => changeEntries(random(2) ? 'pyright' : 'typescript-language-server'),
    killServer,
    () => (made < CALLS / 2 ? kill(ENGINE, 'engineKills') : killServer()),
  ];

  let made = 0;
  async function work(client: Client) {
    while (made < CALLS) {
      made++;
      if (random(CALLS_PER_WRITE) === 0) project.change();
      if (made % CALLS_PER_FAULT === 0) faults[(made / CALLS_PER_FAULT) % faults.length]();
      if (made > CALLS * 0.6 && made % 10 === 0) memory.push(...pidsIn(sandbox, ENGINE).map(megabytesOf));
      if (made % 1000 === 0) process.stdout.write(`${made} calls, ${wrong.length} wrong, ${late.length} late\n`);
      const { input, isRight } = project.question();
      const startedAt = performance.now();
      const reply = await client.callTool({ name: 'lsp', arguments: input }, { timeout: DEADLINE_MS }).catch(String);
      times.push(performance.now() - startedAt);
      const text = typeof reply === 'string' ? reply : (reply.content as { text: string }[])[0].text;
      const record = `${JSON.stringify(input)} at call ${made}: ${text}`;
      if (typeof reply === 'string') late.push(record);
      else if (text.startsWith('Incomplete:')) counts.incomplete++;
      else if (CAUSED.test(text)) counts.unavailable++;
      else if (isRight(text)) counts.right++;
      else {
        wrong.push(record);
        process.stdout.write(`Wrong: ${record}\n`);
      }
    }
  }

  changeEntries();
  const startedAt = performance.now();
  const clients = await Promise.all(Array.from({ length: CLIENTS }, () => mcpClient(sandbox)));
  await Promise.all(clients.map(work));
  await Promise.all(clients.map((client) => client.close()));
  await sandbox.cli(['stop']);

  const quarter = memory.length >> 2;
  const megabytes = { early: median(memory.slice(0, quarter)), late: median(memory.slice(-quarter)) };
  const milliseconds = { median: Math.round(median(times)), longest: Math.round(Math.max(...times)) };
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  const figures = {
    ...counts,
    wrong: wrong.length,
    late: late.length,
    writes: project.writes,
    milliseconds,
    megabytes,
    seconds,
  };
  process.stdout.write(`${JSON.stringify(figures)}\n`);
  expect(wrong).toEqual([]);
  expect(late).toEqual([]);
  expect(counts.right).toBeGreaterThan(CALLS / 2);
  expect(megabytes.late).toBeLessThan(megabytes.early * 1.25);
  expect(sandbox.read('../home/.mework/sextant/engine.log')).toBe('');
  await expect.poll(() => processesIn(sandbox)).toEqual([]);
});
