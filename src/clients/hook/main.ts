// A hook's JSON in, the engine's reply out. Whatever goes wrong, it exits 0 with nothing printed, and soon:
// the agent's tool call waits for it, and some hosts deny the call if it fails.
import { once } from 'node:events';
import { homedir } from 'node:os';
import { canonical } from '../../platform/paths';
import { openEngineSocket } from '../engine-socket';
import { Exchange } from './exchange';

const DEADLINE_MS = 2000;
/** These may have to start the engine, and take the baseline before the agent writes. */
const PROMPT_EVENTS = ['SessionStart', 'UserPromptSubmit'];
const PROMPT_DEADLINE_MS = 5000;
/** Under the timeout that the plugin's hooks.json gives Stop. */
const LONGEST_DEADLINE_MS = 55_000;
const LARGEST_INPUT_BYTES = 32 * 1024 * 1024;

const finish = (): never => process.exit(0);

async function readPayload(): Promise<Record<string, unknown>> {
  const chunks: Buffer[] = [];
  let size = 0;
  process.stdin.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LARGEST_INPUT_BYTES) finish();
  });
  await once(process.stdin, 'end');
  // The decoder drops the byte order mark that PowerShell adds.
  return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks))) as Record<string, unknown>;
}

/** ASCII only: PowerShell recodes other bytes, and VS Code decodes each chunk of them alone. */
function toAsciiJson(value: unknown): string {
  return JSON.stringify(value).replaceAll(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

async function relay(): Promise<void> {
  let deadline = setTimeout(finish, DEADLINE_MS);
  const allow = (milliseconds: number): void => {
    clearTimeout(deadline);
    deadline = setTimeout(finish, Math.min(milliseconds, LONGEST_DEADLINE_MS));
  };

  const payload = await readPayload();
  const { hook_event_name: event, cwd } = payload;
  if (typeof event !== 'string') return;
  // A window with no folder names none, and runs its hooks in the home folder, which is no workspace to watch.
  if (cwd === undefined && process.cwd() === canonical(homedir())) return;
  if (PROMPT_EVENTS.includes(event)) allow(PROMPT_DEADLINE_MS);

  const engine = new Exchange(await openEngineSocket(), {
    client: 'hook',
    environment: process.env,
    // Copilot CLI runs a plugin's hooks in the plugin's folder.
    cwd: typeof cwd === 'string' ? cwd : process.cwd(),
  });
  // Only an engine that answers earns the longer wait.
  if (event === 'Stop') allow(DEADLINE_MS + Number((await engine.ask('sextant/stopWait')) ?? 0));

  const reply = await engine.ask('sextant/hook', { payload });
  if (reply) await new Promise((written) => process.stdout.write(`${toAsciiJson(reply)}\n`, written));
}

process.on('uncaughtException', finish);
relay().then(finish, finish);
