import { setImmediate } from 'node:timers/promises';

export const EXPIRED = Symbol('expired');
const LONGEST_TIMER = 2 ** 31 - 1;

/** `setTimeout`, except that a delay too long for it waits as long as it can, rather than not at all. */
export function after(milliseconds: number, action: () => void): NodeJS.Timeout {
  return setTimeout(action, Math.min(Math.max(milliseconds, 0), LONGEST_TIMER));
}

/** The work's result, or EXPIRED. The work itself goes on, and a late failure of it is dropped. */
export function within<T>(milliseconds: number, work: Promise<T>): Promise<T | typeof EXPIRED> {
  return new Promise((resolve, reject) => {
    const timer = after(milliseconds, () => resolve(EXPIRED));
    work.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

/** Runs long work that never waits for I/O in slices, so that other callers are served meanwhile. */
export async function eachInSlices<T>(items: Iterable<T>, work: (item: T) => unknown): Promise<void> {
  let sliceEnd = performance.now() + 10;
  for (const item of items) {
    const result = work(item);
    if (result instanceof Promise) await result;
    if (performance.now() < sliceEnd) continue;
    await setImmediate();
    sliceEnd = performance.now() + 10;
  }
}

/** Many may share it, or one may have it alone. First come, first served. */
export class Gate {
  private lastAlone: Promise<unknown> = Promise.resolve();
  private readonly sharing = new Set<Promise<unknown>>();
  private waiting = 0;

  get isAwaited(): boolean {
    return this.waiting > 0;
  }

  shared<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.queued(this.lastAlone, work);
    const done: Promise<unknown> = result.catch(() => undefined).then(() => this.sharing.delete(done));
    this.sharing.add(done);
    return result;
  }

  alone<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.queued(Promise.all([this.lastAlone, ...this.sharing]), work);
    this.lastAlone = result.then(
      () => undefined,
      () => undefined,
    );
    return result;
  }

  private queued<T>(turn: Promise<unknown>, work: () => T | Promise<T>): Promise<T> {
    this.waiting++;
    return turn.then(() => (this.waiting--, work()));
  }
}
