import * as z from 'zod';
import { EDIT_OPERATIONS, QUERY_OPERATIONS } from './descriptions';

const position = z.number().int().min(1);
const target = {
  symbol: z
    .string()
    .max(1000)
    .optional()
    .describe('A name, plain or qualified (Cart.total, Cart::total). Enough by itself: no file or position needed.'),
  filePath: z
    .string()
    .max(4096)
    .optional()
    .describe('Absolute, or relative to the workspace folder. For diagnostics also a folder; none means everything.'),
  line: position.optional().describe('1-based. With symbol, it may be a few lines off.'),
  character: position.optional().describe('1-based, in UTF-16 units. Needed only when symbol is not given.'),
};
const offset = z.number().int().min(0).optional().describe('Where a cut answer goes on, as its last line says.');

export const queryInput = z.object({
  operation: z.enum(QUERY_OPERATIONS).describe('What to ask.'),
  ...target,
  query: z.string().max(1000).optional().describe('For workspaceSymbol: a name or part of one.'),
  depth: z.number().int().min(1).max(5).optional().describe('For calls and types: levels of the tree, 1 to 5.'),
  offset,
});
export type QueryInput = z.infer<typeof queryInput>;

export const editInput = z.object({
  operation: z.enum(EDIT_OPERATIONS).describe('What to change.'),
  ...target,
  newName: z.string().max(1000).optional().describe('For rename: the new name.'),
  newPath: z.string().max(4096).optional().describe('For moveFile: where filePath goes. It must not exist.'),
  title: z.string().max(1000).optional().describe('For applyCodeAction: a title that codeActions listed.'),
  preview: z.boolean().optional().describe('Return the diff and change nothing.'),
  offset,
});
export type EditInput = z.infer<typeof editInput>;
