// Sextant's tools through each of its three clients. Only the text that an agent gets is judged.
import { findingsIn } from '../../checks/agent';
import { startEditor } from '../../support/editor';
import { placesIn } from '../../support/places';
import { CLI, type Sandbox } from '../../support/sandbox';
import {
  type Contender,
  lineOf,
  type Question,
  type Reply,
  replyOf,
  type Session,
  timed,
  together,
} from '../contender';
import { connectMcp } from './mcp-client';

type Input = { operation: string } & Record<string, unknown>;
type Call = (tool: string, input: Input) => Promise<{ milliseconds: number; value: string }>;
const MAX_PAGES = 20;

/** `file:line` of each error in an answer or a hook's text. */
export const errorsIn = (text: string) =>
  findingsIn(text.replace(/^ {2}\d+:\d+ warning .*\n?/gm, '')).map((finding) => finding.split(' ')[0]);
export const isFlagged = (text: string) => /^(Incomplete|Ambiguous|Unavailable):/m.test(text);

function inputFor({ operation, name, file, line, character, byName }: Question): Input {
  if (byName) return { operation, symbol: name };
  if (operation === 'status') return { operation };
  if (operation === 'workspaceSymbol') return { operation, query: name };
  if (operation === 'documentSymbol' || operation === 'diagnostics') return { operation, filePath: file };
  const edit = operation === 'rename' && { newName: `${name}Renamed`, preview: true };
  return { operation, filePath: file, line, character, ...edit };
}

function sessionOver(sandbox: Sandbox, call: Call, close: Session['close']): Session {
  /** Every page of a long answer counts, in time too. */
  async function whole(input: Input, places: (text: string) => string[]) {
    const pages: Reply[] = [];
    let offset: string | undefined;
    do {
      const tool = input.operation === 'rename' ? 'lsp_edit' : 'lsp';
      const { milliseconds, value } = await call(tool, { ...input, ...(offset && { offset: Number(offset) }) });
      pages.push({ ...replyOf(milliseconds, value, places(value)), flagged: isFlagged(value) });
      offset = /offset=(\d+)\s*$/.exec(value)?.[1];
    } while (offset && pages.length < MAX_PAGES);
    return together(pages);
  }

  return {
    async ask(question) {
      const lines = (text: string) => placesIn(text).map(lineOf);
      const places = { incomingCalls: lines, diagnostics: errorsIn }[question.operation] ?? placesIn;
      const reply = await whole(inputFor(question), places);
      if (!question.byName || !reply.text.startsWith('Ambiguous:')) return reply;
      const narrowed = await whole({ ...inputFor(question), filePath: question.file }, places);
      return together([{ ...reply, places: [], flagged: false }, narrowed]);
    },
    knowsOldErrors: true,
    check({ file, text }) {
      sandbox.write({ [file]: text });
      return whole({ operation: 'checkEdits' }, errorsIn);
    },
    close,
  };
}

export const mcp: Contender = async (sandbox) => {
  const { call, close } = await connectMcp(sandbox, [CLI, 'mcp']);
  // An agent connects when it starts, long before its first question.
  await sandbox.status();
  return sessionOver(sandbox, call, close);
};

const flagOf = (key: string) => (key === 'filePath' ? '--file' : `--${key.replace(/[A-Z]/, '-$&').toLowerCase()}`);

export const commandLine: Contender = async (sandbox) => {
  const call: Call = (_tool, { operation, ...fields }) => {
    const args = Object.entries(fields).flatMap(([key, value]) =>
      value === true ? [flagOf(key)] : [flagOf(key), `${value}`],
    );
    return timed(async () => (await sandbox.cli([operation, ...args])).stdout);
  };
  return sessionOver(sandbox, call, async () => undefined);
};

export const vscode: Contender = async (sandbox) => {
  const editor = await startEditor({ folder: sandbox.folder, home: sandbox.home, environment: sandbox.env });
  await editor.run(async (vscode) => {
    vscode.lm.registerTool('empty', {
      invoke: () => new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart('Nothing.')]),
    });
  });
  const call: Call = (tool, input) =>
    editor.run(
      async (vscode, tool, input) => {
        const start = performance.now();
        const { content } = await vscode.lm.invokeTool(tool, { input, toolInvocationToken: undefined });
        return { milliseconds: performance.now() - start, value: content.map((part) => part['value']).join('') };
      },
      tool,
      input,
    );
  await call('lsp', { operation: 'status' }).catch((error) => editor.close().then(() => Promise.reject(error)));
  const session = sessionOver(sandbox, call, editor.close);
  return {
    ...session,
    // The writing tool waits for the user's consent.
    ask: async (question) => (question.operation === 'rename' ? undefined : session.ask(question)),
    askNothing: () => call('empty', { operation: '' }).then(({ milliseconds, value }) => replyOf(milliseconds, value)),
  };
};
