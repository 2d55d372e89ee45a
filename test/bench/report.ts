// A run's samples as Markdown tables.
import { table } from './markdown';
import { MEASURES, type Results, type Sample } from './samples';
import {
  against,
  figure,
  GROWTH,
  type Lookup,
  median,
  medianTime,
  MEMORY_LIMITS,
  percentile95,
  sum,
  TARGETS,
  timesOf,
  verdictOn,
} from './targets';

const distinct = (samples: Sample[], key: 'project' | 'contender' | 'measure') => [
  ...new Set(samples.map((sample) => sample[key])),
];
const where = (samples: Sample[], wanted: Partial<Sample>) =>
  samples.filter((sample) => Object.entries(wanted).every(([key, value]) => sample[key] === value));
const ratio = (own: Sample[], other: Sample[]) =>
  other.length > 0 ? (medianTime(own) / medianTime(other)).toFixed(2) : '';

function correctness(samples: Sample[]) {
  const [right, flagged, wrong] = (['right', 'flagged', 'wrong'] as const).map(
    (outcome) => where(samples, { outcome }).length,
  );
  if (right + flagged + wrong === 0) return 'not checked';
  return [`${right}/${samples.length}`, flagged && `${flagged} flagged`, wrong && `**${wrong} wrong**`]
    .filter(Boolean)
    .join(', ');
}

function found(samples: Sample[]) {
  const expected = sum(samples.map((sample) => sample.expected));
  return `${expected - sum(samples.map(({ missing }) => missing.length))}/${expected}`;
}

const mean = (key: 'calls' | 'characters') => (samples: Sample[]) =>
  samples[0].contender === 'bare' ? '' : figure(sum(samples.map(({ reply }) => reply[key])) / samples.length);

/** From Sextant's headline. */
function dependentsChecked(samples: Sample[]) {
  if (!samples[0].reply.text.includes('(checked ')) return '';
  return figure(median(samples.map(({ reply }) => Number(/ and (\d+) that depend/.exec(reply.text)?.[1] ?? 0))));
}

const FURTHER_COLUMNS: Record<string, Record<string, (samples: Sample[]) => string>> = {
  cold: { 'References found': found },
  callers: { 'Calls, mean': mean('calls'), 'Characters, mean': mean('characters') },
  clean: { 'Dependents checked': dependentsChecked },
  broken: { 'Errors found': found, 'Dependents checked': dependentsChecked },
};

function measureTable(all: Sample[], measure: string) {
  const further = FURTHER_COLUMNS[measure] ?? {};
  const samples = where(all, { measure });
  const rows = distinct(samples, 'project').flatMap((project) => {
    const lookup: Lookup = (contender, other = measure) => where(all, { project, contender, measure: other });
    return distinct(where(samples, { project }), 'contender').map((contender) => {
      const own = lookup(contender);
      return [
        ...[project, contender, correctness(own), ...Object.values(further).map((column) => column(own))],
        ...[figure(medianTime(own)), figure(percentile95(timesOf(own))), ratio(own, lookup('bare'))],
        verdictOn(measure, contender, lookup),
      ];
    });
  });
  const heading = ['Project', 'Contender', 'Right', ...Object.keys(further), 'Median ms', 'p95 ms', '× bare', 'Target'];
  const target = TARGETS[measure] ? `Target: ${TARGETS[measure].words}.\n\n` : '';
  return rows.length > 0 && `### ${MEASURES[measure]}\n\n${target}${table(heading, rows)}`;
}

