// Which keys of `extensionToLanguage` match a file.
import path from 'node:path';

/** Lower-case suffixes (`.rs`) and whole file names (`dockerfile`), each with its language id. */
export type Languages = ReadonlyMap<string, string>;

/** The suffix that a written key stands for: `rs`, `.rs`, `.RS` and `*.rs` are one. */
export function suffixOf(key: string): string {
  return key
    .trim()
    .toLowerCase()
    .replace(/^(\*?\.)?/, '.');
}

export function languagesFrom(extensionToLanguage: Readonly<Record<string, string>>): Languages {
  const languages = new Map<string, string>();
  for (const [key, language] of Object.entries(extensionToLanguage)) {
    languages.set(suffixOf(key), language);
    if (!/^\s*\*?\./.test(key)) languages.set(suffixOf(key).slice(1), language);
  }
  return languages;
}

/** The longest of `keys` that matches the file's name. */
export function matchingKey(keys: { has(key: string): boolean }, file: string): string | undefined {
  const name = path.basename(file).toLowerCase();
  for (let start = 0; start >= 0; start = name.indexOf('.', start + 1)) {
    if (keys.has(name.slice(start))) return name.slice(start);
  }
  return undefined;
}

export function languageOf(languages: Languages, file: string): string | undefined {
  const key = matchingKey(languages, file);
  return key && languages.get(key);
}
