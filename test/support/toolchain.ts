// The real servers and programs that the tests run, pinned, and fetched into the cache on first use.
import { existsSync } from 'node:fs';
import { symlink } from 'node:fs/promises';
import path from 'node:path';
import { cached, compileCache, condaPackages, npmPackages } from './cache';
import { rustAnalyzerFolder } from './rust-analyzer';

interface Tool {
  /** Folders for PATH. */
  bin: string[];
  env?: Record<string, string>;
}

const fromNpm = async (name: string, ...specs: string[]) => path.join(await npmPackages(name, specs), '.bin');
const fromConda = async (name: string, ...specs: string[]) => path.join(await condaPackages(name, specs), 'bin');

export const goPrefix = () => condaPackages('go', ['gopls=0.20.0', 'go-nocgo=1.26.3']);
const rustPrefix = () => condaPackages('rust', ['rust=1.96.0', 'rust-src=1.96.0']);
export const pythonPrefix = () => condaPackages('python', ['python=3.12', 'pip=26.2.1']);

/** A folder with links to just these programs: a conda prefix's `bin` holds many more, which would hide the system's. */
function only(prefix: string, programs: Record<string, string>) {
  return cached(`${path.basename(prefix)}-bin`, async (folder) => {
    for (const [name, program] of Object.entries(programs)) {
      const target = path.join(prefix, 'bin', program);
      if (!existsSync(target)) throw new Error(`${prefix} has no ${program}`);
      await symlink(target, path.join(folder, name));
    }
  });
}

const tools = {
  /** Only for the copy on PATH: Sextant ships its own, and TypeScript needs nothing from here. */
  'typescript-language-server': async () => ({
    bin: [await fromNpm('typescript-language-server', 'typescript-language-server@6.1.0')],
  }),
  pyright: async () => ({ bin: [await fromNpm('pyright', 'pyright@1.1.414')] }),
  python: async () => ({ bin: [await only(await pythonPrefix(), { python: 'python', python3: 'python3' })] }),
  gopls: async () => ({
    bin: [path.join(await goPrefix(), 'bin')],
    env: { GOTOOLCHAIN: 'local', GOPROXY: 'off', CGO_ENABLED: '0' },
  }),
  'rust-analyzer': async () => ({
    bin: [await rustAnalyzerFolder(), path.join(await rustPrefix(), 'bin')],
    env: { CARGO_NET_OFFLINE: 'true' },
  }),
  clangd: async () => ({
    bin: [
      await only(await condaPackages('clangd', ['clang-tools=22.1.0', 'clang=22.1.0']), {
        clangd: 'clangd',
        clang: 'clang',
      }),
    ],
  }),
  'lua-language-server': async () => ({ bin: [await fromConda('lua', 'lua-language-server=3.17.1')] }),
  'bash-language-server': async () => ({ bin: [await fromNpm('bash-language-server', 'bash-language-server@5.8.1')] }),
  shellcheck: async () => ({ bin: [await fromConda('shellcheck', 'shellcheck=0.11.0')] }),
  copilot: async () => ({
    bin: [await fromNpm('copilot', '@github/copilot@1.0.102')],
    env: { COPILOT_OFFLINE: 'true', COPILOT_AUTO_UPDATE: 'false' },
  }),
} satisfies Record<string, () => Promise<Tool>>;

export type ToolName = keyof typeof tools;

/** The system's own programs, such as sh and git. */
const systemPath = ['/usr/bin', '/bin'];

/** A folder that holds `node` alone: its real one may also hold servers that the user installed globally. */
function nodeFolder() {
  return cached(`node-${process.version}-${process.execPath.replaceAll(/\W+/g, '-')}`, (folder) =>
    symlink(process.execPath, path.join(folder, path.basename(process.execPath))),
  );
}

/**
 * A minimal environment in which these tools, `node` and the system's programs are found; add a throwaway HOME.
 * `bash-language-server` finds errors only beside `shellcheck`, and `python` makes virtual environments.
 */
export async function toolEnvironment(...names: ToolName[]): Promise<Record<string, string>> {
  const found: Tool[] = await Promise.all(names.map((name) => tools[name]()));
  const folders = [...found.flatMap((tool) => tool.bin), await nodeFolder(), ...systemPath];
  const shared = { LANG: 'C.UTF-8', NODE_COMPILE_CACHE: compileCache };
  return Object.assign({ PATH: folders.join(path.delimiter), ...shared }, ...found.map((tool) => tool.env));
}

const TYPESCRIPT = { 5: '5.9.3', 7: '7.1.2' };

/** A `typescript` package for a fixture to link as its `node_modules/typescript`. */
export async function typescriptPackage(major: keyof typeof TYPESCRIPT): Promise<string> {
  return path.join(await npmPackages(`typescript${major}`, [`typescript@${TYPESCRIPT[major]}`]), 'typescript');
}
