import path from 'node:path';
import { uniqueBy } from '../platform/collections';
import { plural, type Report } from '../platform/report';
import type { Scope } from '../servers/scope';
import { type Located, rowsOf, tally } from './finding';
import { isOtherCode, projectFileOf, standsAlone } from './impact/languages';
import type { Lane } from './lane';
import type { Tracker } from './tracker';
import type { Introduced, Verdict } from './verdict';

/** The verdicts that hold for the text as the tracker last saw it. */
function currentVerdicts(lane: Lane): [string, Verdict][] {
  return [...[...lane.verdicts].filter(([file]) => !lane.stale.has(file)), ...lane.provisional];
}

/** The new findings that are known to be open. */
export function openFindings(tracker: Tracker, severity: 'error' | 'warning'): Located<Introduced>[] {
  return tracker.lanes
    .flatMap(currentVerdicts)
    .flatMap(([file, { findings }]) => findings.map((finding) => ({ file, finding })))
    .filter(({ finding }) => severity === 'warning' || finding.severity === 'error');
}

/** Why the open findings may not be all. */
export function gapsOf(scope: Scope, { lanes, edits }: Tracker): string[] {
  const gaps = lanes.flatMap((lane) => {
    const name = typeof lane.source === 'string' ? 'Sextant' : lane.source.name;
    const waiting = `${name} ${lane.isCold ? 'is still starting' : 'has not answered yet'}.`;
    const items = [
      ...currentVerdicts(lane).map(([file, { gaps, depth }]) => ({ file, depth, gaps })),
      ...[...lane.stale.keys()]
        .filter((file) => !lane.provisional.has(file))
        .map((file) => ({ file, depth: 'none' as const, gaps: [] })),
    ].map((item) => ({ ...item, why: lane.stale.has(item.file) ? waiting : item.gaps.join(' ') }));
    return [...Map.groupBy(items, ({ depth, why }) => `${depth} ${why}`).values()].flatMap((group) => {
      const files = scope.list(group.map(({ file }) => file));
      const { file = '', depth, why } = group[0] ?? {};
      if (!why) return [];
      return depth === 'server'
        ? why
        : depth === 'syntax'
          ? `syntax only for ${files}: ${why}`
          : `${files} ${lane.stale.has(file) ? 'not checked yet' : 'went unchecked'}: ${why}`;
    });
  });
  for (const { file, after } of edits.changes.values()) {
    const route = after === undefined && !standsAlone(file) ? scope.route(file) : undefined;
    if (route?.kind !== 'unusable' || route.cause === 'disabled') continue;
    gaps.push(`The users of deleted files went unchecked: ${route.reason}`);
  }
  const unclaimed = edits.changedFiles().filter((file) => isOtherCode(file) && scope.route(file).kind === 'unclaimed');
  if (unclaimed.length > 0)
    gaps.push(`${scope.list(unclaimed)} went unchecked: no server claims such files. Add one to lsp.json.`);
  if (edits.unknown.size > 0) {
    gaps.push(`${scope.list([...edits.unknown])} changed, but the old or the new text is too large or unreadable.`);
  }
  return [...gaps, ...blindSpots(scope, lanes, edits.changedFiles())];
}

function blindSpots(scope: Scope, lanes: Lane[], changed: string[]): string[] {
  return lanes.flatMap(({ source, isBlindToDependents, verdicts }) => {
    if (typeof source === 'string' || !isBlindToDependents) return [];
    const names = changed.filter((file) => source.languageOf(file) !== undefined).map((file) => path.basename(file));
    const users = [...verdicts].filter(([file, { text }]) =>
      names.some((name) => name !== path.basename(file) && text.includes(name)),
    );
    if (users.length === 0) return [];
    const files = scope.list(users.map(([file]) => file));
    return `${source.name} cannot see what a change breaks in the files that depend on it: ${files}.`;
  });
}

/** All that is open against the baseline. Its gaps are added to the scope's. */
export function reportOf(scope: Scope, trackers: Tracker[]): Report & { newErrors: number } {
  for (const gap of trackers.flatMap((tracker) => gapsOf(scope, tracker))) scope.gaps.add(gap);
  const open = trackers.flatMap((tracker) => openFindings(tracker, scope.config.options.severity));
  const lanes = trackers.flatMap((tracker) => tracker.lanes);
  const verdicts = lanes.flatMap(currentVerdicts);
  const checked = uniqueBy(
    verdicts.filter(([, { depth }]) => depth !== 'none'),
    ([file]) => file,
  ).map(([file]) => file);
  const changes = new Map(trackers.flatMap(({ edits }) => [...edits.changes]));
  // A deleted file or a project file is checked through the files that depend on it.
  const isChecked = new Set(checked);
  const changed = trackers
    .flatMap(({ edits }) => edits.changedFiles())
    .filter(
      (file) =>
        isChecked.has(file) || changes.get(file)?.after === undefined || projectFileOf(file, changes.get(file)?.after),
    );
  const dependents = checked.filter((file) => !changes.has(file)).length;

  const isCounted =
    verdicts.every(([, { fixed }]) => fixed !== undefined) && lanes.every(({ stale }) => stale.size === 0);
  const fixed = verdicts.reduce((sum, [, verdict]) => sum + (verdict.fixed ?? 0), 0);
  const others =
    changed.length === 0
      ? ` and ${dependents} with errors from earlier turns`
      : ` and ${dependents} that ${dependents === 1 ? 'depends' : 'depend'} on ${changed.length === 1 ? 'it' : 'them'}`;
  const extent = `checked ${plural(changed.length, 'changed file')}${dependents > 0 ? others : ''}`;
  return {
    kind: 'found',
    headline: `${tally(open, 'new ')}${fixed > 0 ? `, ${isCounted ? '' : 'at least '}${fixed} fixed` : ''} (${extent}; baseline: ${trackers[0]?.baseline.label})`,
    rows: rowsOf(open),
    newErrors: open.filter(({ finding }) => finding.severity === 'error').length,
  };
}
