const DATA = /(\.(jsonc?|json5|ya?ml|toml|css|scss|less|html?|md|dockerfile)|(^|[\\/])dockerfile)$/i;
const SHELL = /\.(sh|bash|ps1)$/i;
/** Files of one line can use each other's symbols, though different servers answer for them. */
const KIN = [/\.([cm]?[jt]sx?|vue|svelte|astro)$/i, /\.(java|kts?|scala)$/i];

/** Its keys and selectors are searched by name only when no code declares the name. */
export function isData(file: string): boolean {
  return DATA.test(file);
}

/** Nearly every project has some, so an answer about its code is not put in doubt when their server is missing. */
export function isIncidental(file: string): boolean {
  return isData(file) || SHELL.test(file);
}

export function areKin(file: string, other: string): boolean {
  return KIN.some((line) => line.test(file) && line.test(other));
}

export function isJavaScript(file: string): boolean {
  return /\.([cm]?js|jsx)$/i.test(file);
}

/** JavaScript or TypeScript. */
export function isScript(file: string): boolean {
  return /\.[cm]?[jt]sx?$/i.test(file);
}

export function isConstructor({ file, word }: { file: string; word: string }): boolean {
  return isScript(file) && word === 'constructor';
}

export function isGo(file: string): boolean {
  return file.endsWith('.go');
}

export function isPython(file: string): boolean {
  return /\.pyi?$/i.test(file);
}

/** A method that Python calls by itself, as in `a + b` or `with a:`. */
export function isSpecialMethod({ file, word }: { file: string; word: string }): boolean {
  return isPython(file) && /^__\w+__$/.test(word);
}
