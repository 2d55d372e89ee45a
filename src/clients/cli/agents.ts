import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { Argument, type Command } from 'commander';
import { StatusRequest } from '../../engine/protocol';
import { bundled } from '../../platform/locations';
import { canonical, isInside } from '../../platform/paths';
import type { EngineLink } from '../link';
import { keepPointerCurrent } from '../pointer';
import { AGENT_NAMES, setUpAgent, type Agent } from '../setup';
import { withEngine } from './output';
import { askForTrust } from './servers';

/** The set-up is complete whatever the answer, so a no is not a failure. */
async function offerTrust(link: EngineLink): Promise<string | undefined> {
  const { folder, trusted } = await (await link.connection()).sendRequest(StatusRequest, {});
  if (trusted) return undefined;
  // Set-up is often run from the home folder, and trusting that would trust every download.
  const answer = isInside(folder, canonical(homedir())) ? undefined : await askForTrust(link);
  return answer?.status === 'ok'
    ? answer.text
    : 'Most servers start only in a trusted folder: run "sextant trust" in a project to trust it.';
}

export function addAgentCommands(program: Command): void {
  program
    .command('setup')
    .description('register the MCP server and the hooks with an agent')
    .addArgument(new Argument('<agent>', 'Copilot CLI or Claude Code').choices(Object.keys(AGENT_NAMES)))
    .option('--remove', 'take them out again')
    .action(async (agent: Agent, { remove }: { remove?: boolean }, command: Command) => {
      keepPointerCurrent('cli');
      const { headline, details } = setUpAgent(agent, { remove });
      console.log([headline, ...details].join('\n  '));
      const trust = remove ? undefined : await withEngine(command, offerTrust);
      if (trust) console.log(trust);
    });
  // Only a call with further arguments gets here, and a hook must not fail over those.
  program
    .command('hook')
    .description("answer an agent's hook: its JSON on stdin, the reply on stdout")
    .allowUnknownOption()
    .allowExcessArguments()
    .action(() => void createRequire(__filename)(bundled('hook.js')));
}
