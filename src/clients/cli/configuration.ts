import type { Command } from 'commander';
import { InstallProgressNotification, InstallRequest, ValidateRequest } from '../../engine/protocol';
import { EXIT, fileArgument, print, withEngine } from './output';

export function addConfigurationCommands(program: Command): void {
  program
    .command('validate [file]')
    .description("check an lsp.json, or all of the folder's and yours")
    .action(async (file: string | undefined, _options: object, command: Command) => {
      const answer = await withEngine(command, (link) =>
        link.ask(ValidateRequest, { file: file && fileArgument(command, file) }),
      );
      print(answer);
      if ('rejects' in answer && answer.rejects) process.exitCode = EXIT.findings;
    });
  program
    .command('install <name>')
    .description('install a built-in server, by its name or its language')
    .action(async (name: string, _options: object, command: Command) => {
      const answer = await withEngine(command, async (link) => {
        (await link.connection()).onNotification(InstallProgressNotification, ({ message }) => console.error(message));
        return link.ask(InstallRequest, { name });
      });
      print(answer);
    });
}
