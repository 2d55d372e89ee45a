import { readdirSync, readFileSync } from 'node:fs';
import type { Sandbox } from './sandbox';

/** The live processes that have the sandbox's home: its engine, servers and their children, orphaned or not. Linux only. */
export function processesIn({ home }: Sandbox) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        if (!readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`HOME=${home}`)) return [];
        return [{ pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ') }];
      } catch {
        // It has just ended, or is another user's.
        return [];
      }
    });
}

export const pidsIn = (sandbox: Sandbox, command: RegExp) =>
  processesIn(sandbox).flatMap((each) => (command.test(each.command) ? each.pid : []));

export const ENGINE = /dist\/engine\.js/;
