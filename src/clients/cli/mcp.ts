import { createRequire } from 'node:module';
import type { Command } from 'commander';
import { bundled } from '../../platform/locations';
import type * as Mcp from '../mcp/main';
import { keepPointerCurrent } from '../pointer';
import { rootOf } from './output';

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('serve the tools over MCP on stdio')
    .action((_options: object, command: Command) => {
      keepPointerCurrent('cli');
      // A bundle of its own, so that no other command pays for loading the SDK.
      (createRequire(__filename)(bundled('mcp.js')) as typeof Mcp).serveMcp(rootOf(command));
    });
}
