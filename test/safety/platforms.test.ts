import path from 'node:path';
import { expect, test } from 'vitest';
import { searchPath, withoutCredentials } from '../../src/platform/environment';
import { socketPath } from '../../src/platform/locations';
import { displayPath, isInside } from '../../src/platform/paths';
import { taskkillCommand } from '../../src/platform/processes';

test.each([
  ['C:\\work', 'C:\\work\\src\\a.ts', 'src/a.ts'],
  ['C:\\', 'C:\\a.ts', 'a.ts'],
  ['\\\\host\\share\\', '\\\\host\\share\\мой файл.ts', 'мой файл.ts'],
  ['C:\\work', 'C:\\work2\\a.ts', undefined],
  ['C:\\work', 'D:\\work\\a.ts', undefined],
])('on Windows, from %s, %s is %s', (folder, file, relative) => {
  expect(isInside(folder, file, path.win32)).toBe(relative !== undefined);
  expect(displayPath(folder, file, path.win32)).toBe(relative ?? file);
});

test("a pipe is one user's however the home is spelled, and a socket fits in the 104 bytes of macOS", () => {
  const pipe = socketPath('C:\\Users\\Ана', 'win32');
  expect(pipe).toMatch(/^\\\\\.\\pipe\\sextant-\w+$/);
  expect(socketPath('c:/users/ана/', 'win32')).toBe(pipe);
  expect(socketPath('C:\\Users\\Bo', 'win32')).not.toBe(pipe);
  expect(socketPath(`/Users/${'long'.repeat(100)}`, 'darwin').length).toBeLessThan(104);
});

test("Windows's own taskkill ends the whole tree", () => {
  expect(taskkillCommand(7, { SystemRoot: 'D:\\Win' })).toEqual([
    'D:\\Win\\System32\\taskkill.exe',
    ['/pid', '7', '/T', '/F'],
  ]);
});

test("Windows's spelling of variables", () => {
  const environment = withoutCredentials({ Path: 'C:\\bin', Github_Token: 'a' });
  expect(Object.keys(environment)).toEqual(['Path']);
  expect(searchPath(environment)).toBe('C:\\bin');
});
