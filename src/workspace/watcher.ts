import { randomUUID } from 'node:crypto';
import { lstatSync, rmSync, statfsSync, watch, writeFileSync, type FSWatcher } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { EXPIRED, within } from '../platform/waiting';
import { statOf } from '../platform/stamp';

/** Reports paths that may have changed below one root. */
export interface Watcher {
  /** Called for each folder before it is listed. */
  add(folder: string): void;
  remove(folder: string): void;
  /** Resolves once every earlier write has been reported. False: some may have been lost, so scan. */
  drain(): Promise<boolean>;
  dispose(): void;
}

/** NFS, SMB, CIFS, SMB2, 9P (WSL's drives), FUSE and VirtualBox: inotify does not see the other side's writes. */
const REMOTE_FILE_SYSTEMS = new Set([0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x01021997, 0x65735546, 0x786f4256]);
/** Far below inotify's queue of 16,384 events, whose overflow Node does not report. */
const BURST = 2000;

const COOKIE_MS = 1000;
/** A drive that loses this many cookies in a row reports nothing, and waiting for them would slow every call. */
const MAX_LOST_COOKIES = 3;

type WatchTree = (root: string, listener: (event: string, name: string | null) => void) => FSWatcher;

/** Makes watchers. All of a process's inotify watches share one queue, so its overflows are counted here. */
export class Watchers {
  private eventsThisTurn = 0;
  private bursts = 0;

  constructor(
    readonly platform: NodeJS.Platform = process.platform,
    private readonly watchTree: WatchTree = (root, listener) =>
      watch(root, { recursive: true, persistent: false }, listener),
  ) {}

  create(root: string, report: (file: string) => void): Watcher {
    return this.platform === 'linux' ? this.perFolder(root, report) : recursive(root, report, this.watchTree);
  }

  private perFolder(root: string, report: (file: string) => void): Watcher {
    const watches = new Map<string, FSWatcher>();
    let burstsSeen = this.bursts;
    let isRootLost = false;
    let failed = REMOTE_FILE_SYSTEMS.has(statfsSync(root).type);
    const giveUp = (): void => {
      failed = true;
      for (const each of watches.values()) each.close();
      watches.clear();
    };
    return {
      add: (folder) => {
        if (failed || watches.has(folder)) return;
        try {
          const onEvent = (event: string, name: string | null): void => {
            this.count();
            // Nothing above the root is watched, so only its own watch tells that it was removed.
            isRootLost ||= folder === root && event === 'rename' && name === path.basename(root);
            report(path.join(folder, name ?? ''));
          };
          watches.set(folder, watch(folder, { persistent: false }, onEvent).on('error', giveUp));
        } catch (error) {
          if (!['ENOENT', 'EACCES', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) giveUp();
        }
      },
      remove: (folder) => {
        watches.get(folder)?.close();
        watches.delete(folder);
      },
      drain: async () => {
        // The kernel queues an event before the write returns, so one whole poll of the event loop delivers it.
        await setImmediate();
        await setImmediate();
        const complete = !failed && !isRootLost && watches.has(root) && burstsSeen === this.bursts;
        isRootLost = false;
        burstsSeen = this.bursts;
        return complete;
      },
      dispose: giveUp,
    };
  }

  private count(): void {
    if (this.eventsThisTurn === 0) void setImmediate().then(() => (this.eventsThisTurn = 0));
    if (++this.eventsThisTurn === BURST) this.bursts++;
  }
}

/** macOS and Windows deliver events late but in order, so a file of our own marks the end of the earlier ones. */
function recursive(root: string, report: (file: string) => void, watchTree: WatchTree): Watcher {
  const cookies = new Map<string, () => void>();
  const cookieFolder = statOf(path.join(root, '.git'), lstatSync)?.isDirectory() ? path.join(root, '.git') : root;
  let lost = false;
  let lostCookies = 0;
  let watcher: FSWatcher | undefined;
  const giveUp = (): void => {
    watcher?.close();
    watcher = undefined;
  };
  const onEvent = (_event: string, name: string | null): void => {
    if (name === null) lost = true;
    else if (path.basename(name).startsWith('.sextant-cookie-')) cookies.get(path.basename(name))?.();
    else report(path.join(root, name));
  };
  try {
    watcher = watchTree(root, onEvent).on('error', giveUp);
  } catch {
    giveUp();
  }
  return {
    add: () => undefined,
    remove: () => undefined,
    drain: async () => {
      if (!watcher) return false;
      const name = `.sextant-cookie-${randomUUID()}`;
      const cookie = path.join(cookieFolder, name);
      try {
        const seen = new Promise<void>((resolve) => cookies.set(name, resolve));
        writeFileSync(cookie, '');
        lostCookies = (await within(COOKIE_MS, seen)) === EXPIRED ? lostCookies + 1 : 0;
        if (lostCookies >= MAX_LOST_COOKIES) giveUp();
        rmSync(cookie, { force: true });
      } catch {
        giveUp();
      }
      cookies.delete(name);
      const complete = watcher !== undefined && !lost && lostCookies === 0;
      lost = false;
      return complete;
    },
    dispose: giveUp,
  };
}
