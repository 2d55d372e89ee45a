// What the commands share: reaching the engine, printing, and exit codes.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import type { Answer } from '../../engine/protocol';
import { helloFrom } from '../connect';
import { EngineLink } from '../link';
import { keepPointerCurrent } from '../pointer';

export const EXIT = { ok: 0, findings: 1, usage: 2, qualified: 3 } as const;

export function rootOf(command: Command): string | undefined {
  return command.optsWithGlobals<{ root?: string }>().root;
}

export async function withEngine<T>(command: Command, work: (link: EngineLink) => Promise<T>): Promise<T> {
  keepPointerCurrent('cli');
  const link = new EngineLink(helloFrom('cli', rootOf(command)));
  try {
    return await work(link);
  } finally {
    await link.dispose();
  }
}

export function print(answer: Answer, json: boolean = false): void {
  process.stdout.write(`${json ? JSON.stringify(answer, undefined, 2) : answer.text}\n`);
  process.exitCode = answer.status === 'ok' ? EXIT.ok : EXIT.qualified;
}

/** A path as the shell completed it, if it exists; else as answers print it, from the workspace folder. */
export function fileArgument(command: Command, written: string): string {
  return rootOf(command) === undefined && existsSync(written) ? path.resolve(written) : written;
}

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}

/** False where there is no terminal to ask at, so that an agent cannot say yes for the user. */
export async function confirm(question: string): Promise<boolean> {
  if (!hasTerminal()) return false;
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    return /^y(es)?$/i.test((await terminal.question(`${question} [y/N] `).catch(() => '')).trim());
  } finally {
    terminal.close();
  }
}
