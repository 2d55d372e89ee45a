// Stacks the files on the catalog: what replaces, adjusts or is rejected. It never looks at the disk.
import type { Node } from 'jsonc-parser';
import { CATALOG, type CatalogServer } from './catalog';
import { concealing } from './concealment';
import type { Declaration } from './declaration';
import { type LspFile, placeOf } from './file';
import { probablyMeant } from './keys';
import { type Languages, languagesFrom } from './languages';
import { entrySchema, type FullEntry, type WrittenEntry } from './schema';
import { effectiveProperties, type Problem, problemAt } from './syntax';
import type { Layer, ServerEntry } from './types';
import { EXPANDED_KEYS, type Variables } from './variables';

export interface Source {
  file: LspFile;
  declaration: Declaration;
}

export type Standing =
  | { kind: 'enabled'; entry: FullEntry; expanded: FullEntry; unset: string[]; conceal: ServerEntry['conceal'] }
  | { kind: 'disabled' }
  | { kind: 'rejected'; problems: Problem[] }
  /** It would count in a trusted folder. */
  | { kind: 'withheld' };

/** An entry in its place in the order, with what adjusts it merged in. */
export interface Slot {
  name: string;
  layer: Layer;
  builtin?: CatalogServer;
  /** Where it is declared, then where it is adjusted. */
  sources: Source[];
  written: WrittenEntry;
  /** For a rejected or withheld entry: the files whose answers it would have changed. */
  languages: Languages;
  standing: Standing;
  replacedBy?: Slot;
  /** An adjustment that is left out in part, since the folder is untrusted. */
  trimmed?: Source;
}

/** Each of these can make even a hardened server run a project's code. */
const KEYS_NEEDING_TRUST = ['args', 'env', 'initializationOptions', 'settings'];

/** `files` and the result are highest first. */
export function stackLayers(files: readonly LspFile[], variables: Variables, trusted: boolean): Slot[] {
  const standingOf = (written: WrittenEntry): Standing => {
    if (written.enabled === false) return { kind: 'disabled' };
    const entry = entrySchema.parse(written);
    const unset: string[] = [];
    const used = new Map<string, string>();
    const expanded = variables.expandEntry(entry, unset, used);
    return { kind: 'enabled', entry, expanded, unset, conceal: concealing(used) };
  };
  const slots = CATALOG.map((builtin): Slot => {
    const { name, entry: written } = builtin;
    const languages = languagesFrom(written.extensionToLanguage);
    return { name, layer: 'builtin', builtin, sources: [], written, languages, standing: standingOf(written) };
  }).reverse();

  for (const source of files
    .flatMap((file) => file.declarations.map((declaration) => ({ file, declaration })))
    .reverse()) {
    const { name, written, adjusts, extensions } = source.declaration;
    const namesakes = slots.filter((slot) => slot.name === name && !slot.replacedBy);
    const lower = namesakes.findLast(({ standing }) => standing.kind === 'enabled' || standing.kind === 'disabled');
    const own = { name, layer: source.file.layer, sources: [source], written };
    const setAside = (standing: Standing): void => {
      const meant = languagesFrom(Object.fromEntries(extensions.map((key) => [key, ''])));
      const adjusted = adjusts ? { diagnosticsOnly: lower?.written.diagnosticsOnly, ...written } : written;
      slots.push({ ...own, written: adjusted, languages: new Map([...(lower?.languages ?? []), ...meant]), standing });
    };

    const problems = faultsOf(source.declaration, namesakes, slots, variables);
    if (!trusted && source.file.layer === 'workspace') setAside({ kind: 'withheld' });
    else if (problems.length > 0) setAside({ kind: 'rejected', problems });
    else if (adjusts) {
      const allowed = Object.entries(written).filter(([key]) => trusted || !KEYS_NEEDING_TRUST.includes(key));
      if (written.enabled === false) {
        for (const slot of namesakes) if (slot.standing.kind === 'withheld') slot.standing = { kind: 'disabled' };
      }
      if (!lower) continue;
      if (allowed.length < Object.keys(written).length) lower.trimmed = source;
      lower.sources.push(source);
      lower.written = { ...lower.written, ...Object.fromEntries(allowed) };
      lower.standing = standingOf(lower.written);
    } else if (!trusted && written.enabled !== false) setAside({ kind: 'withheld' });
    else {
      const languages = languagesFrom(written.extensionToLanguage ?? {});
      const slot = { ...own, languages, standing: standingOf(written) };
      for (const namesake of namesakes) namesake.replacedBy = slot;
      slots.push(slot);
    }
  }
  return slots.reverse();
}

function faultsOf(declaration: Declaration, namesakes: Slot[], lower: Slot[], variables: Variables): Problem[] {
  const faults = declaration.problems.filter(({ severity }) => severity === 'error');
  if (declaration.written.enabled !== false) faults.push(...unsetVariables(declaration, variables));
  const adjustable = namesakes.some(({ standing }) => standing.kind !== 'rejected');
  if (declaration.adjusts && !adjustable && declaration.value.type === 'object') {
    const names = lower.map(({ name }) => name);
    const meant = namesakes.length === 0 ? probablyMeant(declaration.name, names) : undefined;
    const why = namesakes.length > 0 ? 'the lower entry of this name is rejected' : 'no lower entry has this name';
    const hint = meant ? ` (did you mean "${meant}"?)` : '';
    const cause = `with no "command" and no "extensionToLanguage" it adjusts a lower entry, but ${why}${hint}`;
    faults.push(problemAt(declaration.key, 'error', 'nothingToAdjust', cause, meant));
  }
  return faults;
}

/** The strings of an entry in which variables expand. */
export function expandedStrings({ properties }: Declaration): Node[] {
  return EXPANDED_KEYS.flatMap((key) => properties.get(key)?.value ?? [])
    .flatMap((node) =>
      node.type === 'object' ? effectiveProperties(node).map(({ value }) => value) : (node.children ?? node),
    )
    .filter(({ type }) => type === 'string');
}

function unsetVariables(declaration: Declaration, variables: Variables): Problem[] {
  return expandedStrings(declaration).flatMap((node) => {
    const unset: string[] = [];
    variables.expand(String(node.value), unset);
    return [...new Set(unset)].map((name) => problemAt(node, 'error', 'unsetVariable', unsetCause(name), name));
  });
}

function unsetCause(name: string): string {
  return name === 'CLAUDE_PLUGIN_ROOT'
    ? 'the variable CLAUDE_PLUGIN_ROOT is set only inside a Claude Code plugin (write a path, or ${workspaceFolder})'
    : `the variable ${name} is not set (set it, or give a default: \${${name}:-value})`;
}

/** Where the entry was last written or adjusted, for a message. */
export function whereIs({ sources }: Slot): string {
  const source = sources.at(-1);
  return source ? placeOf(source.file, source.declaration.key.offset) : 'built in';
}
