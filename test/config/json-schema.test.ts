// The schema, as read by the library behind VS Code's JSON support.
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getLanguageService, TextDocument } from 'vscode-json-languageservice';
import { generatedFiles } from '../../scripts/generated-files';
import { jsonSchema } from '../../src/authoring/json-schema';
import { CATALOG } from '../../src/config/catalog';
import { entrySchema, optionsSchema } from '../../src/config/schema';
import { machine } from './fixture';

const service = getLanguageService({
  clientCapabilities: { textDocument: { hover: { contentFormat: ['markdown'] } } },
});
service.configure({ schemas: [{ uri: 'schema:lsp', fileMatch: ['*'], schema: JSON.parse(jsonSchema()) }] });

function open(marked) {
  const document = TextDocument.create('file:///lsp.json', 'json', 0, marked.replace('$0', ''));
  return [document, document.positionAt(marked.indexOf('$0')), service.parseJSONDocument(document)] as const;
}
const complete = async (marked) => (await service.doComplete(...open(marked))).items;
const labels = async (marked) => (await complete(marked)).map(({ label }) => label).sort();

test('the generated files are current (`npm run generate`)', async () => {
  for (const [file, content] of await generatedFiles()) expect(readFileSync(file, 'utf8'), file).toBe(content);
});

test('completion offers every key, option and choice', async () => {
  for (const name of ['mine', 'zls']) {
    expect(await labels(`{"lspServers": {"${name}": {$0}}}`)).toEqual(Object.keys(entrySchema.shape).sort());
  }
  expect(await labels('{"options": {$0}}')).toEqual(Object.keys(optionsSchema.shape).sort());
  expect(await labels('{"options": {"editChecks": $0}}')).toEqual(['"handBack"', '"inform"', '"off"']);
});

test('hover gives the meaning and the default', async () => {
  const { contents } = await service.doHover(...open('{"lspServers": {"zls": {"max$0Restarts": 1}}}'));
  expect(JSON.stringify(contents)).toMatch(/started again.*Default: `3`/);
});

test("each catalog server's snippet is a working entry", async () => {
  const m = machine();
  const items = await complete('{"lspServers": {$0}}');
  expect(items.map(({ label }) => label)).toEqual(CATALOG.map(({ name }) => name));
  for (const { entry } of CATALOG) m.program(`bin/${entry.command}`);
  for (const { insertText } of items) {
    const typed = insertText.replace(/\\([$}\\])|\$\d|\$\{\w+\}/g, '$1');
    const review = m.review(`{"lspServers": {${typed}}}`, undefined, { env: { PSES_BUNDLE_PATH: '/pses' } });
    expect(review.findings, typed).toEqual([]);
    expect(review.file.declarations).toHaveLength(1);
  }
});

test('the schema finds fault with nothing, since the engine does', async () => {
  const keys = fc.constantFrom(...Object.keys({ ...entrySchema.shape, ...optionsSchema.shape }), 'other');
  const object = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.dictionary(keys, fc.jsonValue({ maxDepth: 1 })));
  await fc.assert(
    fc.property(object, async (value) => {
      const text = JSON.stringify({ lspServers: { zls: value, 'a b': value }, options: value });
      const [document, , parsed] = open(`// comment\n${text.replace(/}$/, ',}')}`);
      expect(await service.doValidation(document, parsed, { comments: 'error', trailingCommas: 'error' })).toEqual([]);
    }),
    { seed: 1 },
  );
});
