// A TypeScript workspace of any size with the same shape throughout, so that only the size differs between two.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { seededRandom } from '../support/random';

const FILES_IN_A_FOLDER = 100;
const padded = (index: number) => String(index).padStart(5, '0');
const folderOf = (index: number) => `src/area${Math.floor(index / FILES_IN_A_FOLDER)}`;

function moduleText(index: number, imported: number[]) {
  const id = padded(index);
  const [parent] = imported.map(padded);
  return [
    ...imported.map(padded).map((other) => {
      return `import { compute${other}${other === parent ? `, type Shape${other}` : ''} } from './module${other}';`;
    }),
    '',
    `export interface Shape${id} ${parent ? `extends Shape${parent} ` : ''}{`,
    `  size${id}: number;`,
    '}',
    '',
    `export function compute${id}(amount: number, label: string): number {`,
    '  let total = amount + label.length;',
    ...imported.map((other) => `  total += compute${padded(other)}(total, 'from ${id}');`),
    '  return total;',
    '}',
    '',
  ].join('\n');
}

/** One project, in which each module uses up to three earlier ones of its folder. */
export function generateWorkspace(files: number, folder: string) {
  const random = seededRandom(1);
  const compilerOptions = { strict: true, module: 'esnext', moduleResolution: 'bundler', types: [], noEmit: true };
  writeFileSync(path.join(folder, 'package.json'), '{ "private": true }\n');
  writeFileSync(path.join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, include: ['src'] }));
  for (let index = 0; index < files; index++) {
    const earlier = index % FILES_IN_A_FOLDER;
    if (earlier === 0) mkdirSync(path.join(folder, folderOf(index)), { recursive: true });
    const imported = new Set(Array.from({ length: Math.min(earlier, 3) }, () => index - 1 - random(earlier)));
    writeFileSync(path.join(folder, folderOf(index), `module${padded(index)}.ts`), moduleText(index, [...imported]));
  }
}
