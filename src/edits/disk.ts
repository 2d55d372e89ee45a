// Writes a drafted edit whole or not at all. It is synchronous, so that no other call sees half of it.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { ancestors } from '../platform/paths';
import { messageOf, Unavailable } from '../platform/report';
import type { FileChange } from './draft';

const BOM = Buffer.from('\ufeff');

/** The edit failed, and some files may hold a part of it. */
export class PartlyApplied extends Unavailable {}

/** Notes how to take back each write. */
type Journal = { file: string; undo: () => void }[];

export function writeChanges(changes: FileChange[], display: (file: string) => string): void {
  const journal: Journal = [];
  const discarded: string[] = [];
  let current = '';
  try {
    // Leavers go aside first: a file may move to where another one was.
    const targets = new Set(changes.map(({ to }) => to));
    const staged = changes.map((change) => {
      const { from, to } = change;
      if (from === undefined || from === to || (to !== undefined && !targets.has(from))) return change;
      const aside = path.join(path.dirname((current = from)), `.sextant-${randomUUID()}`);
      move(journal, from, aside);
      if (to === undefined) discarded.push(aside);
      return { ...change, from: aside };
    });
    for (const { from, to, before, after, bytes } of staged) {
      if (to === undefined) continue;
      current = to;
      if (from !== to) makeFolders(journal, path.dirname(to));
      if (from === undefined) create(journal, to);
      else if (from !== to) move(journal, from, to);
      if (after === before) continue;
      journal.push({ file: to, undo: () => fs.readFileSync(to).equals(bytes) || overwrite(to, bytes) });
      overwrite(to, Buffer.concat([...(hasBom(bytes) ? [BOM] : []), Buffer.from(after)]));
    }
  } catch (error) {
    const cause = `${display(current)} could not be written (${messageOf(error)}).`;
    const stuck = journal.toReversed().filter(({ undo }) => !succeeds(undo));
    if (stuck.length === 0) throw new Unavailable(cause);
    const files = [...new Set(stuck.map(({ file }) => display(file)))].join(', ');
    throw new PartlyApplied(`${cause} Taking the edit back failed too: look at ${files}.`);
  }
  for (const file of discarded) succeeds(() => fs.unlinkSync(file));
}

/** Innermost first. One that still holds something stays. */
export function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders) succeeds(() => fs.rmdirSync(folder));
}

export function hasBom(bytes: Buffer): boolean {
  return bytes.subarray(0, BOM.length).equals(BOM);
}

/** In place, which keeps the mode, the owner and hard links. Cutting it last keeps the room for the old bytes. */
function overwrite(file: string, bytes: Buffer): void {
  fs.writeFileSync(file, bytes, { flag: 'r+' });
  fs.truncateSync(file, bytes.length);
}

function create(journal: Journal, file: string): void {
  fs.closeSync(fs.openSync(file, 'wx'));
  journal.push({ file, undo: () => fs.unlinkSync(file) });
}

function move(journal: Journal, from: string, to: string): void {
  fs.renameSync(from, to);
  journal.push({ file: from, undo: () => fs.renameSync(to, from) });
}

function makeFolders(journal: Journal, folder: string): void {
  const missing = ancestors(folder).filter((each) => !fs.existsSync(each));
  for (const each of missing.reverse()) {
    fs.mkdirSync(each);
    journal.push({ file: each, undo: () => fs.rmdirSync(each) });
  }
}

function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
