// Even without --query-driver, compile flags can make clangd run a program (`--offload-arch=native` with
// `--amdgpu-arch-tool=`), and they can hide in response files and in .clangd. So in an untrusted folder clangd reads no
// flags itself: we hand it those that are known to be harmless.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { split } from 'shlex';
import { someOf } from '../../platform/report';
import type { Launch, LaunchContext } from '../dialect';

export interface CompileCommand {
  directory: string;
  /** Canonical. */
  file: string;
  arguments?: string[] | undefined;
  command?: string | undefined;
}

const WITH_VALUE = /^(-[IDUxo]|-isystem|-iquote|-idirafter|-include|-isysroot|-M[FTQ])(.*)$/s;
const PATH_FLAG = /^-[Ii]/;
const HARMLESS =
  /^(-[DU].+|-x(objective-)?c(\+\+)?(-header)?|-std(lib)?=[\w+]+|-W[\w=+-]*|-w|-O\w?|-m(32|64)|-ansi|-pedantic(-errors)?|-pthread|-nostdinc(\+\+)?|-fno-[\w-]+|-f(exceptions|rtti|freestanding|blocks|objc-arc|ms-extensions|(un)?signed-char|PI[CE]|pi[ce]))$/s;
/** They change what a compiler writes, and not what the code means. */
const IRRELEVANT =
  /^(-[oM].*|-c|--|-g[\w-]*|-pipe|-f(visibility|diagnostics|color|stack|function|data|omit|lto).*|[^-@].*)$/s;

/** Each flag with its value joined to it, so that no value can be taken for a flag or a response file. */
function joined(words: string[], directory: string): string[] {
  const flags: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const [word = '', flag, attached] = WITH_VALUE.exec(words[index] ?? '') ?? [words[index]];
    const value = flag && (attached || (words[++index] ?? ''));
    flags.push(flag ? flag + (PATH_FLAG.test(flag) ? path.resolve(directory, value ?? '') : value) : word);
  }
  return flags;
}

function wordsOf({ arguments: words, command = '' }: CompileCommand): string[] {
  try {
    return words ?? split(process.platform === 'win32' ? command.replace(/\\(?!")/g, '/') : command);
  } catch {
    return ['cc', '-(a command with an open quote)'];
  }
}

export function untrustedClangd({ root, workspace }: LaunchContext, commands: CompileCommand[]): Launch {
  const dropped = new Set(existsSync(path.join(root, '.clangd')) ? ['.clangd'] : []);
  const harmless = (words: string[], directory: string): string[] =>
    joined(words, directory).filter((flag) => {
      const isKept = HARMLESS.test(flag) || (PATH_FLAG.test(flag) && WITH_VALUE.test(flag));
      if (!isKept && !IRRELEVANT.test(flag)) dropped.add(flag.split('=')[0]?.slice(0, 40) ?? '');
      return isKept;
    });
  const given = commands.map((command) => {
    const [compiler = '', ...words] = wordsOf(command);
    const driver = path.basename(compiler).includes('++') ? 'clang++' : 'clang';
    if (/\bcl(\.exe)?$/i.test(compiler)) dropped.add("MSVC's flags");
    return { ...command, driver, flags: harmless(words, command.directory) };
  });
  const listed = workspace.texts
    .diskText(path.join(root, 'compile_flags.txt'))
    ?.trim()
    .split(/\s*\n\s*/);
  const includes = given.flatMap(({ flags }) => flags.filter((flag) => /^-(I|isystem|iquote)/.test(flag)));
  const defines = given[0]?.flags.filter((flag) => flag.startsWith('-D')) ?? [];
  const fallbackFlags = listed ? harmless(listed.filter(Boolean), root) : [...new Set(includes), ...defines];
  const changes = given.map(({ file, directory, driver, flags }) => [
    file,
    { workingDirectory: path.resolve(root, directory), compilationCommand: [driver, ...flags, file] },
  ]);
  return {
    args: ['--compile_args_from=lsp', '--enable-config=false'],
    // It would add to the arguments, and may hold --query-driver.
    env: { CLANGD_FLAGS: '' },
    initializationOptions: { fallbackFlags, compilationDatabaseChanges: Object.fromEntries(changes) },
    ...(dropped.size > 0 && {
      caveat: `clangd runs without ${someOf([...dropped], 4)}, because this folder is not trusted.`,
    }),
  };
}
