// Uses that pyright's and gopls's own searches miss.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { edit } from '../edits/project';
import { placesIn, placesOf } from '../support/places';
import { Sandbox } from '../support/sandbox';

let sandbox: Sandbox;
const references = async (target: object) => placesIn(await sandbox.ask('findReferences', { ...target }));
const renamedIn = async (target: object) => {
  const diff = await edit(sandbox, 'rename', { ...target, newName: 'Fresh', preview: true });
  expect(diff).toMatch(/^Preview/);
  return diff.match(/^\+.*Fresh/gm)?.length;
};

describe('Python', () => {
  const files = {
    'lib.py': 'def size(): ...\n',
    'alias.py':
      'from lib import size as measure\nmeasure()\nwith open("a") as size, open("b") as other:\n    other.close()\n',
    'made.py': `class Made:
    def __init__(self, n: int) -> None: ...
    @classmethod
    def of(cls):
        return cls(1)
    def copy(self):
        return type(self)(2)
    def plug(self):
        for cls in [int]:
            cls(9)
`,
    'held.py': 'from lib import size\nwith (\n    size as held,\n    open("a") as other,\n):\n    held()\n',
    'stubbed.py': 'def typed(): ...\n',
    'stubbed.pyi': 'def typed() -> None: ...\n',
    'user.py': 'from stubbed import typed\ntyped()\n',
    'family.py': `class Base:
    limit = 1
    def run(self):
        return self.limit
class Mixin:
    def run(self):
        return 2
class Heir(Mixin, Base):
    limit = 2
class Cousin(Mixin):
    def run(self):
        return 3
class Stranger:
    limit = 3
    def run(self): ...
`,
  };
  beforeAll(async () => void (sandbox = await Sandbox.create({ tools: ['pyright'], files })));
  afterAll(() => sandbox.dispose());

  test('calls under the name of an import', async () => {
    const answer = await sandbox.ask('incomingCalls', { symbol: 'size', filePath: 'lib.py' });
    expect(answer).toMatch(/^1 call.*\nalias.py\n {2}2:1 measure\(\)/);
    expect(await references({ symbol: 'size', filePath: 'lib.py' })).not.toContain('alias.py:4:5');
  });
  test('a class that calls itself without its name', async () => {
    expect(await sandbox.ask('incomingCalls', { symbol: 'Made.__init__' })).toMatch(/^2 calls[^]*cls\(1\).*in Made.of/);
  });
  test.each(['stubbed.py', 'stubbed.pyi', 'user.py'])('a function with a stub, from %s', async (filePath) => {
    expect(await references({ symbol: 'typed', filePath })).toEqual(placesOf(files, 'typed'));
    expect(await renamedIn({ symbol: 'typed', filePath })).toBe(4);
  });
  test('a rename takes along an attribute that overrides, and the method of a mixin', async () => {
    expect(await renamedIn({ symbol: 'Base.limit' })).toBe(3);
    expect(await renamedIn({ symbol: 'Base.run' })).toBe(3);
  });
});

describe('Go', () => {
  const files = {
    'go.mod': 'module m\n\ngo 1.22\n',
    'lib/lib.go': 'package lib\n\ntype Box[T any] struct{ Value T }\n',
    'main.go':
      'package main\n\nimport "m/lib"\n\nvar box = lib.Box[int]{Value: 1}\nvar _ = box.Value\n\nfunc main() { shell() }\n',
    'gen_a.go': '//go:build ignore\n\npackage main\n\nfunc shell() {}\n',
    'shell_linux.go': 'package main\n\nfunc shell() {}\n',
    'shell_windows.go': 'package main\n\nfunc shell() {}\n',
  };
  beforeAll(async () => void (sandbox = await Sandbox.create({ tools: ['gopls'], files })));
  afterAll(() => sandbox.dispose());

  test("a generic type's field in another package", async () => {
    expect(await references({ symbol: 'Box.Value' })).toEqual(placesOf(files, 'Value'));
    expect(await references({ filePath: 'main.go', line: 6, character: 13 })).toEqual(placesOf(files, 'Value'));
  });
  test('a file that is deleted and made again in quick turns is searched each time', async () => {
    for (let round = 0; round < 20; round++) {
      sandbox.write({ 'lib/again.go': 'package lib\n\nvar _ Box[int]\n' });
      expect(await references({ symbol: 'Box' })).toContain('lib/again.go:3:7');
      sandbox.remove('lib/again.go');
      expect(await references({ symbol: 'Box' })).toHaveLength(2);
    }
  });
  test('a rename takes along the same function for another platform', async () => {
    expect(await renamedIn({ symbol: 'shell', filePath: 'shell_linux.go' })).toBe(3);
  });
});
