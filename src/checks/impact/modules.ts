import path from 'node:path';

/** A file of this name is imported by its folder's. */
const FOLDER_MODULE = /^(index|__init__)$/;
const MODULE_EXTENSION = /(\.d)?\.([cm]?[jt]sx?|json|pyi?|vue|svelte|astro)$/i;

function stemOf(file: string): string {
  return path.basename(file).replace(MODULE_EXTENSION, '');
}

export function isFolderModule(file: string): boolean {
  return FOLDER_MODULE.test(stemOf(file));
}

/** The last name of a JavaScript or Python module, the same for its file and for a path that imports it. */
export function moduleName(file: string): string {
  return isFolderModule(file) ? stemOf(path.dirname(file)) : stemOf(file);
}
