// One entry of an lsp.json, checked on its own.
import type { Node } from 'jsonc-parser';
import { checkValue, unknownKey } from './keys';
import { COPILOT_SPELLINGS, entrySchema, type FullEntry, SERVER_NAME, type WrittenEntry } from './schema';
import { duplicatesIn, effectiveProperties, type Problem, problemAt, type Property, quote } from './syntax';

type EntryKey = keyof FullEntry;

export interface Declaration extends Property {
  /** The keys that are valid. */
  written: WrittenEntry;
  /** Where each known key is written, valid or not, under our spelling. */
  properties: ReadonlyMap<EntryKey, Property>;
  /** It has neither a command nor extensions, so it changes the lower entry of its name. */
  adjusts: boolean;
  /** The files that it was meant for, as far as even a faulty entry shows. */
  extensions: string[];
  problems: Problem[];
}

const ENTRY_KEYS = entrySchema.keyof().options;
const REQUIRED_KEYS = ['command', 'extensionToLanguage'] as const;

/** In one of Copilot CLI's own files, a key that we do not know may be one of its own. */
export function readDeclaration(entry: Property, copilot: boolean): Declaration {
  const problems = duplicatesIn(entry.value);
  if (!SERVER_NAME.test(entry.name)) {
    problems.push(problemAt(entry.key, 'error', 'badName', 'a name may hold only ASCII letters, digits, - and _'));
  }
  if (entry.value.type !== 'object') {
    problems.push(problemAt(entry.value, 'error', 'badValue', 'an entry must be an object'));
  }

  const all = effectiveProperties(entry.value);
  const properties = new Map<EntryKey, Property>();
  const unknown: Property[] = [];
  for (const property of all) {
    const key = COPILOT_SPELLINGS.get(property.name) ?? ENTRY_KEYS.find((known) => known === property.name);
    if (!key) unknown.push(property);
    else if (key === property.name || !all.some(({ name }) => name === key)) properties.set(key, property);
    else if (!copilot) {
      problems.push(problemAt(property.key, 'warning', 'ignoredKey', `"${key}" is set too, so this is ignored`));
    }
  }

  const written: Record<string, unknown> = {};
  for (const [key, property] of properties) {
    const checked = checkValue(property, entrySchema.shape[key], 'error');
    problems.push(...checked.problems);
    if (checked.problems.length === 0) written[key] = checked.value;
  }

  const absent = ENTRY_KEYS.filter((key) => !properties.has(key));
  const strays = unknown.map((property) => unknownKey(property, absent));
  const adjusts = REQUIRED_KEYS.every((key) => absent.includes(key) && !strays.some((stray) => stray.key === key));
  const missing = adjusts ? [] : REQUIRED_KEYS.filter((key) => absent.includes(key));
  for (const key of missing) {
    // A misspelt key and the key that it leaves missing are one fault.
    const misspelt = strays.find((stray) => stray.key === key)?.node;
    problems.push(
      misspelt
        ? problemAt(misspelt, 'error', 'unknownKey', `${quote(String(misspelt.value))} should be "${key}"`, key)
        : problemAt(entry.key, 'error', 'missingKey', missingCause(key), key),
    );
  }
  if (!copilot) problems.push(...strays.filter((stray) => !missing.some((key) => key === stray.key)));

  const meantExtensions = strays.find(({ key }) => key === 'extensionToLanguage')?.node?.parent?.children?.[1];
  const extensions = wordsIn(properties.get('extensionToLanguage')?.value ?? meantExtensions);
  return { ...entry, written, properties, adjusts, extensions, problems };
}

function missingCause(key: (typeof REQUIRED_KEYS)[number]): string {
  return key === 'command'
    ? '"command" is missing (an entry that lists extensions replaces a lower one whole)'
    : '"extensionToLanguage" is missing (an entry with a command replaces a lower one whole)';
}

/** An object's keys, an array's strings, or the one string. */
export function wordsIn(node: Node | undefined): string[] {
  if (node?.type === 'string') return [String(node.value)];
  if (node?.type === 'array') return (node.children ?? []).flatMap(wordsIn);
  return effectiveProperties(node).map(({ name }) => name);
}
