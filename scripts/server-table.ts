import { readFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { commandLineOf } from '../src/config/availability';
import { CATALOG, type CatalogServer } from '../src/config/catalog';
import { CASES } from '../test/catalog/cases';

const IN_MAIN_SUITE = [
  'rust-analyzer',
  'typescript-language-server',
  'pyright',
  'gopls',
  'clangd',
  'lua-language-server',
  'bash-language-server',
];
const TABLE = /(<!-- Written by `npm run generate`. -->\n).*(\n<!-- End of the table. -->)/s;

function installOf({ install }: CatalogServer): string {
  if (install.kind === 'shipped') return 'Shipped';
  if (install.kind === 'manual') return install.how.charAt(0).toUpperCase() + install.how.slice(1);
  const [name, version] =
    install.kind === 'go' ? [install.module, install.version] : Object.entries(install.packages)[0];
  return `**Sextant**: \`${name}@${version}\``;
}

function rowOf(server: CatalogServer): string[] {
  const { name, homepage, entry, hardened } = server;
  const isRun = IN_MAIN_SUITE.includes(name) || CASES.some((each) => each.name === name);
  return [
    `[${name}](${homepage})`,
    Object.keys(entry.extensionToLanguage).join(' '),
    isRun ? 'yes' : 'no',
    hardened ? 'yes' : '',
    installOf(server),
    `\`${commandLineOf(entry)}\``,
    (entry.rootMarkers ?? []).map((marker) => `\`${marker}\``).join(' '),
  ];
}

/** The page, with its table made from the catalog. */
export async function withServerTable(page: string): Promise<string> {
  const heads = ['Name', 'Files', 'Tested', 'Runs untrusted', 'Install', 'Command', 'Root markers'];
  const table = [heads, heads.map(() => '---'), ...CATALOG.map(rowOf)].map((cells) => `| ${cells.join(' | ')} |`);
  const text = readFileSync(page, 'utf8').replace(TABLE, (_, start, end) => `${start}\n${table.join('\n')}\n${end}`);
  return format(text, { ...(await resolveConfig(page)), filepath: page });
}
