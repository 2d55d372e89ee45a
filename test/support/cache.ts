// What the tests fetch lives outside the checkout, and is shared by every checkout and test run of this user.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { spawn } from 'cross-spawn';
import lockfile from 'proper-lockfile';
import which from 'which';

export const cacheFolder = path.resolve(
  process.env.SEXTANT_TEST_CACHE || path.join(homedir(), '.cache', 'sextant-tests'),
);

/** Node's, since the same large programs are started hundreds of times. */
export const compileCache = path.join(cacheFolder, 'compiled');

/** Runs `action` while no other process holds `file`. A killed holder's lock goes stale, and is taken over. */
export async function exclusively<T>(file: string, action: () => Promise<T>): Promise<T> {
  const release = await lockfile.lock(file, {
    realpath: false,
    stale: 30_000,
    retries: { retries: 4000, factor: 1, minTimeout: 250 },
  });
  try {
    return await action();
  } finally {
    await release();
  }
}

/**
 * The cache's folder `name`, which `fill` fills once. Put the version in the name. It is filled in place, since
 * conda's programs hold their own path, and counts only once its marker is written: an interrupted fill starts over.
 */
export async function cached(name: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = path.join(cacheFolder, name);
  const marker = `${folder}.complete`;
  const isComplete = () => existsSync(marker) && existsSync(folder);
  if (isComplete()) return folder;
  await mkdir(cacheFolder, { recursive: true });
  await exclusively(folder, async () => {
    if (isComplete()) return;
    process.stderr.write(`Fetching ${name} into ${cacheFolder}\n`);
    await rm(marker, { force: true });
    await rm(folder, { recursive: true, force: true });
    await mkdir(folder);
    await fill(folder);
    await writeFile(marker, '');
  });
  return folder;
}

/** Runs a program to its end and gives its stdout. A failure throws with all that it printed. */
export function run(command: string, args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) {
  return new Promise<string>((resolve, reject) => {
    const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    let stdout = '';
    let stderr = '';
    child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
    child.on('error', reject).on('close', (code, signal) => {
      if (code === 0) resolve(stdout);
      else reject(new Error(`${command} ${args.join(' ')} ended with ${code ?? signal}:\n${stdout}${stderr}`));
    });
  });
}

/** A name that changes with the packages asked for, so that a new pin gets a new folder. */
const pinned = (name: string, specs: string[]) =>
  `${name}-${createHash('sha256').update(specs.join(' ')).digest('hex').slice(0, 8)}`;

/** Installs npm packages, such as `pyright@1.1.414`, and gives their `node_modules`. No install script runs. */
export async function npmPackages(name: string, specs: string[]): Promise<string> {
  const folder = await cached(pinned(name, specs), async (folder) => {
    await writeFile(path.join(folder, 'package.json'), '{ "private": true }\n');
    await run('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...specs]);
  });
  return path.join(folder, 'node_modules');
}

/** Unpacks one npm package, without its dependencies, into `folder`. */
export async function unpackNpmPackage(spec: string, folder: string): Promise<void> {
  const printed = await run('npm', ['pack', '--silent', spec], { cwd: folder });
  const archive = printed.trim().split('\n').at(-1);
  await run('tar', ['-xzf', archive, '--strip-components=1'], { cwd: folder });
  await rm(path.join(folder, archive));
}

/** Installs conda-forge packages, such as `nodejs=24`, and gives their prefix. Programs are in its `bin`. */
export function condaPackages(name: string, specs: string[]): Promise<string> {
  return cached(pinned(name, specs), async (folder) => {
    const installer = await findCondaInstaller(specs);
    const root = path.join(cacheFolder, 'conda');
    const env = { ...process.env, MAMBA_ROOT_PREFIX: root, CONDA_PKGS_DIRS: path.join(root, 'pkgs') };
    await rm(folder, { recursive: true });
    // One at a time: installs share the downloaded packages and the channel's index.
    await exclusively(root, () =>
      run(installer, ['create', '-y', '-q', '-p', folder, '--override-channels', '-c', 'conda-forge', ...specs], {
        env,
      }),
    );
  });
}

async function findCondaInstaller(specs: string[]): Promise<string> {
  for (const name of ['micromamba', 'mamba', 'conda']) {
    const found = await which(name, { nothrow: true });
    if (found) return found;
  }
  throw new Error(
    `This test needs ${specs.join(', ')} from conda-forge, but none of micromamba, mamba and conda is on PATH. ` +
      'micromamba is a single program that needs no root: install it with your package manager ' +
      '(such as `brew install micromamba`) or by "Micromamba Installation" in the Mamba documentation.',
  );
}

/** Unpacks Debian packages, without their dependencies and without root, and gives the folder that holds their `usr`. */
export function debianPackages(name: string, packages: string[]): Promise<string> {
  return cached(pinned(name, packages), async (folder) => {
    if (!(await which('apt-get', { nothrow: true }))) {
      throw new Error(`This test needs Debian's ${packages.join(', ')}, but apt-get is not on PATH.`);
    }
    await run('apt-get', ['download', ...packages], { cwd: folder });
    for (const archive of await readdir(folder)) {
      await run('dpkg-deb', ['--extract', archive, '.'], { cwd: folder });
      await rm(path.join(folder, archive));
    }
  });
}
