import { cp, mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Page } from 'playwright-core';

/** A throwaway installation's state: nothing of the user's own VS Code is read or written. */
export interface Profile {
  userData: string;
  extensions: string;
  environment: NodeJS.ProcessEnv;
  workspaceTrust: boolean;
}

/** An open window, from either launcher. */
export interface EditorWindow {
  page: Page;
  close(): Promise<void>;
}

export const profileArguments = (profile: Profile) => [
  `--user-data-dir=${profile.userData}`,
  `--extensions-dir=${profile.extensions}`,
];

export const windowArguments = (profile: Profile) => [
  ...profileArguments(profile),
  '--disable-telemetry',
  ...(profile.workspaceTrust ? [] : ['--disable-workspace-trust']),
];

/** Writes text as it is, and any other value as JSON. */
export async function writeFiles(folder: string, files: Record<string, unknown>) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
}

/** VS Code adopts the folders that it finds here on its first run, so this comes before any VSIX is installed. */
export async function addUnpackedExtensions(profile: Profile, folders: string[]) {
  for (const [index, folder] of folders.entries()) {
    await cp(folder, path.join(profile.extensions, `unpacked-${index}`), { recursive: true });
  }
}
