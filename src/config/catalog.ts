// The built-in servers, in the order in which they claim files. Users' files refer to them by name: never rename one.
import type { FullEntry, WrittenEntry } from './schema';

export type Install =
  | { kind: 'shipped' }
  /** Exact versions that are known to work together. The server's own package is first. */
  | { kind: 'npm'; packages: Readonly<Record<string, string>>; overrides?: Readonly<Record<string, string>> }
  | { kind: 'go'; module: string; version: string }
  /** What the user does, as the end of the sentence "To install it, …". */
  | { kind: 'manual'; how: string };

export interface CatalogServer {
  name: string;
  homepage: string;
  entry: WrittenEntry & Pick<FullEntry, 'command' | 'extensionToLanguage' | 'description'>;
  install: Install;
  /** Its dialect can keep it from running a project's code, so it starts in untrusted folders too. */
  hardened?: true;
  /** Arguments with which the real program exits 0, where a stub that only fails may stand in its place. */
  probe?: string[];
}

const files = (language: string, ...keys: string[]): Record<string, string> =>
  Object.fromEntries(keys.map((key) => [key, language]));
const npm = (packages: Record<string, string>): Install => ({ kind: 'npm', packages });
const manual = (how: string): Install => ({ kind: 'manual', how });
const run = (command: string): Install => manual(`run \`${command}\``);

function server(
  name: string,
  description: string,
  commandLine: string | string[],
  extensionToLanguage: Record<string, string>,
  { homepage, install, hardened, probe, ...keys }: Omit<CatalogServer, 'name' | 'entry'> & WrittenEntry,
): CatalogServer {
  const [command = name, ...args] = typeof commandLine === 'string' ? commandLine.split(' ') : commandLine;
  return {
    name,
    homepage,
    install,
    hardened,
    probe,
    entry: { command, args, extensionToLanguage, ...keys, description },
  };
}

const TYPESCRIPT = { typescript: '6.0.3' };
const VSCODE_SERVERS = {
  homepage: 'https://github.com/hrsh7th/vscode-langservers-extracted',
  install: npm({ 'vscode-langservers-extracted': '4.10.0' }),
};

