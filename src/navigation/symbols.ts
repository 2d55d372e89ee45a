import { plural, Unavailable, type Report } from '../platform/report';
import { followUri, readIfAllowed, readNamed, resolvePath } from '../servers/access';
import { nameParts, namePosition, outlineOf } from '../servers/outline';
import type { Scope } from '../servers/scope';
import { searchSymbols } from './candidates';
import { eachGroup } from './coverage';
import { noteUnsearched } from './mentions';
import { isData, isIncidental } from './languages';
import { inOrder, isDeleted, requireSupport, type Place } from './places';
import { excerpt, kindName, rowOf, rowsOf, sourceText, totals, type Page } from './rows';

const ORIGIN = { line: 0, character: 0 };

export async function documentSymbol(scope: Scope, filePath: string | undefined): Promise<Report> {
  if (!filePath) throw new Unavailable('documentSymbol needs filePath. To search by name, use workspaceSymbol.');
  const file = resolvePath(scope, filePath);
  const source = readNamed(scope, file);
  const session = await scope.session(file);
  requireSupport(session, 'textDocument/documentSymbol', 'documentSymbol');
  const outline = (await outlineOf(session, file)).filter(({ isLocal }) => !isLocal);
  const rows = outline.map(({ position, kind, range, depth }) => {
    const extent = range.end.line > position.line ? `, to line ${range.end.line + 1}` : '';
    return { ...rowOf({ file, position }, `${excerpt(source, position)}  (${kindName(kind)}${extent})`), depth };
  });
  return { kind: 'found', headline: `${plural(rows.length, 'symbol')} in ${scope.display(file)}`, rows };
}

interface Hit extends Place {
  name: string;
  note: string;
}

export async function workspaceSymbol(scope: Scope, query: string | undefined, page: Page): Promise<Report> {
  const name = nameParts(query ?? '').at(-1);
  if (name === undefined) throw new Unavailable('workspaceSymbol needs query: a name, or part of one.');
  const { groups, unserved } = await scope.groupEverywhere((each) =>
    each.workspace.filesWhere((file) => each.isSource(file) && !isData(file)),
  );
  if (groups.length === 0) {
    throw new Unavailable(
      [...unserved.keys()].join(' ') || 'No language server claims a file of this workspace. Run status.',
    );
  }
  for (const [reason, files] of unserved)
    noteUnsearched(
      scope,
      files.filter((file) => !isIncidental(file)),
      reason,
    );
  const hits = await eachGroup(scope, groups, async (session) => {
    requireSupport(session, 'workspace/symbol', 'workspaceSymbol', 'Try documentSymbol.');
    const found = await searchSymbols(session, name, false);
    const limit = session.server.dialect.symbolLimit ?? Infinity;
    if (found.length >= limit)
      scope.gaps.add(`${session.name} gives only its best ${limit} matches. Give a longer query.`);
    return found.flatMap(({ name: label, kind, containerName, location }): Hit[] => {
      if (!location) return [];
      const file = followUri(scope, session.server, location.uri);
      if (isDeleted(scope, file)) return [];
      const own = nameParts(label).at(-1) ?? label;
      const source = location.range && readIfAllowed(scope, file);
      const position =
        (source && location.range && namePosition(source, location.range, own)) ?? location.range?.start ?? ORIGIN;
      return [
        { session, file, position, name: own, note: `${kindName(kind)}${containerName ? ` in ${containerName}` : ''}` },
      ];
    });
  });
  const ranked = inOrder(hits).sort((a, b) => closeness(a.name, name) - closeness(b.name, name));
  const rows = await rowsOf(ranked, page, (hit) => `${sourceText(scope, hit)}  (${hit.note})`);
  return { kind: 'found', headline: totals(ranked, 'symbol', `matching ${name}`), rows };
}

/** 0 for the very name; more for other letter case, a prefix, a part, and a fuzzy match. */
function closeness(name: string, query: string): number {
  const [lowerName, lowerQuery] = [name.toLowerCase(), query.toLowerCase()];
  const tests = [
    name === query,
    lowerName === lowerQuery,
    lowerName.startsWith(lowerQuery),
    lowerName.includes(lowerQuery),
    true,
  ];
  return tests.indexOf(true);
}
