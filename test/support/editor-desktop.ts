// Desktop VS Code, chosen by SEXTANT_TEST_EDITOR=desktop. Written to the docs of @vscode/test-electron, and not yet run.
import path from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron } from 'playwright-core';
import { cacheFolder, run } from './cache';
import type { EditorVersion } from './editor-code-server';
import { type EditorWindow, type Profile, profileArguments, windowArguments } from './editor-profile';

const VERSIONS = { current: 'stable', oldest: '1.114.0' };

export async function openInDesktop(
  version: EditorVersion,
  profile: Profile,
  packages: string[],
  target: string,
): Promise<EditorWindow> {
  const executablePath = await downloadAndUnzipVSCode({
    version: VERSIONS[version],
    cachePath: path.join(cacheFolder, 'vscode'),
  });
  const { DISPLAY, XAUTHORITY } = process.env;
  const env = { DISPLAY, XAUTHORITY, ...profile.environment, VSCODE_CLI: '1' };
  const installs = packages.map((file) => `--install-extension=${file}`);
  await run(resolveCliPathFromVSCodeExecutablePath(executablePath), [...profileArguments(profile), ...installs], {
    env,
  });
  const options = ['--no-sandbox', '--disable-gpu-sandbox', '--disable-updates', '--skip-release-notes'];
  const application = await _electron.launch({
    executablePath,
    args: [...windowArguments(profile), ...options, target],
    env,
  });
  return { page: await application.firstWindow(), close: () => application.close() };
}
