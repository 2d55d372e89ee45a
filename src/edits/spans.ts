// Text edits on one file's text, which has no BOM.
import type { TextEdit } from 'vscode-languageserver-protocol';
import { Unavailable } from '../platform/report';
import type { Source } from '../workspace/texts';

/** Offsets count UTF-16 units. */
export interface Span {
  start: number;
  end: number;
  text: string;
}

/** In order, with the line ends of the place where each goes. `name` is the file's, for refusals. */
export function spansOf(source: Source, edits: TextEdit[], name: string): Span[] {
  const text = source.getText();
  const spans = edits
    .map(({ range, newText }) => {
      const start = source.offsetAt(range.start);
      const end = source.offsetAt(range.end);
      if (range.start.line > source.lineCount || end < start || splitsPair(text, start) || splitsPair(text, end))
        throw new Unavailable(`The server's edit does not fit the text of ${name}.`);
      return { start, end, text: newText.replace(/\r?\n/g, (own) => lineEndAt(text, start) ?? own) };
    })
    .sort((a, b) => a.start - b.start || a.end - b.end);
  if (spans.some(({ start }, index) => start < (spans[index - 1]?.end ?? 0)))
    throw new Unavailable(`The server's edits to ${name} overlap.`);
  return spans.filter((span) => span.text !== text.slice(span.start, span.end));
}

export function withSpans(text: string, spans: Span[]): string {
  const pieces = spans.map((span, index) => text.slice(spans[index - 1]?.end ?? 0, span.start) + span.text);
  return pieces.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

/** Where an offset stands once the spans are applied. One inside a span goes to the start of its new text. */
export function offsetAfter(offset: number, spans: Span[]): number {
  let shift = 0;
  for (const { start, end, text } of spans) {
    if (offset < end) return Math.min(offset, start) + shift;
    shift += text.length - (end - start);
  }
  return offset + shift;
}

function lineEndAt(text: string, offset: number): string | undefined {
  const next = text.indexOf('\n', offset);
  const at = next >= 0 ? next : text.lastIndexOf('\n');
  return at < 0 ? undefined : text[at - 1] === '\r' ? '\r\n' : '\n';
}

function splitsPair(text: string, offset: number): boolean {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff;
}
