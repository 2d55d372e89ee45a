import path from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { inputAt } from '../support/places';
import { shuffled } from '../support/random';
import { copyRealProject } from '../support/real-projects';
import { sandboxForTest } from '../support/sandbox';

function languageService(folder: string) {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => undefined };
  const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(path.join(folder, 'tsconfig.json'), {}, host)!;
  return ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => true,
    getCompilationSettings: () => options,
    getScriptFileNames: () => fileNames,
    getScriptVersion: () => '0',
    getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file) ?? ''),
    getDefaultLibFileName: ts.getDefaultLibFilePath,
  });
}

/** The named declarations of the project by kind, overloads counted once. */
function declarations(program: ts.Program) {
  const kinds = { functions: new Map(), classes: new Map(), methods: new Map(), types: new Map() };
  const add = (kind: Map<string, unknown>, symbol: string, name: ts.Node) => {
    const key = `${name.getSourceFile().fileName} ${symbol}`;
    if (!kind.has(key)) kind.set(key, { symbol, name });
  };
  for (const node of program.getRootFileNames().flatMap((file) => [...program.getSourceFile(file)!.statements])) {
    if (ts.isFunctionDeclaration(node)) add(kinds.functions, node.name!.text, node.name!);
    if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) add(kinds.types, node.name.text, node.name);
    if (!ts.isClassDeclaration(node)) continue;
    add(kinds.classes, node.name!.text, node.name!);
    for (const { name } of node.members.filter(ts.isMethodDeclaration)) {
      if (ts.isIdentifier(name)) add(kinds.methods, `${node.name!.text}.${name.text}`, name);
    }
  }
  return Object.values(kinds).map((kind): { symbol: string; name: ts.Node }[] => [...kind.values()]);
}

test("on rxjs, references by name for 50 symbols equal the compiler's", async () => {
  const sandbox = await sandboxForTest();
  await copyRealProject('rxjs', sandbox.folder);
  // Outside the tsconfig, so the compiler does not see it, while Sextant does.
  sandbox.remove('src/internal/umd.ts');
  const service = languageService(sandbox.folder);
  const program = service.getProgram()!;
  program.getTypeChecker();
  const placeOf = (file: string, offset: number) => {
    const { line, character } = program.getSourceFile(file)!.getLineAndCharacterOfPosition(offset);
    return `${path.relative(sandbox.folder, file)}:${line + 1}:${character + 1}`;
  };
  const sample = declarations(program).flatMap((kind, index) => {
    const size = [14, 12, 12, 12][index];
    return shuffled(kind, 1).slice(0, size);
  });
  expect(sample).toHaveLength(50);

  for (const { symbol, name } of sample) {
    const file = name.getSourceFile().fileName;
    const expected = service.findReferences(file, name.getStart())!.flatMap(({ references }) => references);
    let answer = await sandbox.rows('findReferences', { symbol });
    if (answer.status === 'ambiguous') {
      expect(
        answer.rows!.map((row) => row.file),
        answer.text,
      ).toContain(file);
      answer = await sandbox.rows('findReferences', { symbol, filePath: file });
    }
    expect(answer.status, answer.text).toBe('ok');
    expect(new Set(answer.places), symbol).toEqual(
      new Set(expected.map(({ fileName, textSpan }) => placeOf(fileName, textSpan.start))),
    );
  }
});

test.each([
  { project: 'pip', tool: 'pyright', symbol: 'InstallRequirement', files: 20, outline: 'pip/_internal/req/req_set.py' },
  { project: 'x-mod', tool: 'gopls', symbol: 'module.Version', files: 3, outline: 'sumdb/cache.go' },
  { project: 'regex-syntax', tool: 'rust-analyzer', symbol: 'HirKind', files: 3, outline: 'src/parser.rs' },
  { project: 'tree-sitter', tool: 'clangd', symbol: 'ts_subtree_release', files: 5, outline: 'src/tree.c' },
] as const)('on $project, the first answer equals the warm one, and names agree with positions', async (row) => {
  const sandbox = await sandboxForTest({ tools: [row.tool], options: { warmupTimeout: 150_000 } });
  await copyRealProject(row.project, sandbox.folder);
  const first = await sandbox.rows('findReferences', { symbol: row.symbol });
  expect(first.status, first.text).toBe('ok');
  expect(new Set(first.rows!.map(({ file }) => file)).size).toBeGreaterThanOrEqual(row.files);

  const outline = await sandbox.rows('documentSymbol', { filePath: row.outline });
  const declared = outline.places.filter((_place, index) =>
    /\((function|method|class|struct)\b/.test(outline.rows![index].text),
  );
  expect(declared.length).toBeGreaterThan(2);
  for (const place of declared.slice(0, 8)) {
    const { filePath, line, character } = inputAt(place);
    const lines = sandbox.read(filePath).split('\n');
    const symbol = /^\w+/.exec(lines[line - 1].slice(character - 1))![0];
    const byName = await sandbox.rows('findReferences', { filePath, line, symbol });
    expect(byName.places, byName.text).toContain(place);
    expect((await sandbox.rows('findReferences', inputAt(place))).places).toEqual(byName.places);
  }
  expect(await sandbox.rows('findReferences', { symbol: row.symbol })).toEqual(first);
});
