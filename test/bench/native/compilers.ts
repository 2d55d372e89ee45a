// The project's own compiler and TypeScript 7's server, asked the same of the files as they are on the disk.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import path from 'node:path';
import type ts from 'typescript';
import type { Location } from 'vscode-languageserver-protocol';
import type { Sandbox } from '../../support/sandbox';
import { typescriptPackage } from '../../support/toolchain';
import { type Target, timed } from '../contender';
import { type DirectClient, pullErrors, startServer } from '../contenders/direct-client';

export type Errors = Awaited<ReturnType<typeof pullErrors>>;
const isOwn = (place: string) => !/^(\.\.|file|bundled)|node_modules/.test(place);

export function ownCompiler(sandbox: Sandbox, folder: string) {
  const compiler: typeof ts = createRequire(import.meta.url)(folder);
  const { sys } = compiler;
  const host = { ...sys, onUnRecoverableConfigFileDiagnostic: () => undefined };
  const parse = () => compiler.getParsedCommandLineOfConfigFile(sandbox.path('tsconfig.json'), {}, host);
  let config = parse();
  const service = compiler.createLanguageService({
    ...sys,
    useCaseSensitiveFileNames: () => true,
    getCurrentDirectory: () => sandbox.folder,
    getCompilationSettings: () => config.options,
    getScriptFileNames: () => config.fileNames,
    getScriptVersion: (file) => sys.readFile(file) ?? '',
    getScriptSnapshot: (file) =>
      sys.fileExists(file) ? compiler.ScriptSnapshot.fromString(sys.readFile(file)) : undefined,
    getDefaultLibFileName: compiler.getDefaultLibFilePath,
  });
  const relative = (file: string) => path.relative(sandbox.folder, file);
  const positionOf = (source: ts.SourceFile, offset: number) => {
    const { line, character } = source.getLineAndCharacterOfPosition(offset);
    return { file: relative(source.fileName), line: line + 1, character: character + 1 };
  };
  const kinds = ['Function', 'Class', 'Interface', 'TypeAlias', 'Method', 'Property', 'Enum'].map(
    (kind) => compiler.SyntaxKind[`${kind}Declaration`],
  );
  kinds.push(compiler.SyntaxKind.PropertySignature, compiler.SyntaxKind.MethodSignature);

  return {
    files: () => (config = parse()).fileNames.map(relative),
    /** Functions, types and their members. */
    declarations() {
      const found: Target[] = [];
      const program = service.getProgram();
      for (const source of config.fileNames.map((file) => program.getSourceFile(file))) {
        const visit = (node: ts.Node & { name?: ts.Node }) => {
          if (kinds.includes(node.kind) && node.name && compiler.isIdentifier(node.name)) {
            found.push({ name: node.name.text, ...positionOf(source, node.name.getStart(source)) });
          }
          node.forEachChild(visit);
        };
        visit(source);
      }
      return found;
    },
    references({ file, line, character }: Target) {
      const program = service.getProgram();
      const offset = program.getSourceFile(sandbox.path(file)).getPositionOfLineAndCharacter(line - 1, character - 1);
      return (service.findReferences(sandbox.path(file), offset) ?? [])
        .flatMap(({ references }) => references)
        .map(({ fileName, textSpan }) =>
          Object.values(positionOf(program.getSourceFile(fileName), textSpan.start)).join(':'),
        )
        .filter(isOwn);
    },
    errors(files: string[]): Errors {
      const program = service.getProgram();
      return files
        .map((file) => program.getSourceFile(sandbox.path(file)))
        .flatMap((source) => [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)])
        .filter(({ category }) => category === compiler.DiagnosticCategory.Error)
        .map(({ file, start, code }) => ({
          place: `${relative(file.fileName)}:${positionOf(file, start).line}`,
          code,
        }));
    },
  };
}

export async function nativeCompiler(sandbox: Sandbox) {
  const binary = path.join(
    await typescriptPackage(7),
    `../@typescript/typescript-${process.platform}-${process.arch}/lib/tsc`,
  );

  /** A new server for each state of the files, so that no answer can be stale. */
  async function withServer<T>(file: string, action: (client: DirectClient) => Promise<T>) {
    // It would install from the network.
    const settings = {
      disableAutomaticTypeAcquisition: true,
      tsserver: { automaticTypeAcquisition: { enabled: false } },
    };
    const client = await startServer(
      sandbox,
      [binary, '--lsp', '--stdio'],
      file.endsWith('.js') ? 'javascript' : 'typescript',
      {},
      settings,
    );
    await client.show(file);
    return (await timed(() => action(client)).finally(client.close)).value;
  }

  return {
    /** What it has against the tsconfig, which takes no check of the code. */
    objections() {
      const { stdout } = spawnSync(binary, ['--noCheck'], {
        cwd: sandbox.folder,
        env: sandbox.env,
        encoding: 'utf8',
        timeout: 60_000,
      });
      return [...stdout.matchAll(/^(?:tsconfig\.json\S* )?error TS\d+: (.*)$/gm)].map(([, message]) => message);
    },
    references: (targets: Target[]) =>
      withServer(targets[0].file, async (client) => {
        const answers: string[][] = [];
        for (const { file, line, character } of targets) {
          const locations = await client.request<Location[]>('textDocument/references', {
            textDocument: { uri: client.uriOf(file) },
            position: { line: line - 1, character: character - 1 },
            context: { includeDeclaration: true },
          });
          answers.push((locations ?? []).map(client.placeOf).filter(isOwn));
        }
        return answers;
      }),
    errors: (files: string[]) =>
      withServer(
        files.find((file) => /\.[jt]s$/.test(file)),
        async (client) => {
          const errors: Errors = [];
          for (const file of files) errors.push(...(await pullErrors(client, file)));
          return errors;
        },
      ),
  };
}
