// What Sextant aims at, and by how much a run met or missed it.
import type { Sample } from './samples';

/** The samples of one measure on one project, by contender; or of another measure. */
export type Lookup = (contender: string, measure?: string) => Sample[];

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
export const figure = (value: number) =>
  value.toLocaleString('en', { maximumFractionDigits: Math.abs(value) < 100 ? 1 : 0 });

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** By nearest rank: of fewer than 20 values, the largest. */
export const percentile95 = (values: number[]) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * 0.95) - 1];
export const timesOf = (samples: Sample[]) => samples.map(({ reply }) => reply.milliseconds);
export const medianTime = (samples: Sample[]) => median(timesOf(samples));

export function against(value: number, limit: number, unit: string) {
  if (Number.isNaN(limit)) return '';
  return `${value <= limit ? 'met' : `**missed** by ${figure(value - limit)} ${unit}`} (limit ${figure(limit)})`;
}

interface Target {
  words: string;
  contenders: string[];
  verdict(own: Sample[], others: Lookup): string;
}

const TOOLS = ['mcp', 'vscode'];
function nearBare(factor: number, allowance: number, contenders = TOOLS): Target {
  return {
    words: `at most ${factor === 1 ? '' : `${factor} × `}bare${allowance ? ` + ${allowance} ms` : ''}`,
    contenders,
    verdict(own, others) {
      const limit = factor * medianTime(others('bare')) + allowance;
      const [time, host] = [medianTime(own), medianTime(others(own[0].contender, 'emptyTool'))];
      const net = time > limit && host ? `; less an empty tool, ${against(time - host, limit, 'ms')}` : '';
      return against(time, limit, 'ms') + net;
    },
  };
}

const characters = (samples: Sample[]) => sum(samples.map(({ reply }) => reply.characters)) / samples.length;
const allRight = (samples: Sample[]) => samples.length > 0 && samples.every(({ outcome }) => outcome === 'right');

export const TARGETS: Record<string, Target> = {
  cold: nearBare(1.15, 0),
  prompt: {
    words: 'at least 5 times sooner than cold',
    contenders: ['mcp'],
    verdict: (own, others) => against(medianTime(own), medianTime(others('mcp', 'cold')) / 5, 'ms'),
  },
  position: nearBare(1.25, 3),
  positionAgain: nearBare(1.25, 3),
  name: nearBare(2, 5),
  nameAgain: nearBare(2, 5),
  callers: {
    words: '1 call, and at most 60% of the characters of the best rival that is right',
    contenders: TOOLS,
    verdict(own, others) {
      const longer = own.filter(({ reply }) => reply.calls > 1).length;
      if (longer > 0) return `**missed**: ${longer} took more calls`;
      const rivals = [others('copilot'), others('cclsp')].filter(allRight).map(characters);
      return rivals.length > 0 ? against(characters(own), 0.6 * Math.min(...rivals), 'characters') : '';
    },
  },
  shell: { words: 'right every time', contenders: TOOLS, verdict: (own) => (allRight(own) ? 'met' : '') },
  clean: nearBare(1.25, 10),
  broken: nearBare(1.5, 0),
  cleanSeen: nearBare(1.25, 10),
  brokenSeen: nearBare(1.5, 0),
  commandLine: nearBare(1, 40, ['cli']),
  idleHook: nearBare(1, 20, ['hook']),
};

/** No time meets a target unless every answer was right. */
export function verdictOn(measure: string, contender: string, others: Lookup) {
  const target = TARGETS[measure];
  if (!target?.contenders.includes(contender)) return '';
  const own = others(contender);
  const notRight = own.filter(({ outcome }) => outcome !== 'right').length;
  return notRight > 0 ? `**missed**: ${notRight} not right` : target.verdict(own, others);
}

export const MEMORY_LIMITS = { rxjs: 65 };
export const GROWTH = { small: 'generated-2000', large: 'generated-20000', limit: 10 };
