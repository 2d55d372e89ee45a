// Finds the program that a command names. Nothing is remembered between calls, so a new install is seen at once.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { canonical, isInside } from '../platform/paths';
import { someOf } from '../platform/report';
import { serverWithCommand } from './catalog';
import { expandHome } from './file';
import { installedProgram } from './installs';
import { pathFolders, programAt } from './programs';
import type { StubDetector } from './stubs';
import { quote } from './syntax';
import type { ConfigRequest } from './types';

const WINDOWS = process.platform === 'win32';
export const ENVIRONMENT_NAMES = ['.venv', 'venv', 'env'];
const VIRTUAL_ENVIRONMENTS = ENVIRONMENT_NAMES.map((name) => path.join(name, WINDOWS ? 'Scripts' : 'bin'));
const PROJECT_PROGRAMS = [path.join('node_modules', '.bin'), ...VIRTUAL_ENVIRONMENTS];

/** `cause` is a clause with no full stop. */
export type Lookup = { executable: string } | { executable?: undefined; cause: string };

export class CommandFinder {
  private searched?: string[];

  constructor(
    private readonly request: Omit<ConfigRequest, 'added'>,
    private readonly home: string,
    /** Without it, no program is run. */
    private readonly stubs?: StubDetector,
  ) {}

  /** The folders of PATH. For an untrusted folder, none that is relative or leads into it. */
  get searchFolders(): string[] {
    const { folder, environment, trusted } = this.request;
    return (this.searched ??= trusted
      ? pathFolders(environment).map((entry) => (path.isAbsolute(entry) ? entry : path.join(folder, entry)))
      : pathFolders(environment).filter((entry) => path.isAbsolute(entry) && existsSync(entry) && this.outside(entry)));
  }

  /** Messages show `written`, never what it expands to. */
  find(command: string, written: string): Lookup {
    const { folder, environment, trusted } = this.request;
    if (path.basename(command) !== command) {
      const file = path.resolve(folder, expandHome(command, this.home));
      const executable = programAt(file, environment);
      if (executable) return { executable };
      const start = path.isAbsolute(expandHome(command, this.home)) ? '' : ` (a relative path starts at ${folder})`;
      return { cause: `${quote(written)} ${existsSync(file) ? 'is not executable' : `does not exist${start}`}` };
    }

    const probe = trusted ? serverWithCommand(command)?.probe : undefined;
    let stub: string | undefined;
    for (const executable of this.candidates(command)) {
      if (!probe || !this.stubs?.isStub(executable, probe, folder, environment)) return { executable };
      stub ??= executable;
    }
    if (stub) return { cause: `${quote(written)} in ${path.dirname(stub)} is a stub that only fails` };
    const onPath = `on PATH (${someOf(this.searchFolders, 12) || 'empty'})`;
    const places = trusted
      ? `${onPath}, among Sextant's installs, or in the project's node_modules/.bin or virtual environment`
      : `${onPath} or among Sextant's installs (nothing inside an untrusted folder is run)`;
    return { cause: `${quote(written)} was not found ${places}` };
  }

  private *candidates(command: string): Generator<string> {
    const { folder, environment, trusted } = this.request;
    function* among(folders: string[]): Generator<string> {
      for (const programs of folders) {
        const executable = programAt(programs + path.sep + command, environment);
        if (executable) yield path.normalize(executable);
      }
    }
    for (const executable of among(this.searchFolders)) if (trusted || this.outside(executable)) yield executable;
    const installed = installedProgram(this.home, serverWithCommand(command), environment);
    if (installed) yield installed;
    if (trusted) yield* among(PROJECT_PROGRAMS.map((programs) => path.join(folder, programs)));
  }

  private outside(file: string): boolean {
    return !isInside(this.request.folder, path.normalize(file)) && !isInside(this.request.folder, canonical(file));
  }
}
