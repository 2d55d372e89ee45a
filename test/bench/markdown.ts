import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { checkout } from '../support/build';

export function table(heading: string[], rows: (string | number)[][]) {
  return [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function machine() {
  const hardware = `${cpus().length} cores of ${cpus()[0].model.trim()}, ${Math.round(totalmem() / 2 ** 30)} GB`;
  return `${hardware}, ${process.platform}, Node ${process.versions.node}`;
}

const folder = path.join(checkout, 'test-results', 'bench');

/** The data that the last run published. */
export const published = (name: string) => JSON.parse(readFileSync(path.join(folder, `${name}.json`), 'utf8'));

/** Prints the report and saves it with its data. `write` also puts it between its marks in docs/benchmark.md. */
export async function publish(name: string, markdown: string, data: unknown, write: boolean) {
  const page = path.join(checkout, 'docs', 'benchmark.md');
  const tidy = async (text: string) => format(text, { ...(await resolveConfig(page)), parser: 'markdown' });
  const report = await tidy(markdown);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, `${name}.md`), report);
  writeFileSync(path.join(folder, `${name}.json`), JSON.stringify(data, undefined, 1));
  console.log(`${report}\nSaved, with every answer, in ${path.relative(checkout, folder)}/${name}.md and .json`);
  if (!write) return;
  const marked = new RegExp(`(<!-- ${name}: start -->)[^]*(<!-- ${name}: end -->)`);
  const text = readFileSync(page, 'utf8');
  if (!marked.test(text)) throw new Error(`${page} has no marks for "${name}"`);
  writeFileSync(page, await tidy(text.replace(marked, (_all, start, end) => `${start}\n\n${report}\n${end}`)));
}
