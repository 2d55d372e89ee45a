import type { Command } from 'commander';
import { CheckRequest } from '../../engine/protocol';
import { EXIT, print, withEngine } from './output';
import { integerIn } from './queries';

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('the errors and warnings that the working tree introduced; exits 1 if there are new errors')
    .option('--since <revision>', 'the commit, branch or tag to compare with', 'HEAD')
    .option('--offset <n>', 'where a cut answer goes on', integerIn(0))
    .option('--json', 'print the status, the text and every row as JSON')
    .action(async ({ json, ...params }: { since: string; offset?: number; json?: boolean }, command: Command) => {
      const answer = await withEngine(command, (link) => link.ask(CheckRequest, { ...params, rows: json }));
      print(answer, json);
      if ('newErrors' in answer && answer.newErrors > 0) process.exitCode = EXIT.findings;
    });
}
