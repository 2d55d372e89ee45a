import { isInside } from '../platform/paths';
import { isExpected, plural, Unavailable, type Report, type Row } from '../platform/report';
import { readNamed, resolvePath } from '../servers/access';
import type { Scope } from '../servers/scope';

/** The errors and warnings in a file, a folder or the whole workspace. */
export async function diagnostics(scope: Scope, filePath: string | undefined): Promise<Report> {
  const target = filePath ? resolvePath(scope, filePath) : scope.folder;
  const isFolder = scope.workspace.lists(target);
  if (!isFolder) readNamed(scope, target);
  const files = isFolder
    ? scope.workspace.filesWhere((file) => scope.isSource(file)).filter((file) => isInside(target, file))
    : [target];
  const { groups, unserved } = scope.group(files);
  if (groups.length === 0) throw new Unavailable([...unserved.keys()].join(' ') || 'No server claims a file there.');
  for (const [reason, some] of unserved) scope.gaps.add(`Not checked (${scope.list(some)}): ${reason}`);
  const rows: Row[] = [];
  const checks = groups.map(async (group) => {
    try {
      if (!group.entry.diagnostics) throw new Unavailable(`"diagnostics" is off for ${group.entry.name}.`);
      const session = await scope.sessionOf(group, group.files[0]);
      const { found, caveat } = await session.diagnostics(
        group.files,
        Math.min(scope.remaining, group.entry.requestTimeout),
      );
      const missed = group.files.filter((file) => !found.has(file));
      if (caveat ?? missed.length > 0)
        scope.gaps.add(`${missed.length > 0 ? `Not checked (${scope.list(missed)}): ` : ''}${caveat ?? ''}`);
      for (const [file, findings] of found) {
        for (const { range, severity = 1, message } of findings) {
          if (severity > 2) continue;
          const text = `${severity === 2 ? 'warning' : 'error'} ${typeof message === 'string' ? message : message.value}`;
          rows.push({ file, line: range.start.line + 1, character: range.start.character + 1, text });
        }
      }
    } catch (error) {
      if (!isExpected(error) || !isFolder) throw error;
      scope.gaps.add(`Not checked (${scope.list(group.files)}): ${error.message}`);
    }
  });
  await Promise.all(checks);
  return { kind: 'found', headline: `${plural(rows.length, 'finding')} in ${scope.display(target)}`, rows };
}
