// Seeded renames and moves on rxjs. The judge is the compiler, run apart from the language server.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { shuffled } from '../support/random';
import ts from 'typescript';
import { copyRealProject } from '../support/real-projects';
import type { Sandbox } from '../support/sandbox';
import { edit, treeOf } from './project';

export interface RoundTrip {
  what: string;
  /** Empty if the compiler's errors stayed as they were, and going back restored every byte. */
  faults: string[];
  /** 0 if the rename was refused for the errors that it would cause, and changed nothing. */
  files: number;
  milliseconds: number;
}

const KINDS = [
  ts.isFunctionDeclaration,
  ts.isClassDeclaration,
  ts.isInterfaceDeclaration,
  ts.isTypeAliasDeclaration,
  ts.isMethodDeclaration,
  ts.isPropertyDeclaration,
  ts.isPropertySignature,
  ts.isVariableDeclaration,
  ts.isParameter,
];

export async function* roundTrips(sandbox: Sandbox, { seed = 1, renames = 30, moves = 10 }): AsyncGenerator<RoundTrip> {
  await copyRealProject('rxjs', sandbox.folder);
  const compile = compilerFor(sandbox.folder);
  const { errors, sources } = compile();
  const bytes = treeOf(sandbox.folder);
  const pick = <T>(items: T[], count: number, salt: number) => shuffled(items, seed * 100 + salt).slice(0, count);

  async function roundTrip(what: string, operation: string, forth: object, back: () => object): Promise<RoundTrip> {
    const since = performance.now();
    const answer = await edit(sandbox, operation, { ...forth });
    const milliseconds = Math.round(performance.now() - since);
    const files = Number(/^(?:Renamed|Moved) .*\((\d+) files?\)$/m.exec(answer)?.[1] ?? 0);
    if (files === 0) {
      const isHarmless = answer.includes('The rename would cause') && isDeepStrictEqual(treeOf(sandbox.folder), bytes);
      return { what: `${what} (${answer.slice(0, 200)})`, files, milliseconds, faults: isHarmless ? [] : [answer] };
    }
    const faults = compile().errors.filter((error) => !errors.includes(error));
    const undone = await edit(sandbox, operation, { ...back() });
    if (!/^(Renamed|Moved) /m.test(undone)) faults.push(undone);
    const now = treeOf(sandbox.folder);
    const differing = Object.keys({ ...bytes, ...now }).filter((file) => now[file] !== bytes[file]);
    // Once an index file has had another name, nothing tells whether its importers spelled out "/index".
    const folder = /([^/]+)\/index\.ts to /.exec(what)?.[1];
    const respelled = (text = '') => (folder ? text.replaceAll(`/${folder}/index'`, `/${folder}'`) : text);
    if (differing.length > 0) faults.push(...compile().errors.filter((error) => !errors.includes(error)));
    for (const file of differing.filter((file) => respelled(now[file]) !== respelled(bytes[file]))) {
      const lines = new Set(bytes[file]?.split('\n'));
      faults.push(`${file} differs: ${now[file]?.split('\n').find((line) => !lines.has(line))}`);
      if (!now[file]) continue;
      sandbox.remove(file);
    }
    if (faults.length + differing.length > 0) await copyRealProject('rxjs', sandbox.folder);
    return { what, files, milliseconds, faults };
  }

  // Each kind gets its turn, or parameters would crowd out the rest.
  const byKind = KINDS.map((isKind, index) => pick(declarationsIn(sources, isKind), 10, index));
  for (let index = 0, applied = 0; applied < renames; index++) {
    const name = byKind[index % KINDS.length][Math.floor(index / KINDS.length)];
    const source = name.getSourceFile();
    const { line, character } = source.getLineAndCharacterOfPosition(name.getStart());
    const filePath = path.relative(sandbox.folder, source.fileName);
    const newName = `${name.text}Renamed`;
    const back = () => ({
      filePath,
      line: line + 1,
      character: sandbox.read(filePath).split('\n')[line].indexOf(newName) + 1,
      newName: name.text,
    });
    const forth = { filePath, line: line + 1, character: character + 1, newName };
    const trip = await roundTrip(`rename ${name.text} at ${filePath}:${line + 1}`, 'rename', forth, back);
    if (trip.files > 0) applied++;
    yield trip;
  }
  for (const [index, { fileName }] of pick(sources, moves, 99).entries()) {
    const filePath = path.relative(sandbox.folder, fileName);
    const newPath = `src/${['internal/util', 'internal', 'testing'][index % 3]}/moved-${path.basename(filePath)}`;
    yield await roundTrip(`move ${filePath} to ${newPath}`, 'moveFile', { filePath, newPath }, () => ({
      filePath: newPath,
      newPath: filePath,
    }));
  }
}

function declarationsIn(sources: readonly ts.SourceFile[], isKind: (node: ts.Node) => boolean) {
  const names: ts.Identifier[] = [];
  const visit = (node: ts.Node) => {
    const name = isKind(node) ? ts.getNameOfDeclaration(node as ts.Declaration) : undefined;
    if (name && ts.isIdentifier(name) && name.text !== 'this') names.push(name);
    ts.forEachChild(node, visit);
  };
  sources.forEach(visit);
  return names;
}

/** Compiles the project as it is on disk. Files whose text has not changed are parsed once. */
function compilerFor(folder: string) {
  const parsed = new Map<string, ts.SourceFile>();
  return () => {
    const { config } = ts.readConfigFile(path.join(folder, 'tsconfig.json'), ts.sys.readFile);
    const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, folder);
    const host = ts.createCompilerHost(options, true);
    const read = host.getSourceFile;
    host.getSourceFile = (file, ...rest) => {
      if (parsed.get(file)?.text !== ts.sys.readFile(file) || !parsed.has(file)) parsed.set(file, read(file, ...rest));
      return parsed.get(file);
    };
    const program = ts.createProgram(fileNames, { ...options, skipLibCheck: true }, host);
    const errors = ts
      .getPreEmitDiagnostics(program)
      .map(
        ({ file, code, messageText }) =>
          `${file?.fileName} ${code} ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
      );
    return { errors, sources: fileNames.map((file) => program.getSourceFile(file)) };
  };
}