function operationsTable(all: Sample[]) {
  const samples = all.filter(({ measure }) => !MEASURES[measure]);
  const contenders = distinct(samples, 'contender');
  const rows = distinct(samples, 'project').flatMap((project) =>
    distinct(where(samples, { project }), 'measure').map((measure) => {
      const cells = contenders.map((contender) => {
        const [own, bare] = [contender, 'bare'].map((who) => where(samples, { project, measure, contender: who }));
        if (own.length === 0) return '';
        const relative = contender !== 'bare' && bare.length > 0 ? `, ${ratio(own, bare)} ×` : '';
        return `${figure(medianTime(own))} / ${figure(percentile95(timesOf(own)))}${relative} (${correctness(own)})`;
      });
      const lookup: Lookup = (contender, other = measure) => where(samples, { project, contender, measure: other });
      const isJudged = measure !== 'rename' && lookup('mcp').length > 0;
      return [project, measure, ...cells, isJudged ? TARGETS.position.verdict(lookup('mcp'), lookup) : ''];
    }),
  );
  const legend = `Median / p95 in ms, times the bare server, and (right answers). Target over MCP: ${TARGETS.position.words}.`;
  return (
    rows.length > 0 &&
    `### Other operations\n\n${legend}\n\n${table(['Project', 'Operation', ...contenders, 'Target'], rows)}`
  );
}

const AFTER = { warm: 'warm queries', checks: 'edit checks' };

function memoryTable({ memory }: Results) {
  const rows = memory.map(({ project, after, megabytes }) => [
    project,
    AFTER[after],
    figure(megabytes),
    against(megabytes, MEMORY_LIMITS[project] ?? NaN, 'MB'),
  ]);
  return (
    rows.length > 0 && `### The engine's own memory\n\n${table(['Project', 'After', 'Resident MB', 'Target'], rows)}`
  );
}

function growthTable({ samples, memory }: Results) {
  const sizes = [GROWTH.small, GROWTH.large];
  const times = (measure: string, contender: string) =>
    sizes.map((project) => medianTime(where(samples, { project, measure, contender })));
  const row = (name: string, [small, large]: number[], bare = NaN) =>
    small && large
      ? [
          [
            name,
            figure(small),
            figure(large),
            figure(large / small),
            bare ? figure(bare) : '',
            against(large / small, GROWTH.limit, '×'),
          ],
        ]
      : [];
  const rows = [
    ...distinct(samples, 'measure').flatMap((measure) => {
      const [bareSmall, bareLarge] = times(measure, 'bare');
      const contender = ['mcp', 'hook', 'cli'].find((each) => times(measure, each)[0]);
      return row(`${MEASURES[measure] ?? measure}, ms`, times(measure, contender), bareLarge / bareSmall);
    }),
    ...Object.entries(AFTER).flatMap(([after, words]) =>
      row(
        `Engine memory after ${words}, MB`,
        sizes.map((size) => memory.find((each) => each.project === size && each.after === after)?.megabytes),
      ),
    ),
  ];
  const heading = ['Sextant, median', '2,000 files', '20,000 files', 'Growth', 'Growth of bare', 'Target'];
  return (
    rows.length > 0 &&
    `### Growth\n\nTarget: ten times the files cost at most ten times as much.\n\n${table(heading, rows)}`
  );
}

export function report(results: Results) {
  const { samples, failures } = results;
  return [
    failures.length > 0 && `### Sessions that failed\n\n${failures.map((failure) => `- ${failure}`).join('\n')}`,
    ...Object.keys(MEASURES).map((measure) => measureTable(samples, measure)),
    memoryTable(results),
    operationsTable(samples),
    growthTable(results),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Each of Sextant's answers that was not right, for whoever is to mend it. */
export function faults({ samples }: Results) {
  return samples
    .filter(({ contender, outcome }) => /^(mcp|vscode|cli|hook)$/.test(contender) && outcome && outcome !== 'right')
    .map(({ project, contender, measure, subject, outcome, reply, missing, extra }) => {
      const lists = Object.entries({ missing, extra }).filter(([, items]) => items.length > 0);
      const differences = lists.map(([name, items]) => `\n  ${items.length} ${name}: ${items.slice(0, 3).join(' ')}`);
      return `${outcome}: ${project}, ${contender}, ${measure}, ${subject}: ${reply.text.split('\n')[0].slice(0, 200)}${differences.join('')}`;
    });
}
