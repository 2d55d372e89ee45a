// The files that are made from the source. `npm run generate` writes them, and a test fails when one is behind.
import path from 'node:path';
import { jsonSchema } from '../src/authoring/json-schema';
import { manifestWithTools } from './manifest-tools';
import { withServerTable } from './server-table';

const checkout = path.resolve(__dirname, '..');
const serversPage = path.join(checkout, 'docs', 'servers.md');

export async function generatedFiles(): Promise<Map<string, string>> {
  return new Map([
    [path.join(checkout, 'media', 'lsp.schema.json'), jsonSchema()],
    [serversPage, await withServerTable(serversPage)],
    [path.join(checkout, 'package.json'), manifestWithTools()],
  ]);
}
