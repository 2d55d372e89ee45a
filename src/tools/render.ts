// Reports as the text that an agent is given.
import { Incomplete, type Report, type Row, type Unavailable } from '../platform/report';

export const MAX_ANSWER = 8000;
const MAX_FIRST_LINE = 2000;
const MAX_ROW = 1000;
const FOOTER_ROOM = 100;

export interface Answer {
  status: 'ok' | 'incomplete' | 'ambiguous' | 'unavailable';
  /** Exactly what an agent is given. */
  text: string;
  /** Every row, unpaged, when the request asked for them. */
  rows?: Row[];
}

export interface Presentation {
  gaps: Iterable<string>;
  display(file: string): string;
  /** Counts rows, then the body's lines. */
  offset?: number | undefined;
  /** For the end of another answer: the characters that are left, and how to see what is cut. */
  rest?: { room: number; advice: string };
}

/** A file's name or a server's message must not be able to pose as a line of ours. */
function oneLine(text: string, limit: number): string {
  const line = text.replace(/\s*[\n\r\u2028\u2029]\s*/g, ' ');
  return line.length > limit ? `${line.slice(0, limit)}…` : line;
}

function firstLine(prefix: string, ...sentences: string[]): string {
  return oneLine(`${prefix}: ${sentences.join(' ')}`, MAX_FIRST_LINE);
}

export function renderFailure(error: Unavailable | Incomplete, gaps: Iterable<string> = []): Answer {
  const others = [...gaps].filter((gap) => !error.message.includes(gap));
  return error instanceof Incomplete
    ? { status: 'incomplete', text: firstLine('Incomplete', error.message, ...others) }
    : { status: 'unavailable', text: firstLine('Unavailable', error.message, ...others) };
}

export function render(report: Report, presentation: Presentation): Answer {
  const gaps = [...presentation.gaps];
  if (report.kind === 'ambiguous') {
    return {
      status: 'ambiguous',
      text: page(firstLine('Ambiguous', report.headline, ...gaps), report.rows, [], presentation),
    };
  }
  const headline = oneLine(report.headline, MAX_ROW);
  const heading = gaps.length > 0 ? `${firstLine('Incomplete', ...gaps)}\n${headline}` : headline;
  // A line too long for a page goes on over several.
  const body = report.body ? report.body.split(/\r?\n/).flatMap((line) => line.match(/[^]{1,2000}/gu) ?? ['']) : [];
  return { status: gaps.length > 0 ? 'incomplete' : 'ok', text: page(heading, report.rows, body, presentation) };
}

function page(heading: string, rows: Row[], body: string[], presentation: Presentation): string {
  const { offset = 0, rest } = presentation;
  const total = rows.length + body.length;
  if (offset > 0 && offset >= total)
    return `${heading}\nNothing from offset ${offset} on: the answer has ${total} rows.`;
  let text = heading;
  for (let index = offset; index < total; index++) {
    const row = rows[index];
    const startsFile = row && (index === offset || rows[index - 1]?.file !== row.file);
    const fileLine = startsFile ? `\n${oneLine(presentation.display(row.file), MAX_ROW)}` : '';
    const item = `${fileLine}\n${row ? rowText(row) : body[index - rows.length]}`;
    if (index > offset && text.length + item.length > (rest?.room ?? MAX_ANSWER) - FOOTER_ROOM) {
      return `${text}\n${total - index} more ${row ? 'rows' : 'lines'}: ${rest?.advice ?? `ask again with offset=${index}`}`;
    }
    text += item;
  }
  return text;
}

function rowText({ line, character, text, depth = 0, details = [] }: Row): string {
  const indent = '  '.repeat(Math.min(depth, 10) + 1);
  const under = details.slice(0, 5).map((detail) => `\n${indent}  ${oneLine(detail, MAX_ROW / 4)}`);
  return `${indent}${line}:${character} ${oneLine(text, MAX_ROW)}${under.join('')}`;
}