// prettier-ignore
export const CATALOG: readonly CatalogServer[] = [
  server('rust-analyzer', 'Rust', 'rust-analyzer', files('rust', '.rs'), {
    homepage: 'https://rust-analyzer.github.io',
    rootMarkers: ['Cargo.toml'],
    install: run('rustup component add rust-analyzer rust-src'),
    probe: ['--version'],
  }),
  server('typescript-language-server', 'TypeScript and JavaScript', 'typescript-language-server --stdio', {
    ...files('typescript', '.ts', '.mts', '.cts'), '.tsx': 'typescriptreact',
    ...files('javascript', '.js', '.mjs', '.cjs'), '.jsx': 'javascriptreact',
  }, {
    homepage: 'https://github.com/typescript-language-server/typescript-language-server',
    rootMarkers: ['package.json', 'tsconfig.json', 'jsconfig.json'],
    install: { kind: 'shipped' },
    hardened: true,
  }),
  server('pyright', 'Python', 'pyright-langserver --stdio', files('python', '.py', '.pyi'), {
    homepage: 'https://github.com/microsoft/pyright',
    rootMarkers: ['pyproject.toml', 'pyrightconfig.json', 'setup.py'],
    install: npm({ pyright: '1.1.414' }),
    hardened: true,
  }),
  server('gopls', 'Go', 'gopls', files('go', '.go'), {
    homepage: 'https://go.dev/gopls',
    rootMarkers: ['go.work', 'go.mod'],
    install: { kind: 'go', module: 'golang.org/x/tools/gopls', version: 'v0.20.0' },
  }),
  server('clangd', 'C and C++', 'clangd', {
    ...files('c', '.c', '.h'), ...files('cpp', '.cpp', '.cc', '.cxx', '.hpp', '.hxx', '.hh'),
  }, {
    homepage: 'https://clangd.llvm.org',
    rootMarkers: ['compile_commands.json', 'compile_flags.txt'],
    install: manual('run `apt install clangd`, `brew install llvm` or `winget install LLVM.clangd`'),
    hardened: true,
  }),
  server('lua-language-server', 'Lua', 'lua-language-server', files('lua', '.lua'), {
    homepage: 'https://luals.github.io',
    rootMarkers: ['.luarc.json', '.luarc.jsonc'],
    install: manual('run `brew install lua-language-server` or `scoop install lua-language-server`'),
  }),
  server('bash-language-server', 'Bash', 'bash-language-server start', files('shellscript', '.sh', '.bash'), {
    homepage: 'https://github.com/bash-lsp/bash-language-server',
    install: npm({ 'bash-language-server': '5.8.1' }),
    hardened: true,
  }),
  server('vue-language-server', 'Vue', 'vue-language-server --stdio', files('vue', '.vue'), {
    homepage: 'https://github.com/vuejs/language-tools',
    rootMarkers: ['package.json'],
    install: {
      kind: 'npm',
      packages: { '@vue/language-server': '2.2.12', ...TYPESCRIPT },
      // It would otherwise come from a branch on GitHub, past the user's registry.
      overrides: { '@emmetio/css-parser': '0.4.1' },
    },
  }),
  server('svelte-language-server', 'Svelte', 'svelteserver --stdio', files('svelte', '.svelte'), {
    homepage: 'https://github.com/sveltejs/language-tools',
    rootMarkers: ['package.json'],
    install: npm({ 'svelte-language-server': '0.18.8', ...TYPESCRIPT }),
    hardened: true,
  }),
  server('astro-language-server', 'Astro', 'astro-ls --stdio', files('astro', '.astro'), {
    homepage: 'https://docs.astro.build/en/editor-setup/',
    rootMarkers: ['package.json'],
    install: npm({ '@astrojs/language-server': '2.17.5', ...TYPESCRIPT }),
  }),
  server('yaml-language-server', 'YAML', 'yaml-language-server --stdio', files('yaml', '.yaml', '.yml'), {
    homepage: 'https://github.com/redhat-developer/yaml-language-server',
    install: npm({ 'yaml-language-server': '2.0.0' }),
    hardened: true,
  }),
  server('json', 'JSON', 'vscode-json-language-server --stdio', { '.json': 'json', '.jsonc': 'jsonc' }, VSCODE_SERVERS),
  server('css', 'CSS, SCSS and Less', 'vscode-css-language-server --stdio', {
    '.css': 'css', '.scss': 'scss', '.less': 'less',
  }, VSCODE_SERVERS),
  server('html', 'HTML', 'vscode-html-language-server --stdio', files('html', '.html'), VSCODE_SERVERS),
  server('dockerfile-ls', 'Dockerfile', 'docker-langserver --stdio', files('dockerfile', 'Dockerfile'), {
    homepage: 'https://github.com/rcjsuen/dockerfile-language-server',
    install: npm({ 'dockerfile-language-server-nodejs': '0.15.0' }),
    hardened: true,
  }),
  server('laravel-lsp', 'Laravel Blade', 'laravel-lsp', files('blade', '.blade.php'), {
    homepage: 'https://github.com/laravel/lsp',
    rootMarkers: ['artisan'],
    // It would write a helper file into the project.
    initializationOptions: { pestGenerateDocBlocks: false },
    install: run('composer global require laravel/lsp'),
  }),
  server('intelephense', 'PHP', 'intelephense --stdio', files('php', '.php'), {
    homepage: 'https://intelephense.com',
    rootMarkers: ['composer.json'],
    install: npm({ intelephense: '1.18.5' }),
    hardened: true,
  }),
  server('jdtls', 'Java', 'jdtls', files('java', '.java'), {
    homepage: 'https://github.com/eclipse-jdtls/eclipse.jdt.ls',
    rootMarkers: ['pom.xml', 'settings.gradle', 'settings.gradle.kts', 'build.gradle', 'build.gradle.kts'],
    startupTimeout: 120_000,
    install: manual('run `brew install jdtls` or `conda install -c conda-forge jdtls`'),
  }),
  server('kotlin-language-server', 'Kotlin', 'kotlin-language-server', files('kotlin', '.kt', '.kts'), {
    homepage: 'https://github.com/fwcd/kotlin-language-server',
    rootMarkers: ['settings.gradle', 'settings.gradle.kts', 'pom.xml'],
    install: run('brew install kotlin-language-server'),
  }),
  server('csharp-ls', 'C#', 'csharp-ls', files('csharp', '.cs'), {
    homepage: 'https://github.com/razzmatazz/csharp-language-server',
    rootMarkers: ['*.sln', '*.slnx', '*.csproj'],
    install: run('dotnet tool install --global csharp-ls'),
  }),
  server('ruby-lsp', 'Ruby', 'ruby-lsp', files('ruby', '.rb'), {
    homepage: 'https://shopify.github.io/ruby-lsp/',
    rootMarkers: ['Gemfile'],
    install: run('gem install ruby-lsp'),
  }),
  server('sourcekit-lsp', 'Swift', 'sourcekit-lsp', files('swift', '.swift'), {
    homepage: 'https://github.com/swiftlang/sourcekit-lsp',
    rootMarkers: ['Package.swift'],
    install: manual('install Xcode or a Swift toolchain, which includes it'),
  }),
  server('zls', 'Zig', 'zls', files('zig', '.zig', '.zon'), {
    homepage: 'https://zigtools.org/zls/install/',
    rootMarkers: ['build.zig'],
    install: manual('run `brew install zls`, or download the release that matches your Zig'),
  }),
  server('dart', 'Dart', 'dart language-server', files('dart', '.dart'), {
    homepage: 'https://dart.dev/get-dart',
    rootMarkers: ['pubspec.yaml'],
    install: manual('install the Dart or Flutter SDK, which includes it'),
  }),
  server('elixir-ls', 'Elixir', 'elixir-ls', files('elixir', '.ex', '.exs'), {
    homepage: 'https://github.com/elixir-lsp/elixir-ls',
    rootMarkers: ['mix.exs'],
    install: manual("run `brew install elixir-ls`, or link a release's language_server.sh as elixir-ls"),
  }),
  server('haskell-language-server', 'Haskell', 'haskell-language-server-wrapper --lsp', {
    '.hs': 'haskell', '.lhs': 'lhaskell',
  }, {
    homepage: 'https://haskell-language-server.readthedocs.io',
    rootMarkers: ['stack.yaml', 'cabal.project', 'hie.yaml', '*.cabal'],
    install: run('ghcup install hls'),
  }),
  server('ocaml-lsp', 'OCaml', 'ocamllsp', { '.ml': 'ocaml', '.mli': 'ocaml.interface' }, {
    homepage: 'https://github.com/ocaml/ocaml-lsp',
    rootMarkers: ['dune-project'],
    install: run('opam install ocaml-lsp-server'),
  }),
  server('clojure-lsp', 'Clojure', 'clojure-lsp', files('clojure', '.clj', '.cljs', '.cljc', '.edn'), {
    homepage: 'https://clojure-lsp.io',
    rootMarkers: ['deps.edn', 'project.clj'],
    install: run('brew install clojure-lsp/brew/clojure-lsp-native'),
  }),
  server('terraform-ls', 'Terraform', 'terraform-ls serve', { '.tf': 'terraform', '.tfvars': 'terraform-vars' }, {
    homepage: 'https://github.com/hashicorp/terraform-ls',
    rootMarkers: ['.terraform.lock.hcl'],
    install: run('brew install hashicorp/tap/terraform-ls'),
  }),
  server('prisma', 'Prisma', 'prisma-language-server --stdio', files('prisma', '.prisma'), {
    homepage: 'https://github.com/prisma/language-tools',
    rootMarkers: ['package.json'],
    install: npm({ '@prisma/language-server': '31.13.0' }),
  }),
  server('nixd', 'Nix', 'nixd', files('nix', '.nix'), {
    homepage: 'https://github.com/nix-community/nixd',
    rootMarkers: ['flake.nix'],
    install: run('nix profile install nixpkgs#nixd'),
  }),
  server('gleam', 'Gleam', 'gleam lsp', files('gleam', '.gleam'), {
    homepage: 'https://gleam.run/language-server/',
    rootMarkers: ['gleam.toml'],
    install: manual('install Gleam, which includes it (`brew install gleam`)'),
  }),
  server('julia', 'Julia', [
    'julia', '--startup-file=no', '--history-file=no', '-e', 'using LanguageServer; runserver()',
  ], files('julia', '.jl'), {
    homepage: 'https://github.com/julia-vscode/LanguageServer.jl',
    rootMarkers: ['Project.toml'],
    install: run(`julia -e 'using Pkg; Pkg.add("LanguageServer")'`),
  }),
  server('powershell', 'PowerShell', [
    'pwsh', '-NoLogo', '-NoProfile', '-NonInteractive',
    '-File', '${PSES_BUNDLE_PATH}/PowerShellEditorServices/Start-EditorServices.ps1', '-Stdio',
  ], files('powershell', '.ps1', '.psm1', '.psd1'), {
    homepage: 'https://github.com/PowerShell/PowerShellEditorServices',
    install: manual('unpack a release of PowerShell Editor Services, and set PSES_BUNDLE_PATH to its folder'),
  }),
];

/** The built-in that starts this program. */
export function serverWithCommand(command: string): CatalogServer | undefined {
  return CATALOG.find(({ entry }) => entry.command === command);
}

/** The built-in of this name or command, else those for this language id, language name or extension. */
export function serversFor(word: string): CatalogServer[] {
  const wanted = word.trim().toLowerCase();
  const named = CATALOG.filter(({ name, entry }) => name === wanted || entry.command === wanted);
  if (named.length > 0) return named;
  return CATALOG.filter(({ entry: { description = '', extensionToLanguage } }) =>
    [...description.split(/, | and /), ...Object.entries(extensionToLanguage).flat()].some((alias) =>
      [wanted, `.${wanted}`].includes(alias.toLowerCase()),
    ),
  );
}
