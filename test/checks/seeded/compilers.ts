import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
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

/** Parsing the standard library takes longer than checking the project. */
const libraries = new Map<string, ts.SourceFile>();

/** What `tsc --noEmit` reports, with type errors even beside a syntax error. */
export async function tscErrors(root: string): Promise<CompilerError[]> {
  const { config } = ts.readConfigFile(path.join(root, 'tsconfig.json'), ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const host = ts.createCompilerHost(options);
  const getSourceFile: typeof host.getSourceFile = (name, ...rest) => {
    const file = libraries.get(name) ?? host.getSourceFile(name, ...rest);
    if (!name.startsWith(root)) libraries.set(name, file);
    return file;
  };
  const program = ts.createProgram(fileNames, options, { ...host, getSourceFile });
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

export async function pyrightErrors(root: string, env: NodeJS.ProcessEnv): Promise<CompilerError[]> {
  // It exits 1 when it finds errors.
  const { stdout } = await promisify(execFile)('pyright', ['--outputjson'], {
    cwd: root,
    env,
    maxBuffer: 2 ** 28,
  }).catch((error) => error);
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
