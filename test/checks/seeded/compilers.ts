import { spawnSync } from 'node:child_process';
import path from 'node:path';
import ts from 'typescript';

export interface CompilerError {
  /** Relative to the project. */
  file: string;
  /** 1-based, like the character. */
  line: number;
  character: number;
  code: string;
  message: string;
}

/** What `tsc --noEmit` reports, with type errors even beside a syntax error. */
export function tscErrors(root: string): CompilerError[] {
  const { config } = ts.readConfigFile(path.join(root, 'tsconfig.json'), ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const program = ts.createProgram(fileNames, options);
  return fileNames
    .map((name) => program.getSourceFile(name))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .map(({ file, start, code, messageText }) => {
      const { line, character } = file.getLineAndCharacterOfPosition(start);
      const message = ts.flattenDiagnosticMessageText(messageText, ' ');
      return {
        file: path.relative(root, file.fileName),
        line: line + 1,
        character: character + 1,
        code: `${code}`,
        message,
      };
    });
}

export function pyrightErrors(root: string, env: NodeJS.ProcessEnv): CompilerError[] {
  const { stdout } = spawnSync('pyright', ['--outputjson'], { cwd: root, env, maxBuffer: 2 ** 28 });
  return JSON.parse(stdout.toString())
    .generalDiagnostics.filter(({ severity }) => severity === 'error')
    .map(({ file, range: { start }, rule = '', message }) => ({
      file: path.relative(root, file),
      line: start.line + 1,
      character: start.character + 1,
      code: rule,
      message,
    }));
}
