// Copilot CLI's own `lsp` tool, called by a scripted model in one long turn.
import { EventEmitter, once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { runCopilot } from '../../support/copilot-cli';
import { placesIn } from '../../support/places';
import { newsIn, type Step } from '../../support/scripted-model';
import { type Contender, type Reply, replyOf, timed } from '../contender';

const MAX_CALLS = 2000;
const OPERATIONS =
  /^(goTo(Definition|Implementation)|findReferences|hover|(document|workspace)Symbol|(incoming|outgoing)Calls)$/;

const references = (text: string) => placesIn(text.replace(/^ {2}(\S+):$/gm, '$1').replace(/^ +\d+:\d+/gm, '$& '));
const callSites = (text: string) =>
  [...text.matchAll(/ - (\S+):\d+ \[calls at: (.*)\]/g)].flatMap(([, file, lines]) =>
    lines.match(/\d+/g).map((line) => `${file}:${line}`),
  );

/** How long each tool call took by Copilot's own log, which leaves out its exchanges with the model. */
function loggedTimes(home: string) {
  const sessions = path.join(home, '.copilot', 'session-state');
  const log = readdirSync(sessions, { recursive: true, encoding: 'utf8' }).find((file) =>
    file.endsWith('events.jsonl'),
  );
  const events = readFileSync(path.join(sessions, log), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const times = (type: string) =>
    events.filter((event) => event.type === type).map(({ timestamp }) => Date.parse(timestamp));
  const starts = times('tool.execution_start');
  return times('tool.execution_complete').map((end, index) => end - starts[index]);
}

export const copilot =
  (options: 'plainOptions' | 'tunedOptions'): Contender =>
  async (sandbox, language) => {
    const [command, ...args] = language.command;
    const server = {
      command,
      args,
      fileExtensions: { [language.extension]: language.id },
      initializationOptions: language[options],
    };
    sandbox.write({
      [path.join(sandbox.home, '.copilot', 'lsp-config.json')]: JSON.stringify({ lspServers: { server } }),
    });
    const model = new EventEmitter();
    const step: Step = async (request) => {
      const next = once(model, 'reply');
      model.emit('told', newsIn(request));
      return (await next)[0];
    };
    const turn = runCopilot({ cwd: sandbox.folder, env: sandbox.env, script: Array(MAX_CALLS).fill(step) });
    const told = async (): Promise<string> =>
      (
        await Promise.race([once(model, 'told'), turn.then(() => Promise.reject(new Error('Copilot ended its turn')))])
      )[0];
    const replies: Reply[] = [];
    await timed(told);

    return {
      async ask({ operation, name, file, line, character, byName }) {
        if (byName || !OPERATIONS.test(operation)) return undefined;
        model.emit('reply', {
          tool: 'lsp',
          input: { operation, file: sandbox.path(file), line, character, query: name },
        });
        const { milliseconds, value } = await timed(told);
        const text = value.replaceAll(`${sandbox.folder}/`, '');
        const reply = replyOf(milliseconds, text, operation === 'incomingCalls' ? callSites(text) : references(text));
        replies.push(reply);
        return Object.assign(reply, { flagged: /^(Output too large|LSP .* failed|Error|Failed)/.test(text) });
      },
      async close() {
        model.emit('reply', { say: 'Done.' });
        await timed(() => turn);
        const times = loggedTimes(sandbox.home);
        if (times.length !== replies.length)
          throw new Error(`Copilot logged ${times.length} of ${replies.length} calls`);
        for (const [index, reply] of replies.entries()) reply.milliseconds = times[index];
      },
    };
  };
