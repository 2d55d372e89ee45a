// The schema that gives an editor completion, hover text and snippets. It has no rule that can fail: the engine reports
// every fault, with its consequence and a fix, and a schema's warning would repeat it.
import * as z from 'zod';
import { CATALOG, type CatalogServer } from '../config/catalog';
import { COPILOT_SPELLINGS, entrySchema, optionsSchema } from '../config/schema';

type Hints = Record<string, unknown>;

const snippet = (label: string, body: unknown): Hints => ({ defaultSnippets: [{ label, body }] });

const NEW_ENTRY = {
  command: '${1:program}',
  args: ['${2:--stdio}'],
  extensionToLanguage: { '.${3:ext}': '${4:language}' },
};
/** For the keys that have no default to insert. */
const KEY_SNIPPETS: Record<string, Hints> = {
  command: snippet('A program', '${1:program}'),
  extensionToLanguage: snippet('An extension and its language', { '.${1:ext}': '${2:language}' }),
  description: snippet('A description', '$1'),
};

function hintsFor(schema: z.ZodObject): Record<string, Hints> {
  const properties = Object.entries(z.toJSONSchema(schema, { io: 'input' }).properties ?? {});
  return Object.fromEntries(
    properties.map(([key, property]) => {
      const { description, default: fallback, type, enum: choices } = property as z.core.JSONSchema.JSONSchema;
      const examples = (type === 'boolean' ? [true, false] : choices)?.filter((choice) => choice !== fallback);
      const shown = fallback === undefined ? '' : `\n\nDefault: \`${JSON.stringify(fallback)}\``;
      const markdownDescription = `${description}${shown}`;
      return [key, { description, markdownDescription, default: fallback, examples, ...KEY_SNIPPETS[key] }];
    }),
  );
}

/** A leading ^ has the editor insert the text as it is, which is the only way to keep a `$` from being a variable. */
const literal = (word: string): string =>
  word.includes('$') ? `^${JSON.stringify(word).replaceAll('$', '\\$')}` : word;

function catalogHints({ name, homepage, install, entry }: CatalogServer): Hints {
  const { description, command, args = [], ...rest } = entry;
  const whole = { command, args: args.length > 0 ? args.map(literal) : undefined, ...rest };
  // A whole entry would replace the built-in one, and with it the copy that we ship.
  const body = install.kind === 'shipped' ? { settings: '^{$1}' } : whole;
  return {
    markdownDescription: `${description}: [${name}](${homepage}). It is built in, so an entry is needed only to change it.`,
    allOf: [{ $ref: '#/definitions/entry' }],
    ...snippet(name, body),
  };
}

export function jsonSchema(): string {
  const keys = hintsFor(entrySchema);
  const spellings = [...COPILOT_SPELLINGS].map(([spelling, key]): [string, Hints] => [
    spelling,
    { markdownDescription: `Copilot CLI's spelling of \`${key}\`.`, doNotSuggest: true },
  ]);
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    $comment:
      'Written by `npm run generate`. It guides an editor and rejects nothing: `sextant validate` checks a file.',
    title: 'lsp.json',
    allowComments: true,
    allowTrailingCommas: true,
    ...snippet('An lsp.json', { lspServers: '^{\n\t\t$1\n\t}' }),
    properties: {
      lspServers: {
        markdownDescription:
          'Language servers by name. The first that claims a file answers for it. An entry replaces a lower one of the same name; with neither `command` nor `extensionToLanguage` it adjusts it.',
        default: {},
        properties: Object.fromEntries(CATALOG.map((server) => [server.name, catalogHints(server)])),
        additionalProperties: { allOf: [{ $ref: '#/definitions/entry' }], ...snippet('A new server', NEW_ENTRY) },
      },
      options: {
        markdownDescription: 'What the extension and the command line share. Read only from `~/.mework/lsp.json`.',
        default: {},
        properties: hintsFor(optionsSchema),
      },
    },
    definitions: { entry: { properties: { ...keys, ...Object.fromEntries(spellings) } } },
  };
  return `${JSON.stringify(schema, null, 2)}\n`;
}
