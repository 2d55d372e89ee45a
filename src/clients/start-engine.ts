import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync, statSync } from 'node:fs';
import path from 'node:path';
import { withoutCredentials } from '../platform/environment';
import { bundled, stateFolder } from '../platform/locations';
import { EXPIRED, within } from '../platform/waiting';

const START_MS = 30_000;
/** The engine mostly waits, and by default would hold 30 MB of garbage while it does. */
const SMALL_HEAP = ['--max-semi-space-size=1', '--v8-pool-size=1'];
const MAX_LOG_BYTES = 1024 * 1024;

/** Where the engine writes its own faults. A home folder that cannot be written to does without. */
function openLog(): number | 'ignore' {
  const file = path.join(stateFolder(), 'engine.log');
  try {
    mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
    return openSync(file, (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES ? 'w' : 'a', 0o600);
  } catch {
    return 'ignore';
  }
}

/** Resolves when an engine serves the socket, be it this one or one that another client started. */
export async function startEngine(): Promise<void> {
  const log = openLog();
  const engine = spawn(process.execPath, [...SMALL_HEAP, bundled('engine.js')], {
    cwd: path.parse(process.execPath).root,
    env: { ...withoutCredentials(process.env), NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1', MALLOC_ARENA_MAX: '1' },
    stdio: ['ignore', 'pipe', log],
    detached: true,
    windowsHide: true,
  });
  if (log !== 'ignore') closeSync(log);
  engine.unref();
  const firstWords = new Promise<string>((resolve) => {
    engine.stdout?.setEncoding('utf8').once('data', resolve);
    engine
      .once('error', ({ message }) => resolve(message))
      .once('close', (code) => resolve(`it exited with code ${code}`));
  });
  const outcome = await within(START_MS, firstWords);
  engine.stdout?.destroy();
  if (outcome === EXPIRED) engine.kill('SIGKILL');
  if (outcome !== 'ready\n')
    throw new Error(`Sextant's engine did not start: ${outcome === EXPIRED ? 'it hung' : outcome.trim()}`);
}
