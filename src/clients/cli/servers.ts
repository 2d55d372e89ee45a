import type { Command } from 'commander';
import {
  FolderRequest,
  RestartRequest,
  StopRequest,
  TrustRequest,
  WhichRequest,
  type Answer,
} from '../../engine/protocol';
import { findEngineSocket } from '../engine-socket';
import type { EngineLink } from '../link';
import { confirm, fileArgument, hasTerminal, print, withEngine } from './output';

/** Asks the user at the terminal, then adds the folder to `trustedWorkspaces`. */
export async function askForTrust(link: EngineLink): Promise<Answer> {
  const folder = await (await link.connection()).sendRequest(FolderRequest);
  if (await confirm(`Language servers run a project's code. Trust ${folder} and all below it?`)) {
    return link.ask(TrustRequest, { remove: false });
  }
  const cause = hasTerminal() ? 'You did not agree.' : 'Only a person at a terminal can trust a folder.';
  return { status: 'unavailable', text: `Unavailable: ${cause} The trust in ${folder} is unchanged.` };
}

export function addServerCommands(program: Command): void {
  program
    .command('which <file>')
    .description('which server answers for a file')
    .action(async (file: string, _options: object, command: Command) => {
      print(await withEngine(command, (link) => link.ask(WhichRequest, { file: fileArgument(command, file) })));
    });
  program
    .command('restart [name]')
    .description("restart one server, or all of the folder's")
    .action(async (name: string | undefined, _options: object, command: Command) => {
      print(await withEngine(command, (link) => link.ask(RestartRequest, { name })));
    });
  program
    .command('stop')
    .description("stop the folder's servers, and the engine if nothing else uses it")
    .action(async (_options: object, command: Command) => {
      const running = (await findEngineSocket())?.destroy();
      print(
        running
          ? await withEngine(command, (link) => link.ask(StopRequest, {}))
          : { status: 'ok', text: 'Nothing is running.' },
      );
    });
  program
    .command('trust')
    .description("let the folder's language servers and lsp.json run")
    .option('--remove', 'take the trust back')
    .action(async ({ remove }: { remove?: boolean }, command: Command) => {
      print(await withEngine(command, (link) => (remove ? link.ask(TrustRequest, { remove }) : askForTrust(link))));
    });
}
