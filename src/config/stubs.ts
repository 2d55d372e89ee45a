// rustup puts a rust-analyzer on PATH even where the component is missing. Only running it tells the two apart.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { RecentMap } from '../platform/collections';
import { type Environment, withoutCredentials } from '../platform/environment';

const PROBE_TIMEOUT = 2000;

export class StubDetector {
  private readonly verdicts = new RecentMap<string, boolean>(64);

  constructor(private readonly home: string) {}

  /** Runs the program in `folder`, so the folder must be trusted. A slow program is no stub. */
  isStub(executable: string, args: string[], folder: string, environment: Environment): boolean {
    const inputs = [executable, ...this.toolchainFiles(folder, environment)].map(stamp);
    const key = [folder, environment['RUSTUP_TOOLCHAIN'], ...inputs].join('\n');
    const known = this.verdicts.get(key);
    if (known !== undefined) return known;
    const { status } = spawnSync(executable, args, {
      cwd: folder,
      env: { ...withoutCredentials(environment), RUSTUP_AUTO_INSTALL: '0' },
      stdio: 'ignore',
      timeout: PROBE_TIMEOUT,
      killSignal: 'SIGKILL',
      windowsHide: true,
    });
    return this.verdicts.set(key, status !== null && status !== 0);
  }

  /** Adding the component, or choosing another toolchain, changes one of these and leaves the stub as it is. */
  private toolchainFiles(folder: string, environment: Environment): string[] {
    const rustup = environment['RUSTUP_HOME'] ?? path.join(this.home, '.rustup');
    const toolchains = path.join(rustup, 'toolchains');
    return [
      ...(existsSync(toolchains) ? readdirSync(toolchains) : []).map((name) => path.join(toolchains, name, 'bin')),
      path.join(rustup, 'settings.toml'),
      path.join(folder, 'rust-toolchain.toml'),
      path.join(folder, 'rust-toolchain'),
    ];
  }
}

function stamp(file: string): string {
  const stats = existsSync(file) ? statSync(file) : undefined;
  return `${file} ${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}
