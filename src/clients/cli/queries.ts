import { InvalidArgumentError, type Command } from 'commander';
import { QueryRequest } from '../../engine/protocol';
import { QUERY_OPERATIONS } from '../../tools/descriptions';
import { fileArgument, print, withEngine } from './output';

const SUMMARIES: Record<(typeof QUERY_OPERATIONS)[number], string> = {
  goToDefinition: 'where a symbol is defined',
  goToTypeDefinition: "where a symbol's type is defined",
  goToImplementation: 'what implements an interface or a method',
  findReferences: 'every use of a symbol, and its declaration',
  hover: "a symbol's type and documentation",
  documentSymbol: "a file's outline",
  workspaceSymbol: 'search symbols by part of their name',
  prepareCallHierarchy: 'the function at a place',
  incomingCalls: 'who calls a function, and with what',
  outgoingCalls: 'what a function calls',
  supertypes: 'what a type extends or implements',
  subtypes: 'what extends or implements a type',
  readSymbol: "a declaration's whole source",
  diagnostics: 'errors and warnings in a file, a folder or the workspace',
  checkEdits: 'the errors that were introduced since HEAD',
  codeActions: 'the fixes and refactorings at a place',
  status: 'every server, and its state',
};

export function integerIn(least: number, most: number = Infinity): (written: string) => number {
  return (written) => {
    const value = /^\d+$/.test(written) ? Number(written) : NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${least}${most === Infinity ? '' : ` to ${most}`}.`);
  };
}

export interface TargetOptions {
  file?: string;
  json?: boolean;
}

export function withTargetOptions(command: Command): Command {
  return command
    .option('--symbol <name>', 'a name, plain or qualified')
    .option('--file <path>', 'a file')
    .option('--line <n>', 'from 1', integerIn(1))
    .option('--character <n>', 'from 1', integerIn(1))
    .option('--offset <n>', 'where a cut answer goes on', integerIn(0))
    .option('--json', 'print the status, the text and every row as JSON');
}

/** The tool's input for a command that is named after its operation. */
export function inputOf(command: Command): object {
  const { file, ...fields } = command.opts<TargetOptions>();
  return { ...fields, operation: command.name(), filePath: file && fileArgument(command, file) };
}

export function addQueryCommands(program: Command): void {
  for (const operation of QUERY_OPERATIONS) {
    withTargetOptions(program.command(operation).description(SUMMARIES[operation]))
      .option('--query <text>', 'for workspaceSymbol')
      .option('--depth <n>', 'levels of calls or types', integerIn(1, 5))
      .action(async ({ json }: TargetOptions, command: Command) => {
        print(
          await withEngine(command, (link) => link.ask(QueryRequest, { input: inputOf(command), rows: json })),
          json,
        );
      });
  }
}
