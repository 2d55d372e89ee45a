import { afterAll, beforeAll, expect, test } from 'vitest';
import { edit } from '../edits/project';
import { placesIn } from '../support/places';
import { Sandbox } from '../support/sandbox';

const files = {
  'shapes.py': `def logged(f): return f
class Shape:
    def __init__(self, name): ...
    def __len__(self): return 0
    def area(self): ...
class Square(Shape):
    @logged
    def area(self): ...
class Circle(Shape):
    def __init__(self): super().__init__("circle")
    def area(self): ...
def show(shape: Shape): shape.area()
Shape("a")
Square("b")
Circle()
`,
  'account.py': `def fetch(): return 1
def save(): ...
short = lambda: 1
class Account:
    @property
    def balance(self):
        """It does not save().
Not indented."""
        total = max(
    fetch(), 0)
        return total

    @balance.setter
    def balance(self, value):
        save()
def uses_values(): return not (short())
def blind(x):
    # y.other()
    return x.hook()
from http.cookiejar import CookieJar
class Jar(CookieJar):
    def first(self): return next(iter(self))
`,
};
let sandbox: Sandbox;
beforeAll(async () => void (sandbox = await Sandbox.create({ files, tools: ['pyright', 'python'] })));
afterAll(() => sandbox.dispose());
const callsTo = (symbol: string) => sandbox.ask('incomingCalls', { symbol });

test('a decorator is a call', async () => expect(placesIn(await callsTo('logged'))).toEqual(['shapes.py:7:6']));

test('__init__ is called through its class, and through heirs that have none', async () => {
  const text = await callsTo('Shape.__init__');
  expect(text).toMatch(/^3 calls/);
  expect(placesIn(text)).toEqual(['shapes.py:10:33', 'shapes.py:13:1', 'shapes.py:14:1']);
});

test('other special methods have no list of callers', async () => {
  expect(await callsTo('Shape.__len__')).toMatch(/^Incomplete: Python also calls __len__/);
});

test('an override may be called through its base', async () => {
  expect(await callsTo('Square.area')).toMatch(/^Incomplete: It overrides the area at shapes.py:5, whose 1 call/);
  expect(await callsTo('Shape.area')).toMatch(/^1 call/);
});

test.each(['Shape.area', 'Square.area'])('renaming %s renames its base and every override', async (symbol) => {
  const diff = await edit(sandbox, 'rename', { symbol, newName: 'size', preview: true });
  expect(diff.match(/^\+.*size\(/gm), diff).toHaveLength(4);
});

test("a property's source and callees are those of its getter and its setter", async () => {
  expect(await sandbox.ask('readSymbol', { symbol: 'Account.balance' })).toMatch(/lines 5-11\n.*lines 13-15\n/s);
  const callees = placesIn(await sandbox.ask('outgoingCalls', { symbol: 'Account.balance' }));
  expect(callees.filter((place) => place.startsWith('account'))).toEqual(['account.py:1:5', 'account.py:2:5']);
});

test('callees include a lambda, and a call on a value of no known type is named', async () => {
  expect(await sandbox.ask('outgoingCalls', { symbol: 'uses_values' })).toMatch(/^1 callee .*\n {2}3:1 short/s);
  expect(await sandbox.ask('outgoingCalls', { symbol: 'blind' })).toMatch(
    /^Incomplete: Methods .*: account.py:19\.\n0 /,
  );
});

test('overloads, a stub and a setter add no rows', async () => {
  expect(await sandbox.ask('outgoingCalls', { symbol: 'Jar.first' })).toMatch(/^2 callees/);
  expect(await sandbox.ask('supertypes', { symbol: 'Jar' })).toMatch(/^1 supertype/);
  expect(await callsTo('Account.balance')).toMatch(/^0 calls/);
});
