// The shapes of what servers send, as far as we read them. What we send back to a server keeps its other fields.
import * as z from 'zod';
import type { Diagnostic, Range } from 'vscode-languageserver-protocol';

const position = z.object({ line: z.number().min(0), character: z.number().min(0) });
export const range = z.object({ start: position, end: position });

/** Null stands for an empty list. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

export interface RawLocation {
  uri: string;
  range: Range;
  /** clangd names the symbol that holds a reference. */
  containerName?: string | null | undefined;
}
const location: z.ZodType<RawLocation> = z.union([
  z.object({ uri: z.string(), range, containerName: z.string().nullish() }),
  z
    .object({ targetUri: z.string(), targetSelectionRange: range })
    .transform((link) => ({ uri: link.targetUri, range: link.targetSelectionRange })),
]);
export const locations: z.ZodType<RawLocation[]> = z.union([listOf(location), location.transform((one) => [one])]);

const highlights = listOf(z.object({ range }));
export function highlightsIn(uri: string): z.ZodType<RawLocation[]> {
  return highlights.transform((found) => found.map(({ range }) => ({ uri, range })));
}

/** A DocumentSymbol, a SymbolInformation or a WorkspaceSymbol. */
export interface RawSymbol {
  name: string;
  kind: number;
  detail?: string | null | undefined;
  containerName?: string | null | undefined;
  range?: Range | undefined;
  selectionRange?: Range | undefined;
  location?: { uri: string; range?: Range | undefined } | undefined;
  children?: RawSymbol[] | null | undefined;
}
const symbol: z.ZodType<RawSymbol> = z.object({
  name: z.string(),
  kind: z.number(),
  detail: z.string().nullish(),
  containerName: z.string().nullish(),
  range: range.optional(),
  selectionRange: range.optional(),
  location: z.object({ uri: z.string(), range: range.optional() }).optional(),
  children: z.lazy(() => z.array(symbol).nullish()),
});
export const symbols = listOf(symbol);

const markedString = z.union([
  z.string(),
  z
    .object({ value: z.string(), language: z.string().optional() })
    .transform(({ value, language }) => (language === undefined ? value : `\`\`\`${language}\n${value}\n\`\`\``)),
]);
export const hoverText = z
  .object({ contents: z.union([markedString, z.array(markedString)]) })
  .nullish()
  .transform((hover) => [hover?.contents ?? []].flat().join('\n\n').trim());

/** An item of a call or type hierarchy. */
const hierarchyItem = z.looseObject({
  name: z.string(),
  kind: z.number(),
  uri: z.string(),
  range: range.optional(),
  selectionRange: range,
});
export type HierarchyItem = z.infer<typeof hierarchyItem>;
export const hierarchyItems = listOf(hierarchyItem);
export const incomingCalls = listOf(z.object({ from: hierarchyItem, fromRanges: listOf(range) }));
export const outgoingCalls = listOf(z.object({ to: hierarchyItem, fromRanges: listOf(range) }));

const diagnostic = z.looseObject({
  range,
  message: z.union([z.string(), z.object({ value: z.string() }).transform(({ value }) => value)]),
  severity: z.number().nullish(),
  code: z.union([z.string(), z.number()]).nullish(),
  source: z.string().nullish(),
  tags: z.array(z.number()).nullish(),
}) as z.ZodType<Diagnostic>;
export const pulledDiagnostics = z.object({ items: listOf(diagnostic) });
export const pushedDiagnostics = z.object({
  uri: z.string(),
  version: z.number().nullish(),
  diagnostics: listOf(diagnostic),
});

export const anything = z.unknown();
