import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { EditRequest } from '../../engine/protocol';
import { print, rootOf, withEngine } from './output';
import { inputOf, withTargetOptions, type TargetOptions } from './queries';

interface EditOptions extends TargetOptions {
  newPath?: string;
}

export function addEditCommands(program: Command): void {
  const commands = [
    withTargetOptions(program.command('rename'))
      .description('rename a symbol and all its references')
      .requiredOption('--new-name <name>', 'the new name'),
    withTargetOptions(program.command('moveFile'))
      .description('move a file, and update its imports')
      .requiredOption('--new-path <path>', 'where --file goes'),
    withTargetOptions(program.command('applyCodeAction'))
      .description('apply a fix or a refactoring')
      .requiredOption('--title <title>', 'a title that codeActions listed'),
  ];
  for (const command of commands) {
    command.option('--preview', 'print the diff, and change nothing').action(async (options: EditOptions) => {
      const input = { ...inputOf(command), newPath: newPathOf(command, options) };
      print(await withEngine(command, (link) => link.ask(EditRequest, { input }, { writes: true })), options.json);
    });
  }
}

/** It starts where `--file` does: at the current folder if that is where the file was found. */
function newPathOf(command: Command, { file = '', newPath }: EditOptions): string | undefined {
  const isFromHere = rootOf(command) === undefined && existsSync(file);
  // Joined, not resolved, which would drop a trailing slash.
  return newPath && isFromHere && !path.isAbsolute(newPath) ? path.join(process.cwd(), newPath) : newPath;
}
