// `options.excludeRoots`.
import path from 'node:path';
import picomatch from 'picomatch';
import { ancestors, canonical, isInside } from '../platform/paths';
import { expandHome, type LspFile, placeOf } from './file';
import { quote } from './syntax';

const slashes = (file: string): string => file.replaceAll(path.sep, '/');

/** Why no server may start at `root`, which is canonical. */
export function exclusionOf(root: string, userFile: LspFile | undefined, home: string): string | undefined {
  if (!userFile) return undefined;
  const fault = userFile.unreadableExclusions;
  if (fault) {
    return `No server starts until excludeRoots can be read. Correct ${placeOf(userFile, fault.span.offset)}: ${fault.cause}.`;
  }
  const pattern = userFile.options.excludeRoots.find((written) => covers(written, root, home));
  return pattern && `No server starts in ${root}: excludeRoots in ${userFile.path} has ${quote(pattern)}.`;
}

/** A pattern is tried as a plain folder too, since a folder's name may hold `[id]`. A relative one matches anywhere. */
function covers(written: string, root: string, home: string): boolean {
  const expanded = expandHome(written, home);
  if (path.isAbsolute(expanded) && isInside(canonical(path.resolve(expanded)), root)) return true;

  const { base, glob } = picomatch.scan(slashes(written).replace(/(.)\/+$/, '$1'));
  const start = expandHome(base, home);
  const anchored = path.isAbsolute(start);
  const from = anchored ? canonical(path.resolve(start)) : path.parse(root).root;
  const below = anchored ? glob : path.posix.join('**', base, glob);
  if (!below || !isInside(from, root)) return false;
  if (below === '**') return true;
  const matches = picomatch(below, { dot: true, nocase: process.platform !== 'linux' });
  return ancestors(root, from).some((folder) => matches(slashes(path.relative(from, folder))));
}
