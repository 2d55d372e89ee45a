import path from 'node:path';

const MODULE_EXTENSION = /(\.d)?\.([cm]?[jt]sx?|json|pyi?|vue|svelte|astro)$/i;

function stemOf(file: string): string {
  return path.basename(file).replace(MODULE_EXTENSION, '');
}

/** It is imported by its folder's name. */
export function isFolderModule(file: string): boolean {
  return stemOf(file) === (/\.pyi?$/i.test(file) ? '__init__' : 'index');
}

/** The last name of a JavaScript or Python module, the same for its file and for a path that imports it. */
export function moduleName(file: string): string {
  return isFolderModule(file) ? stemOf(path.dirname(file)) : stemOf(file);
}
