import * as z from 'zod';
import manifest from '../package.json';
import { EDIT_DESCRIPTION, QUERY_DESCRIPTION } from '../src/tools/descriptions';
import { editInput, queryInput } from '../src/tools/schemas';

const SOURCES = {
  lsp: { description: QUERY_DESCRIPTION, input: queryInput },
  lsp_edit: { description: EDIT_DESCRIPTION, input: editInput },
};

/** package.json, with what the model sees of each language model tool taken from src/tools. */
export function manifestWithTools(): string {
  const languageModelTools = manifest.contributes.languageModelTools.map((tool) => {
    const { description, input } = SOURCES[tool.name];
    const inputSchema = z.toJSONSchema(input, {
      io: 'input',
      // zod's bound on every integer would only cost tokens.
      override: ({ jsonSchema }) => jsonSchema.maximum === Number.MAX_SAFE_INTEGER && delete jsonSchema.maximum,
    });
    delete inputSchema.$schema;
    return { ...tool, modelDescription: description, inputSchema };
  });
  return `${JSON.stringify({ ...manifest, contributes: { ...manifest.contributes, languageModelTools } }, null, 2)}\n`;
}
