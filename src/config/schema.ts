// The shape of lsp.json. The editor's JSON schema is generated from it, so each description is hover text.
import * as z from 'zod';

/** What a timer can hold: a longer one fires at once. */
const LONGEST_TIMEOUT = 2 ** 31 - 1;

const text = (error: string): z.ZodString =>
  z.string({ error }).refine((value) => !value.includes('\0'), 'must not hold a NUL character');
const filled = (error: string): z.ZodString => text(error).regex(/\S/, 'must not be empty');
const flag = (): z.ZodBoolean => z.boolean({ error: 'must be true or false' });
const list = (item: z.ZodString): z.ZodArray<z.ZodString> => z.array(item, { error: 'must be an array of strings' });
const milliseconds = (least: number): z.ZodInt =>
  z
    .int({ error: `must be a whole number of milliseconds, from ${least} to ${LONGEST_TIMEOUT}` })
    .min(least)
    .max(LONGEST_TIMEOUT);
const oneOf = <const Values extends string[]>(...values: Values): z.ZodEnum<z.util.ToEnum<Values[number]>> =>
  z.enum(values, { error: `must be ${values.map((value) => `"${value}"`).join(' or ')}` });

const VARIABLES = '`${VAR}`, `${VAR:-default}` and `${workspaceFolder}` expand.';

export const entrySchema = z.object({
  command: filled('must be one string, with the arguments in "args"').describe(
    `The program to start: a name on PATH, or a path (a relative one starts at the folder). It is run directly, never through a shell. ${VARIABLES}`,
  ),
  args: list(text('must be a string')).default([]).describe(`The program's arguments, one string each. ${VARIABLES}`),
  extensionToLanguage: z
    .record(z.string(), filled('must be a language id, such as "rust"'), {
      error: 'must map extensions to language ids, such as { ".rs": "rust" }',
    })
    .refine((map) => Object.keys(map).length > 0, 'must not be empty')
    .describe(
      'The files that the server answers for, each with its language id. `rs`, `.rs` and `.RS` are one key, and a key with no leading dot also matches a whole file name (`Dockerfile`). The longest matching key wins.',
    ),
  env: z
    .record(z.string(), text('must be a string'), { error: 'must map names to strings' })
    .default({})
    .describe(
      `Added to the server's environment. Credentials are kept from servers unless passed on here. ${VARIABLES}`,
    ),
  initializationOptions: z.unknown().default({}).describe('Sent to the server with `initialize`.'),
  settings: z
    .record(z.string(), z.unknown(), { error: 'must be an object' })
    .optional()
    .meta({ default: {} })
    .describe(
      'Sent after start, and served by section on `workspace/configuration`. Nested and dotted keys are alike.',
    ),
  workspaceFolder: filled('must be a path')
    .optional()
    .meta({ default: '${workspaceFolder}' })
    .describe(
      `The folder that the server indexes. It overrides \`rootMarkers\`, and a relative path starts at the folder. ${VARIABLES}`,
    ),
  rootMarkers: list(filled('must be a file name'))
    .default([])
    .describe('File names, or globs, that mark a project root. The outermost marked folder above a file wins.'),
  startupTimeout: milliseconds(1).default(30_000).describe('Milliseconds that the server has to answer `initialize`.'),
  shutdownTimeout: milliseconds(1)
    .default(5000)
    .describe('Milliseconds that the server has to exit before it is killed.'),
  requestTimeout: milliseconds(1).default(30_000).describe('Milliseconds that the server has to answer one request.'),
  restartOnCrash: flag().default(true).describe('Whether the server is started again after a crash.'),
  maxRestarts: z
    .int({ error: 'must be a whole number, 0 or more' })
    .min(0)
    .default(3)
    .describe('How many times the server is started again before it counts as failed.'),
  diagnostics: flag().default(true).describe('`false`: no errors or warnings from this server. Navigation stays.'),
  diagnosticsOnly: flag()
    .default(false)
    .describe('`true`: a linter beside the main server. It claims no file, and adds its findings.'),
  enabled: flag()
    .default(true)
    .describe('`false`: listed, never used. Alone, it turns off a lower entry of this name.'),
  description: text('must be a string').optional().describe('Shown in status.'),
  transport: oneOf('stdio').default('stdio').describe('How Sextant talks to the server. Only `stdio` is supported.'),
});

/** An entry with its defaults filled in. */
export type FullEntry = z.output<typeof entrySchema>;
/** The keys that someone wrote, under our spellings. */
export type WrittenEntry = Partial<FullEntry>;

export const COPILOT_SPELLINGS: ReadonlyMap<string, keyof FullEntry> = new Map([
  ['fileExtensions', 'extensionToLanguage'],
  ['rootUri', 'workspaceFolder'],
  ['requestTimeoutMs', 'requestTimeout'],
]);

export const optionsSchema = z.object({
  trustedWorkspaces: list(filled('must be a folder'))
    .default([])
    .describe('Folders that are trusted, with all below them: their lsp.json and their code may run. `~` expands.'),
  excludeRoots: list(filled('must be a folder or a glob'))
    .default([])
    .describe('Folders or globs where no server starts, with all below them. `~` expands.'),
  warmupTimeout: milliseconds(0)
    .default(60_000)
    .describe('Milliseconds that a call waits for a server that is starting or indexing.'),
  checkTimeout: milliseconds(0)
    .default(5000)
    .describe('Milliseconds that an edit check waits on a warm server, and the wait at the end of a turn.'),
  idleTimeout: milliseconds(0)
    .default(600_000)
    .describe('A server unused for this many milliseconds stops, and starts again on demand. 0: never.'),
  retryAfter: milliseconds(0)
    .default(60_000)
    .describe('A failed server is tried again after this many milliseconds. 0: only on restart or a changed entry.'),
  editChecks: oneOf('off', 'inform', 'handBack')
    .default('handBack')
    .describe('`off`: hooks do nothing. `inform`: they report after edits. `handBack`: at the end of a turn too.'),
  severity: oneOf('error', 'warning').default('warning').describe('The least severity that edit checks report.'),
  packageManager: oneOf('npm', 'pnpm', 'yarn')
    .default('npm')
    .describe('What installs servers. Sextant never falls back to another.'),
});

export const SERVER_NAME = /^[A-Za-z0-9_-]+$/;
export const SILENT_KEYS: ReadonlySet<string> = new Set(['$schema', '$comment', '_comment']);
