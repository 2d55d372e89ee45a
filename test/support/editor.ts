// A real VS Code with the packaged extension installed, in a throwaway home.
import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { checkout } from './build';
import { type EditorVersion, openInCodeServer } from './editor-code-server';
import { openInDesktop } from './editor-desktop';
import { driverExtension, listenForDriver } from './editor-driver';
import { endEngine, engineStatus } from './editor-engine';
import { packagedExtension } from './editor-package';
import { addUnpackedExtensions, type EditorWindow, writeFiles } from './editor-profile';
import { toolEnvironment } from './toolchain';

export interface EditorOptions {
  version?: EditorVersion;
  /** The project's files, by relative path. Here and below, a value that is not text is written as JSON. */
  files?: Record<string, unknown>;
  /** An existing project and home, in place of new ones. They are not removed afterwards. */
  folder?: string;
  home?: string;
  /** What the window opens, from the project: a subfolder or a `.code-workspace` file. */
  open?: string;
  /** Such as `.mework/lsp.json`. */
  homeFiles?: Record<string, unknown>;
  /** Beside the user's settings.json, such as `chatLanguageModels.json`. */
  profileFiles?: Record<string, unknown>;
  settings?: Record<string, unknown>;
  /** Further extensions: folders, or VSIX files. */
  extensions?: string[];
  /** Added to a minimal environment, whose PATH holds only Node and the system's programs. */
  environment?: NodeJS.ProcessEnv;
  /** Turns Workspace Trust on, so that the window opens in Restricted Mode. Off, every folder is trusted. */
  workspaceTrust?: boolean;
}

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'security.workspace.trust.startupPrompt': 'never',
  'extensions.ignoreRecommendations': true,
  'extensions.autoCheckUpdates': false,
  'telemetry.telemetryLevel': 'off',
  'json.schemaDownload.enable': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  // What only takes the two cores from the test.
  'typescript.tsserver.useSyntaxServer': 'never',
  'typescript.validate.enable': false,
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'remote.autoForwardPorts': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
};

export type Editor = Awaited<ReturnType<typeof startEditor>>;

export async function startEditor(options: EditorOptions = {}) {
  const root = await realpath(await mkdtemp(path.join(tmpdir(), 'sextant-editor-')));
  const { home = path.join(root, 'home'), folder = path.join(root, 'project'), extensions = [] } = options;
  const driver = await listenForDriver(root);
  const profile = {
    userData: path.join(root, 'data'),
    extensions: path.join(root, 'extensions'),
    workspaceTrust: options.workspaceTrust ?? false,
    environment: {
      HOME: home,
      USERPROFILE: home,
      SystemRoot: process.env.SystemRoot,
      ...(await toolEnvironment()),
      SEXTANT_DRIVER_SOCKET: driver.address,
      ...options.environment,
    },
  };
  let window: EditorWindow | undefined;

  async function close() {
    await window?.close();
    driver.close();
    await endEngine(home, folder);
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    await Promise.all([home, folder].map((each) => mkdir(each, { recursive: true })));
    await writeFiles(folder, options.files ?? {});
    await writeFiles(home, options.homeFiles ?? {});
    const settings = { ...QUIET_SETTINGS, ...options.settings };
    await writeFiles(path.join(profile.userData, 'User'), { 'settings.json': settings, ...options.profileFiles });
    const isPackage = (extension: string) => extension.endsWith('.vsix');
    await addUnpackedExtensions(profile, [driverExtension, ...extensions.filter((each) => !isPackage(each))]);
    const packages = [await packagedExtension(), ...extensions.filter(isPackage)];
    const open = process.env.SEXTANT_TEST_EDITOR === 'desktop' ? openInDesktop : openInCodeServer;
    await driver.connectAfter(async () => {
      window = await open(options.version ?? 'current', profile, packages, path.resolve(folder, options.open ?? '.'));
    });
  } catch (error) {
    await close();
    throw error;
  }

  return {
    folder,
    home,
    userData: profile.userData,
    page: window.page,
    run: driver.run,
    close,
    reload: () => driver.connectAfter(() => window.page.reload()),
    write: (files: Record<string, unknown>) => writeFiles(folder, files),
    /** The engine's own account, asked past the window. */
    status: (inFolder = folder) => engineStatus(home, inFolder, profile.environment),
    /** Runs the hook as an agent's host does, and gives what it printed. */
    hook: (payload: object): string =>
      execFileSync(process.execPath, [path.join(checkout, 'dist', 'hook.js')], {
        input: JSON.stringify(payload),
        cwd: folder,
        env: profile.environment,
        encoding: 'utf8',
      }),
    /** Calls one of the language model tools as an agent does, and gives its text. */
    tool: (name: string, input: object): Promise<string> =>
      driver.run(
        async (vscode, name, input) => {
          const result = await vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined });
          return result.content.map((part) => (part as { value: string }).value).join('');
        },
        name,
        input,
      ),
  };
}
