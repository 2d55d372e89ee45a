import { statSync, type Stats } from 'node:fs';

/** Enough of `stat` to tell that a file was written. ctime catches writers that restore the mtime. */
export interface Stamp {
  mtimeMs: number;
  ctimeMs: number;
  size: number;
  ino: number;
  /** Taken so soon after a write that another, in the same tick of the file system's clock, would not show. */
  racy: boolean;
}

const CLOCK_TICK_MS = 25;

export function stampFrom({ mtimeMs, ctimeMs, size, ino }: Stats): Stamp {
  return { mtimeMs, ctimeMs, size, ino, racy: Math.abs(Date.now() - ctimeMs) < CLOCK_TICK_MS };
}

/** `stat`, with undefined for whatever cannot be reached. */
export function statOf(file: string, stat: typeof statSync = statSync): Stats | undefined {
  try {
    return stat(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function sameStamp(earlier: Stamp | Stats | undefined, now: Stamp | Stats | undefined): boolean {
  return (
    earlier?.mtimeMs === now?.mtimeMs &&
    earlier?.ctimeMs === now?.ctimeMs &&
    earlier?.size === now?.size &&
    earlier?.ino === now?.ino
  );
}

/** Whether the file certainly holds what it held when it was stamped. */
export function isUnwritten(earlier: Stamp | undefined, now: Stats): boolean {
  return earlier !== undefined && !earlier.racy && sameStamp(earlier, now);
}
