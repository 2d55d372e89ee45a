// The pointer file tells the launchers in media/plugin where Sextant is now. They are shell scripts, and users keep
// copies of them, so its form is fixed: a runtime, the folder of the bundles and who wrote it, each on a line.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { bundled, stateFolder } from '../platform/locations';
import { replaceFile } from '../platform/replace-file';

/**
 * Points the launchers at this installation. The command line yields to an extension that is still installed,
 * since hooks must reach the engine that knows the windows' unsaved text and trust. Never throws: in a read-only
 * home folder all but the hooks still works.
 */
export function keepPointerCurrent(writer: 'window' | 'cli'): void {
  const file = path.join(stateFolder(), 'pointer');
  const wanted = `${process.execPath}\n${bundled()}\n${writer}\n`;
  try {
    const current = existsSync(file) ? readFileSync(file, 'utf8') : '';
    if (current === wanted || (writer === 'cli' && namesInstalledExtension(current))) return;
    replaceFile(file, wanted, 0o600);
  } catch {
    // Without a pointer, hooks do nothing.
  }
}

function namesInstalledExtension(pointer: string): boolean {
  const [runtime = '', folder = '', writer] = pointer.split('\n');
  return writer === 'window' && existsSync(runtime) && existsSync(path.join(folder, 'hook.js'));
}
