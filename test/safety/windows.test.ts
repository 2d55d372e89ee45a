// What we would hand to Windows. The libraries read the platform as they load, so it is set before them.
import { EventEmitter } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';

test('of srv, srv.cmd and srv.ps1 in an awkward folder, cmd.exe is given srv.cmd with each argument quoted', async () => {
  const top = mkdtempSync(path.join(tmpdir(), 'sextant-windows-'));
  const folder = path.join(top, 'мои программы');
  mkdirSync(folder);
  for (const name of ['srv', 'srv.cmd', 'srv.ps1']) writeFileSync(path.join(folder, name), '');
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  const spawn = vi
    .spyOn(createRequire(import.meta.url)('node:child_process'), 'spawn')
    .mockReturnValue(Object.assign(new EventEmitter(), { stdout: {} }));
  onTestFinished(() => {
    Object.defineProperty(process, 'platform', { value: platform });
    spawn.mockRestore();
    rmSync(top, { recursive: true });
  });
  const { programAt } = await import('../../src/config/programs');
  const { spawnTree } = await import('../../src/platform/processes');

  const executable = programAt(path.join(folder, 'srv'), { PathExt: '.cmd' });
  expect(executable).toBe(path.join(folder, 'srv.cmd'));
  spawnTree({ executable, args: ['two words', 'a&b'], cwd: top, environment: {} });
  const [shell, args, options] = spawn.mock.calls[0] as [string, string[], object];
  expect(shell).toBe('cmd.exe');
  expect(args.at(-1)).toBe(`""${executable}" "two words" "a&b""`);
  expect(options).toMatchObject({ windowsVerbatimArguments: true, windowsHide: true, detached: false });
});
