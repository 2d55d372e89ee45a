// Checks an object's keys against a schema one by one, so that each fault has its own place.
import { diffChars } from 'diff';
import { findNodeAtLocation, getNodeValue } from 'jsonc-parser';
import type { z } from 'zod';
import { type Problem, problemAt, type Property, quote } from './syntax';

/** What other editors and tools call our keys, in lower case and without separators. */
const OTHER_SPELLINGS: ReadonlyMap<string, string> = new Map([
  ...['cmd', 'executable', 'binary', 'path'].map((name) => [name, 'command'] as const),
  ...['extensions', 'fileextensions', 'filetypes', 'languages'].map((name) => [name, 'extensionToLanguage'] as const),
  ...['initoptions', 'initialization'].map((name) => [name, 'initializationOptions'] as const),
  ...['rootpatterns', 'roots'].map((name) => [name, 'rootMarkers'] as const),
  ...['servers', 'languageservers', 'lsp'].map((name) => [name, 'lspServers'] as const),
  ['arguments', 'args'],
  ['environment', 'env'],
]);

/** The one of `known` that someone who wrote `name` probably meant. */
export function probablyMeant(name: string, known: readonly string[]): string | undefined {
  const plain = (word: string): string => word.toLowerCase().replace(/[-_\s]/g, '');
  const other = OTHER_SPELLINGS.get(plain(name));
  if (other && known.includes(other)) return other;
  const within = (maxEditLength: number): string | undefined =>
    known.find(
      (key) => Math.abs(key.length - name.length) <= 4 && diffChars(plain(name), plain(key), { maxEditLength }),
    );
  return known.find((key) => plain(key) === plain(name)) ?? within(1) ?? (name.length > 3 ? within(2) : undefined);
}

export function unknownKey({ name, key }: Property, candidates: readonly string[]): Problem {
  const meant = probablyMeant(name, candidates);
  const hint = meant ? ` (did you mean "${meant}"?)` : '';
  return problemAt(key, 'warning', 'unknownKey', `${quote(name)} is not a known key, and is ignored${hint}`, meant);
}

export function checkValue(
  { name, value: node }: Property,
  schema: z.ZodType,
  severity: Problem['severity'],
): { value: unknown; problems: Problem[] } {
  const { data, error } = schema.safeParse(getNodeValue(node));
  const problems = (error?.issues ?? []).map(({ path: [part], message }) => {
    const inner = part === undefined ? undefined : findNodeAtLocation(node, [part as string | number]);
    const subject = part === undefined ? quote(name) : `each value in ${quote(name)}`;
    return problemAt(inner ?? node, severity, 'badValue', `${subject} ${message}`);
  });
  return { value: data, problems: [...new Map(problems.map((problem) => [problem.node, problem])).values()] };
}
