import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, isAlive, type Sandbox, sandboxForTest } from '../support/sandbox';

async function connect(sandbox: Sandbox) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: sandbox.folder, env: sandbox.env }),
  );
  onTestFinished(() => client.close());
  const call = async (input: Record<string, unknown>) =>
    ((await client.callTool({ name: 'lsp', arguments: input })).content as { text: string }[])[0].text;
  return { client, call };
}

test('an edit made the moment that a client has connected counts as new', async () => {
  const sandbox = await sandboxForTest({ files: { 'a.ts': 'export const a: number = 1;\n' } });
  const { call } = await connect(sandbox);
  sandbox.write({ 'a.ts': 'export const a: string = 1;\n' });
  expect(await call({ operation: 'checkEdits' })).toMatch(/^1 new error/);
});

test('an MCP client and the command line get the same text from the same server process', async () => {
  const files = { 'a.ts': 'export function f() {}\n', 'src/b.ts': "import { f } from '../a';\nf();\n" };
  const sandbox = await sandboxForTest({ files, trusted: false });
  sandbox.commit();
  const { client, call } = await connect(sandbox);

  const { tools } = await client.listTools();
  expect(tools[0]).toMatchObject({
    name: 'lsp',
    annotations: { readOnlyHint: true },
    inputSchema: { required: ['operation'] },
  });
  const overMcp = await call({ operation: 'findReferences', symbol: 'f' });
  expect(overMcp).toMatch(/^3 references to f in 2 files\n/);
  const [first] = await sandbox.processes('typescript-language-server');
  const fromSubfolder = await sandbox.cli(['findReferences', '--symbol', 'f', '--file', 'b.ts'], {
    cwd: sandbox.path('src'),
  });
  expect(fromSubfolder.stdout).toBe(`${overMcp}\n`);
  expect(await sandbox.processes('typescript-language-server')).toMatchObject([
    { pid: first.pid, startedBy: 'an MCP client' },
  ]);
  expect(await call({ operation: 'hover', line: 'two' })).toMatch(/^Unavailable: Bad input\. line/);

  process.kill((await sandbox.status()).enginePid, 'SIGKILL');
  expect(await call({ operation: 'findReferences', symbol: 'f' })).toBe(overMcp);
  await expect.poll(() => isAlive(first.pid!)).toBe(false);
});
