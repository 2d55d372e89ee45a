import { Command } from 'commander';
import { VERSION } from '../../platform/locations';
import { messageOf } from '../../platform/report';
import { addAgentCommands } from './agents';
import { addConfigurationCommands } from './configuration';
import { addCheckCommand } from './check';
import { addEditCommands } from './edits';
import { addMcpCommand } from './mcp';
import { EXIT } from './output';
import { addQueryCommands } from './queries';
import { addServerCommands } from './servers';

const program = new Command('sextant')
  .description("A compiler's view of the code, for agents and people.")
  .version(VERSION)
  .option('--root <folder>', 'the workspace (default: the open window\'s folder, else the git top level, else ".")')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.ok : EXIT.usage));

for (const addCommands of [
  addQueryCommands,
  addEditCommands,
  addCheckCommand,
  addServerCommands,
  addConfigurationCommands,
  addMcpCommand,
  addAgentCommands,
])
  addCommands(program);

// As in `sextant … | head`.
process.stdout.on('error', () => undefined);
program.parseAsync().catch((error: unknown) => {
  console.error(`Unavailable: ${messageOf(error)}`);
  process.exitCode = EXIT.qualified;
});
