import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { edit } from '../edits/project';
import { placesIn, placesOf } from '../support/places';
import { Sandbox, sandboxForTest } from '../support/sandbox';

const COMMON_JS = {
  'package.json': '{}',
  'text.js': 'exports.pad = function (text) { return text; };\nexports.trim = function trim(text) { return text; };\n',
  'page.js': `var pad = require('./text').pad;
var cut = require('./text').trim;
pad(cut('a'));
`,
  'list.js': 'function first() {}\nmodule.exports = { first };\n',
  'modern.mjs': "import { first } from './list.js';\nfirst();\n(await import('./list.js')).first();\n",
  'tail.js': 'function last() {}\nmodule.exports = { last };\n',
  'use-tail.js': "const { last } = require('./tail');\nlast();\n",
  'via.js': "const tail = require('./tail');\nconst { last } = tail;\nlast(1);\n",
  'view.js': `function View() {}
View.prototype.lookup = function lookup() {};
View.prototype.render = function draw() { this.lookup(); };
var res = Object.create(null);
res.send = function send() {};
// As in view.lookup().
module.exports = function (view) { view.render(); view.send(); };
`,
};

describe('CommonJS', () => {
  let sandbox: Sandbox;
  beforeAll(async () => void (sandbox = await Sandbox.create({ files: COMMON_JS })));
  afterAll(() => sandbox.dispose());

  test.each([{ symbol: 'pad' }, { filePath: 'page.js', line: 3, character: 1 }])(
    'references pass through require(…).name, from %o',
    async (target) => expect(placesIn(await sandbox.ask('findReferences', target))).toEqual(placesOf(COMMON_JS, 'pad')),
  );
  test('calls are found under another local name', async () => {
    expect(await sandbox.ask('incomingCalls', { symbol: 'trim' })).toMatch(/^1 call .*\npage.js\n {2}3:5 cut\('a'\)/);
  });
  test('references reach an ES module that imports in two ways', async () => {
    expect(placesIn(await sandbox.ask('findReferences', { symbol: 'first' }))).toEqual(placesOf(COMMON_JS, 'first'));
  });
  test.each([{ symbol: 'last' }, { filePath: 'use-tail.js', line: 2, character: 1 }])(
    'a rename passes through module.exports = { … }, from %o',
    async (target) => {
      const diff = await edit(sandbox, 'rename', { ...target, newName: 'end', preview: true });
      expect(diff.match(/^\+(?!\+).*/gm), diff).toEqual([
        '+function end() {}',
        '+module.exports = { end };',
        "+const { end } = require('./tail');",
        '+end();',
        '+const { end } = tail;',
        '+end(1);',
      ]);
    },
  );
  test('a rename takes the local name along', async () => {
    const diff = await edit(sandbox, 'rename', { symbol: 'pad', newName: 'fill', preview: true });
    expect(diff).toContain("+var fill = require('./text').fill;");
    expect(diff).toContain("+fill(cut('a'));");
  });
  test.each(['lookup', 'View.lookup', 'View.prototype.lookup'])(
    '%s is the property, not the function',
    async (symbol) => {
      expect(await sandbox.ask('incomingCalls', { symbol })).toBe(
        '1 call to View.lookup in 1 file\nview.js\n  3:48 this.lookup()  (in View.render)',
      );
    },
  );
  test.each(['View.render', 'res.send'])('a possible call of %s on an untyped value is named', async (symbol) => {
    expect(await sandbox.ask('incomingCalls', { symbol })).toMatch(
      /^Incomplete: \.\w+ is also .*: view.js:7\.\n0 calls/,
    );
  });
  test('and it stops a rename', async () => {
    expect(await edit(sandbox, 'rename', { symbol: 'View.render', newName: 'paint' })).toMatch(
      /^Unavailable: Nothing was changed.*view.js:7/,
    );
  });
});

test('Python: a use on an untyped value is named; one in a docstring or on another type is not', async () => {
  const sandbox = await sandboxForTest({
    tools: ['pyright'],
    files: {
      'cart.py': `class Cart:
    def total(self): ...
    def clear(self): ...
def pay(cart):
    """Unlike cart.clear()."""
    [1].clear()
    return cart.total()
`,
    },
  });
  for (const operation of ['findReferences', 'incomingCalls']) {
    expect(await sandbox.ask(operation, { symbol: 'Cart.total' })).toMatch(/^Incomplete: \.total .*: cart.py:7\.\n/);
    expect(await sandbox.ask(operation, { symbol: 'Cart.clear' })).toMatch(/^\d/);
  }
});

test('Python: an attribute that __slots__ declares is found, and renamed, by its name', async () => {
  const files = {
    'a.py': 'class A:\n    __slots__ = ["size"]\n\n    def __init__(self) -> None:\n        self.size = 1\n',
    'b.py': 'from a import A\n\nprint(A().size)\n',
  };
  const sandbox = await sandboxForTest({ tools: ['pyright'], files });
  expect(placesIn(await sandbox.ask('findReferences', { symbol: 'A.size' }))).toEqual(placesOf(files, 'size'));
  expect(await sandbox.ask('goToDefinition', { symbol: 'A.size' })).toContain('__slots__');
  const diff = await edit(sandbox, 'rename', { symbol: 'A.size', newName: 'width', preview: true });
  expect(diff.match(/^\+.*width/gm), diff).toHaveLength(3);
});
