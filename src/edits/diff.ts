import { structuredPatch } from 'diff';
import { plural } from '../platform/report';
import { pathOf, type FileChange } from './draft';

type Display = (file: string) => string;

/** One line: what happens to the file. */
export function summaryOf(change: FileChange, display: Display): string {
  const { from, to, spans, isUnsaved } = change;
  const notes = [
    from === undefined ? 'created' : to === undefined ? 'deleted' : from !== to && `moved from ${display(from)}`,
    from !== undefined && to !== undefined && spans.length > 0 && plural(spans.length, 'edit'),
    isUnsaved && 'in the editor only: it had unsaved changes, and is still unsaved',
  ];
  return `${display(to ?? pathOf(change))} (${notes.filter(Boolean).join(', ')})`;
}

/** A unified diff, to read. */
export function diffOf({ from, to, before, after }: FileChange, display: Display): string {
  const name = (file: string | undefined): string => (file === undefined ? '/dev/null' : display(file));
  const { hunks } = structuredPatch('', '', before, to === undefined ? '' : after, '', '', { context: 1 });
  const lines = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.map((line) => line.replace(/\r$/, '')),
  ]);
  return [`--- ${name(from)}`, `+++ ${name(to)}`, ...lines].join('\n');
}
