// conda-forge's Rust has no rust-analyzer, so it comes from Debian 12, or else from the user's rustup.
import { readdir, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { cached, debianPackages, run } from './cache';

/** A folder for PATH that holds `rust-analyzer`. */
export function rustAnalyzerFolder(): Promise<string> {
  return cached('rust-analyzer-bin', async (folder) => {
    const program = path.join(folder, 'rust-analyzer');
    const description = await run('apt-cache', ['show', '--no-all-versions', 'rust-web-analyzer']).catch(() => '');
    const runtime = /libstd-rust-web-[\d.]+/.exec(description)?.[0];
    if (runtime) await writeFile(program, await debianLauncher(runtime), { mode: 0o755 });
    else await symlink(await rustupComponent(), program);
  });
}

async function debianLauncher(runtime: string): Promise<string> {
  const llvm = /libllvm\d+/.exec(await run('apt-cache', ['depends', runtime])) ?? [];
  const usr = path.join(await debianPackages('rust-analyzer', ['rust-web-analyzer', runtime, ...llvm]), 'usr');
  const libraries = path.join(usr, 'lib');
  const architecture = (await readdir(libraries)).find((name) => name.includes('-linux-'));
  const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
  const libraryPath = quoted(`${libraries}:${path.join(libraries, architecture)}`);
  return `#!/bin/sh\nLD_LIBRARY_PATH=${libraryPath} exec ${quoted(path.join(usr, 'bin', 'rust-analyzer'))} "$@"\n`;
}

async function rustupComponent(): Promise<string> {
  try {
    return (await run('rustup', ['which', 'rust-analyzer'])).trim();
  } catch (cause) {
    throw new Error(
      'This test needs rust-analyzer. On Debian 12 run `apt-get update`; elsewhere, `rustup component add rust-analyzer`.',
      { cause },
    );
  }
}
