import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DirtyNotification } from '../../src/engine/protocol';
import { inputAt, placesIn, placesOf } from '../support/places';
import { Sandbox } from '../support/sandbox';
import { typescriptPackage } from '../support/toolchain';
import { fixtures } from './navigation-fixtures';

describe.each(fixtures)('$title', (fixture) => {
  const { files, lacks, base } = fixture;
  const [library, caller] = Object.keys(files);
  const [definition] = placesOf({ [library]: files[library] }, 'total');
  const call = placesOf({ [caller]: files[caller] }, 'total').at(-1)!;
  const [pay, callOfPay] = placesOf(files, 'pay');
  let sandbox: Sandbox;

  beforeAll(async () => {
    sandbox = await Sandbox.create({ files, tools: fixture.tools });
    if (fixture.typescript7) sandbox.link('node_modules/typescript', await typescriptPackage(7));
  });
  afterAll(() => sandbox.dispose());

  /** A full answer with exactly these places, or a plain refusal where the server lacks the operation. */
  async function check(operation: string, input: Record<string, unknown>, places: string[]) {
    const text = await sandbox.ask(operation, input);
    if (lacks.includes(operation)) expect(text).toMatch(/^Unavailable: .* does not offer /);
    else
      expect({ first: text.split('\n')[0], places: placesIn(text) }, text).toEqual({
        first: expect.not.stringMatching(/^\w+:/),
        places,
      });
    return text;
  }
  const references = (now: Record<string, string>) =>
    check('findReferences', { symbol: 'total' }, placesOf(now, 'total'));

  test('references by name, as the very first call', async () => {
    expect(await references(files)).toContain('(in pay)');
    expect((await sandbox.processes(fixture.server))[0].detail ?? '').toMatch(
      fixture.typescript7 ? /^TypeScript 7/ : /^(?!TypeScript 7)/,
    );
  });
  test('references by position', () => check('findReferences', inputAt(call), placesOf(files, 'total')));
  test('definition by name', () => check('goToDefinition', { symbol: 'total' }, [definition]));
  test('definition by name in a file that uses it', () =>
    check('goToDefinition', { symbol: 'total', filePath: caller }, [definition]));
  test('definition by position', () => check('goToDefinition', inputAt(call), [definition]));
  test('a line a few off is forgiven', async () => {
    const { line } = inputAt(call);
    const text = await check('goToDefinition', { symbol: 'total', filePath: caller, line: line + 2 }, [definition]);
    expect(text).toContain(`(used line ${line}, not ${line + 2})`);
  });
  test('hover', async () => expect(await check('hover', inputAt(call), [call])).toMatch(/Adds tax|price/));
  test('readSymbol', async () => {
    expect(await check('readSymbol', { symbol: 'total' }, [definition])).toMatch(
      /Adds tax.*\n.*total.*\n.*price \+ tax/,
    );
  });
  test('documentSymbol', () => check('documentSymbol', { filePath: caller }, [pay, ...placesOf(files, 'main')]));
  test('workspaceSymbol', async () => {
    expect(placesIn(await sandbox.ask('workspaceSymbol', { query: 'tota' }))[0]).toBe(definition);
  });
  test('prepareCallHierarchy', () => check('prepareCallHierarchy', inputAt(call), [definition]));
  test('incomingCalls shows the arguments and the caller', async () => {
    expect(await check('incomingCalls', { symbol: 'total' }, [call])).toContain(`${fixture.call}  (in pay)`);
  });
  test('incomingCalls, two levels', () => check('incomingCalls', { symbol: 'total', depth: 2 }, [call, callOfPay]));
  test('outgoingCalls, two levels', () => check('outgoingCalls', { symbol: 'main', depth: 2 }, [pay, definition]));

  if (base) {
    const [shape] = placesOf(files, base);
    const [square] = placesOf(files, 'Square');
    test('supertypes', () => check('supertypes', { symbol: 'Square' }, [shape]));
    test('subtypes', () => check('subtypes', { symbol: base }, [square]));
    test('goToTypeDefinition', () => check('goToTypeDefinition', { symbol: 'unit' }, [square]));
    test('goToImplementation', async () => {
      expect(await sandbox.ask('goToImplementation', { symbol: base })).toMatch(
        lacks.includes('goToImplementation')
          ? /^Unavailable: .* does not offer /
          : /^\d implementations? of Shape[^]*Square/,
      );
    });
  } else {
    test('supertypes', () => check('supertypes', { symbol: 'total' }, []));
  }

  const edited = `${`${fixture.comment} moved\n`.repeat(3)}${files[caller]}${fixture.moreCalls}`;
  test('an edit on disk is seen at once, and so is its undoing', async () => {
    for (const text of [edited, files[caller], edited, files[caller]]) {
      sandbox.write({ [caller]: text });
      await references({ ...files, [caller]: text });
    }
  });

  test('a new file is seen at once, and so is its deletion', async () => {
    const [name, textWith] = fixture.newFile;
    for (const text of [textWith('plain'), `\uFEFF${textWith('😀é').replaceAll('\n', '\r\n')}`]) {
      sandbox.write({ [name]: text });
      await references({ ...files, [name]: text });
      sandbox.remove(name);
      await references(files);
    }
  });

  test('unsaved text outranks the disk until it is closed', async () => {
    const window = await sandbox.connect({ client: 'window' });
    const uri = pathToFileURL(sandbox.path(caller)).href;
    await window.sendNotification('textDocument/didOpen', { textDocument: { uri, version: 1, text: edited } });
    await window.sendNotification(DirtyNotification, { uri, dirty: true });
    await window.sendRequest('shutdown');
    await references({ ...files, [caller]: edited });
    await window.sendNotification('textDocument/didClose', { textDocument: { uri } });
    await window.sendRequest('shutdown');
    await references(files);
  });

  test('a cold server gives the same positions for a file with a BOM, CRLF and an emoji', async () => {
    const [name, textWith] = fixture.newFile;
    const text = `\uFEFF${textWith('😀é').replaceAll('\n', '\r\n')}`;
    await sandbox.cli(['stop']);
    sandbox.write({ [name]: text });
    await references({ ...files, [name]: text });
  });
});
