import path from 'node:path';

/** The name that tells what a file sets up. What a tsconfig.json extends may be called anything, and counts as one. */
export function configNameOf(file: string, textOf: () => string | undefined): string {
  const name = path.basename(file);
  const mayBeExtended = name.endsWith('.json') && name !== 'package.json';
  return mayBeExtended && /"compilerOptions"\s*:/.test(textOf() ?? '') ? 'tsconfig.json' : name;
}
