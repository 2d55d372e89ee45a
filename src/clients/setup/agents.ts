// Where each terminal agent keeps a user's MCP servers and hooks, and how it spells them.
import { homedir } from 'node:os';
import path from 'node:path';
import { hookCommands } from './launcher';
import { hooks, mcpServer, type Registration } from './registrations';

export const AGENT_NAMES = { copilot: 'Copilot CLI', claude: 'Claude Code' } as const;
export type Agent = keyof typeof AGENT_NAMES;

export function registrationsFor(agent: Agent): Registration[] {
  return agent === 'copilot' ? copilot() : claude();
}

function copilot(): Registration[] {
  const folder = process.env['COPILOT_HOME'] || path.join(homedir(), '.copilot');
  const hook = (timeoutSec: number): object => ({ type: 'command', ...hookCommands(), timeoutSec });
  return [
    mcpServer(path.join(folder, 'mcp-config.json'), { type: 'local', tools: ['*'] }),
    hooks(path.join(folder, 'hooks', 'sextant.json'), hook, { grouped: false, header: { version: 1 } }),
  ];
}

function claude(): Registration[] {
  const moved = process.env['CLAUDE_CONFIG_DIR'];
  const { bash, powershell } = hookCommands();
  const command = process.platform === 'win32' ? { command: powershell, shell: 'powershell' } : { command: bash };
  const hook = (timeout: number): object => ({ type: 'command', ...command, timeout });
  return [
    mcpServer(path.join(moved || homedir(), '.claude.json'), { type: 'stdio' }),
    hooks(path.join(moved || path.join(homedir(), '.claude'), 'settings.json'), hook, { grouped: true }),
  ];
}
