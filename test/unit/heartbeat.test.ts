import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { EngineSilent, whileResponsive } from '../../src/clients/heartbeat';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());
const never = () => new Promise(() => undefined);

test('a slow reply is waited for while pings are answered, even with errors', async () => {
  const reply = new Promise((resolve) => setTimeout(resolve, 600_000, 'done'));
  const outcome = whileResponsive(reply, () => Promise.reject(new Error('No folder is open')));
  await vi.advanceTimersByTimeAsync(600_000);
  expect(await outcome).toBe('done');
});

test('a stuck engine is given up on', async () => {
  const outcome = whileResponsive(never(), never).catch((error) => error);
  await vi.advanceTimersByTimeAsync(70_000);
  expect(await outcome).toBeInstanceOf(EngineSilent);
});
