import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BaselineRequest, QueryRequest } from '../../src/engine/protocol';
import { sandboxForTest } from '../support/sandbox';
import { findingsIn } from './agent';

const files = {
  'shop/__init__.py': 'from .prices import price\nprint(prices)\n',
  'shop/prices.py': 'def price(count: int) -> int:\n    return count\n',
  'shop/cart.py': [
    'from .prices import price',
    'old: str = 1',
    'def total() -> int:',
    '    count = 1',
    '    return price(count)',
    '',
  ].join('\n'),
  // Under another name, its class is not the one that `show` takes.
  'shop/item.py':
    'from .view import show\nold: str = 1\nclass Item:\n    def draw(self) -> None:\n        show(self)\n',
  'shop/view.py': 'from .item import Item\ndef show(item: Item) -> None:\n    print(item)\n',
};
const edited = (file: keyof typeof files, from: string, to: string) => ({ [file]: files[file].replace(from, to) });

test("pyright: an edited file's old text is checked beside it, and believed only if nothing differs", async () => {
  const recorded = {
    command: 'sh',
    args: ['-c', 'tee "$HOME/sent" | pyright-langserver --stdio'],
    extensionToLanguage: { '.py': 'python' },
  };
  const sandbox = await sandboxForTest({ tools: ['pyright'], files, servers: { recorded } });
  await sandbox.ask('hover', { symbol: 'price' });
  // On a new baseline, of which nothing has been asked ahead.
  const verdictOn = async (edits: Record<string, string>) => {
    const connection = await sandbox.connect();
    await connection.sendRequest(BaselineRequest);
    sandbox.write(edits);
    const { text } = await connection.sendRequest(QueryRequest, { input: { operation: 'checkEdits' } });
    connection.dispose();
    sandbox.write(files);
    return [/^[^(]*/.exec(text)[0].trim(), ...findingsIn(text).map((finding) => finding.split(' ')[0])];
  };

  expect(await verdictOn(edited('shop/cart.py', 'count = 1', 'count = 2'))).toEqual(['No new errors']);
  const sent = sandbox.read(`${sandbox.home}/sent`).split('Content-Length');
  expect(sent.filter((message) => message.includes('.sextant-old-cart.py')).join()).toMatch(/didOpen.*diagnostic/s);
  expect(readdirSync(sandbox.path('shop')).filter((name) => name.startsWith('.'))).toEqual([]);
  for (const operation of ['findReferences', 'incomingCalls', 'workspaceSymbol']) {
    const symbol = operation === 'workspaceSymbol' ? 'total' : 'price';
    expect(await sandbox.ask(operation, { symbol })).toMatch(/^(4 references|1 call|1 symbol) .* in [13] files?\n/);
  }

  expect(await verdictOn(edited('shop/cart.py', 'count = 1', 'count = "1"'))).toEqual([
    '1 new error in 1 file',
    'shop/cart.py:5',
  ]);
  expect(await verdictOn(edited('shop/cart.py', 'old: str', 'old: int'))).toEqual(['No new errors, 1 fixed']);
  expect(await verdictOn(edited('shop/item.py', '        show', '        pass\n        show'))).toEqual([
    'No new errors',
  ]);
  // Only in a file of this name does the import bind the submodule too.
  expect(await verdictOn(edited('shop/__init__.py', 'from .prices import price\n', ''))).toEqual([
    '1 new error in 1 file',
    'shop/__init__.py:1',
  ]);
  // The old text fails beside the new dependency, just as the new text does.
  const both = {
    ...edited('shop/prices.py', 'count: int) -> int:\n    return count', 'count: str) -> int:\n    return 1'),
    ...edited('shop/cart.py', 'count = 1', 'count = 1\n    pass'),
  };
  expect(await verdictOn(both)).toEqual(['1 new error in 1 file', 'shop/cart.py:6']);
});
