import { chmodSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { typescriptPackage } from '../support/toolchain';
import { languages } from './languages';
import { edit, mapValues, textsOf, treeOf } from './project';

describe.each(languages)('edits through $title', ({ tools, typescript7, files, isPlain, move, missingImport }) => {
  const [declaring, using] = Object.keys(files);
  const saved = (text: string, file: string) =>
    isPlain || /\.(mod|toml|txt|json)$/.test(file) ? text : `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const named = (name: string) => mapValues(files, (text, file) => saved(text.replaceAll('§', name), file));
  let sandbox: Sandbox;

  beforeAll(async () => {
    sandbox = await Sandbox.create({ tools, files: named('total'), options: { checkTimeout: 60_000 } });
    chmodSync(sandbox.path(using), 0o751);
    if (typescript7) sandbox.link('node_modules/typescript', await typescriptPackage(7));
  });
  afterAll(() => sandbox?.dispose());

  test("a rename changes only the true references' bytes, and renaming back restores them", async () => {
    const before = treeOf(sandbox.folder);
    const rename = { symbol: 'total', filePath: declaring, newName: 'grand_sum' };
    expect(await edit(sandbox, 'rename', { ...rename, preview: true })).toMatch(/^Preview[^]*\n\+.*grand_sum/);
    expect(treeOf(sandbox.folder)).toEqual(before);

    expect(await edit(sandbox, 'rename', rename)).toMatch(/^Renamed total to grand_sum [^]*\nNo new errors/m);
    expect(textsOf(sandbox, files)).toEqual(named('grand_sum'));
    expect(await edit(sandbox, 'rename', { symbol: 'grand_sum', newName: 'total' })).toMatch(/^Renamed/m);
    expect(treeOf(sandbox.folder)).toEqual(before);
  });

  test(move.imports ? 'imports follow a move, and a move back' : 'a move is refused, with the reason', async () => {
    const before = treeOf(sandbox.folder);
    const answer = await edit(sandbox, 'moveFile', { filePath: declaring, newPath: move.to });
    if (!move.imports) {
      expect(answer).toMatch(/^Unavailable: Nothing was changed\. .* cannot update imports/);
      expect(treeOf(sandbox.folder)).toEqual(before);
      return;
    }
    expect(answer).toMatch(/^Moved [^]*\nNo new errors/);
    expect(sandbox.read(using)).toContain(move.imports);
    expect(sandbox.read(move.to)).toBe(named('total')[declaring]);
    expect(await edit(sandbox, 'moveFile', { filePath: move.to, newPath: declaring })).toMatch(/^Moved /);
    expect(treeOf(sandbox.folder)).toMatchObject(before);
  });

  if (missingImport) {
    test("a missing import is added, with the file's own line ends", async () => {
      const { file, text, symbol, title, adds } = missingImport;
      sandbox.write({ [file]: saved(text, file) });
      const target = { filePath: file, symbol };
      const listed = await sandbox.ask('codeActions', target);
      expect(listed).toMatch(title);
      const answer = await edit(sandbox, 'applyCodeAction', { ...target, title: title.exec(listed)[0] });
      expect(answer).toMatch(/^Applied [^]*\nNo new errors/);
      expect(sandbox.read(file)).toContain(`${adds}\r\n`);
      expect(sandbox.read(file)).toMatch(/^\ufeff([^\r\n\ufeff]*\r\n)+$/);
      expect(await sandbox.ask('diagnostics', { filePath: file })).toMatch(/^No errors/);
    });
  }
});
