import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { ancestors, canonical, isInside } from '../platform/paths';
import { statOf } from '../platform/stamp';

// Git's layout is read directly: running git would run commands from a repository's own config.

let home: string | undefined;

/** The top of the checkout that holds `folder`. One at or above the home folder (dotfiles) does not count. */
export function checkoutOf(folder: string): string | undefined {
  const top = ancestors(folder).find((candidate) => existsSync(path.join(candidate, '.git')));
  return top !== undefined && !isInside(top, (home ??= canonical(homedir()))) ? top : undefined;
}

/** The main checkout of the repository that lists `checkout` as a worktree, if one does. */
export function mainCheckoutOf(checkout: string): string | undefined {
  const dotGit = path.join(checkout, '.git');
  const record = pathIn(dotGit);
  if (record === undefined || path.basename(path.dirname(record)) !== 'worktrees') return undefined;
  // Any folder can claim to be a worktree; the repository's own record must point back at it.
  if (pathIn(path.join(record, 'gitdir')) !== dotGit) return undefined;
  const repository = path.resolve(record, '..', '..');
  if (path.basename(repository) === '.git') return path.dirname(repository);
  // Only a bare repository keeps its records outside `.git`; elsewhere they are files that anyone could have committed.
  return existsSync(path.join(repository, '.git')) ? undefined : repository;
}

function pathIn(file: string): string | undefined {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size > 4096) return undefined;
  try {
    const written = readFileSync(file, 'utf8').replace(/^gitdir:/, '');
    return canonical(path.resolve(path.dirname(file), written.trim()));
  } catch {
    return undefined;
  }
}
