// Each way to export a function, with each way to import it, asked about from each end.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { edit } from '../edits/project';
import { placesIn } from '../support/places';
import { Sandbox } from '../support/sandbox';

// `F` is the function and `M` its module. A call's argument is its number.
const F = 'function F(x) { return x; }\n';
const NAMED = {
  pattern: `${F}module.exports = {\n  g(s) { return /[{(]/u.test(s); },\n  F\n};\n`,
  selfish: `${F}module.exports = {\n  g() { return module.exports.h; },\n  F\n};\n`,
  method: 'module.exports = { F(x) { return x; } };\n',
  arrow: 'module.exports = { F: (x) => x };\n',
  property: 'exports.F = (x) => x;\n',
  assigned: `${F}module.exports.F = F;\n`,
  frozen: `${F}module.exports = Object.freeze({ F });\n`,
  filled: `${F}const api = {};\napi.F = F;\nmodule.exports = api;\n`,
  both: `${F}exports = module.exports = { F };\n`,
  defined: `${F}Object.defineProperty(exports, 'F', { value: F });\n`,
  attached: `${F}module.exports = function () {};\nmodule.exports.F = F;\n`,
  wrapped: `module.exports = (function () {\n${F}return { F };\n})();\n`,
};
const NAMED_USERS = {
  '1': "const all = require('./M');\nall.F(1);\n",
  '2': "const { F } = require('./M');\nF(2);\n",
  '3': "const g = require('./M').F;\ng(3);\n",
  '4': "require('./M').F(4);\n",
  '5': "const { F: h } = require('./M');\nh(5);\n",
  '6': "const { F } = require('./M_spread');\nF(6);\n",
  '7': "const { F } = require('./M_passed');\nF(7);\n",
  Module_spread: "module.exports = { ...require('./M') };\n",
  Module_passed: "module.exports = require('./M');\n",
  Namesake: 'const other = { F() {} };\nother.F(9);\nmodule.exports = 1;\n',
};
const WHOLE = {
  lambda: 'module.exports = (x) => x;\n',
  nameless: 'module.exports = function (x) { return x; };\n',
  expression: 'module.exports = function F(x) { return x; };\n',
  hoisted: `module.exports = F;\n${F}`,
};
const WHOLE_USERS = {
  '1': "const F = require('./M');\nF(1);\n",
  '2': "const F = require('./M');\nF(2);\n",
  '3': "const other = require('./M');\nother(3);\n",
  '4': "require('./M')(4);\n",
  '5': "const { F } = require('./M_index');\nF(5);\n",
  Module_index: "const F = require('./M');\nmodule.exports = { F };\n",
};

const CLASSES = {
  'box.js': 'class Box {\n  constructor(n) {}\n}\nmodule.exports = { Box };\n',
  'boxes.js': "const { Box } = require('./box');\nnew Box(1);\nconst all = require('./box');\nnew all.Box(2);\n",
  'kin.js':
    'class Elder {\n  constructor() {}\n}\nclass Younger extends Elder {}\nnew Elder();\nnew Younger();\nconst span = 5;\nconst all = { span };\nall.span;\nspan;\nexports.all = all;\n',
  'origin.js': 'function relayed(n) {}\nmodule.exports = { relayed };\n',
  'relay.js': "const { relayed } = require('./origin');\nrelayed(1);\nmodule.exports = { onward: relayed };\n",
  'keeper.js':
    "const { relayed } = require('./origin');\nexports.go = () => relayed(2);\nconst other = (relayed) => relayed(9);\n",
  'end.js': "const { onward } = require('./relay');\nonward(3);\n",
  'shape.js': 'class Shape {}\nmodule.exports = Shape;\nmodule.exports.extra = 1;\n',
  'forward.js': "module.exports = require('./shape');\n",
  'far.js': "const Far = require('./forward');\nnew Far(1);\n",
  'near.js': "const { extra } = require('./shape');\nnew (require('./shape'))(2);\n",
};

function filesOf(forms: Record<string, string>, users: Record<string, string>) {
  const entries = Object.entries(forms).flatMap(([form, Module]) =>
    Object.entries({ Module, ...users }).map(([name, text]) => [
      `${form}${name}.js`,
      text.replace(/\bF\b/g, `${form}Function`).replaceAll('./M', `./${form}Module`),
    ]),
  );
  return Object.fromEntries(entries);
}

let sandbox: Sandbox;
beforeAll(async () => {
  const opaque = { opaque: `${F}Object.assign(module.exports, { F });\n` };
  const files = { ...filesOf({ ...NAMED, ...opaque }, NAMED_USERS), ...filesOf(WHOLE, WHOLE_USERS) };
  sandbox = await Sandbox.create({ files: { 'package.json': '{}', ...files, ...CLASSES } });
});
afterAll(() => sandbox.dispose());

async function callsOf(target: object) {
  const answer = await sandbox.ask('incomingCalls', target);
  expect(answer).toMatch(/^\d/);
  return [...answer.matchAll(/\((\d)\)/g)].map(([, call]) => call).join('');
}

describe.each(Object.keys(NAMED))('an export in the form "%s"', (form) => {
  const symbol = `${form}Function`;
  test.each([
    ['its declaration', { symbol, filePath: `${form}Module.js` }],
    ['a use as a member', { symbol, filePath: `${form}1.js`, line: 2 }],
    ['a destructured import', { filePath: `${form}2.js`, line: 2, character: 1 }],
  ])('has all its calls, from %s', async (_, target) => expect(await callsOf(target)).toBe('1234567'));
});

describe.each(Object.keys(WHOLE))('a module that is one function, in the form "%s"', (form) => {
  const symbol = `${form}Function`;
  test.each([
    ['module.exports', { filePath: `${form}Module.js`, line: 1, character: 9 }],
    ['an importer', { symbol, filePath: `${form}1.js`, line: 2 }],
    ['an index', { symbol, filePath: `${form}Module_index.js`, line: 2 }],
  ])('has all its calls, from %s', async (_, target) => expect(await callsOf(target)).toBe('12345'));

  test('is defined in its own file, not in the index', async () => {
    const answer = await sandbox.ask('goToDefinition', { symbol, filePath: `${form}Module_index.js`, line: 2 });
    expect(answer).toMatch(new RegExp(`^1 definition.*\n${form}Module.js\n`));
  });
});

test('an export that TypeScript cannot follow makes the answer incomplete, and stops a rename', async () => {
  const declaration = { symbol: 'opaqueFunction', filePath: 'opaqueModule.js' };
  expect(await sandbox.ask('incomingCalls', declaration)).toMatch(/^Incomplete: .*opaque1.js:2/);
  expect(await sandbox.ask('incomingCalls', { filePath: 'opaque2.js', line: 2, character: 1 })).toMatch(
    /^Incomplete: .*cannot tell what opaque2.js:1 imports/,
  );
  expect(await edit(sandbox, 'rename', { ...declaration, newName: 'clear' })).toMatch(/^Unavailable: Nothing was/);
});

test.each(['pattern', 'selfish', 'method', 'arrow', 'property', 'frozen', 'filled'])(
  'a rename of the form "%s" reaches the export and its 7 importers',
  async (form) => {
    const symbol = `${form}Function`;
    const diff = await edit(sandbox, 'rename', { symbol, filePath: `${form}Module.js`, newName: 'g2', preview: true });
    expect(diff).toMatch(/^Preview.*\(8 files\)/);
    expect(diff).not.toMatch(new RegExp(`^[+ ].*${symbol}`, 'm'));
  },
);

test.each(['assigned', 'both', 'defined', 'attached'])(
  'a rename that would miss importers of "%s" is refused',
  async (form) => {
    const target = { symbol: `${form}Function`, filePath: `${form}Module.js` };
    expect(await edit(sandbox, 'rename', { ...target, newName: 'g2' })).toMatch(/^Unavailable: Nothing was changed/);
  },
);

test('a constructor has the calls of its class', async () => {
  expect(await callsOf({ symbol: 'Box.constructor' })).toBe('12');
});

test('an importer that only calls is searched alone, and one that passes on is followed', async () => {
  expect(await callsOf({ symbol: 'relayed', filePath: 'origin.js' })).toBe('321');
});

test('a class is followed through a module that passes it on, and not to the takers of its other exports', async () => {
  const places = placesIn(await sandbox.ask('findReferences', { symbol: 'Shape' }));
  expect(places.filter((place) => /^(far|near)/.test(place))).toEqual(['far.js:1:7', 'far.js:2:5', 'near.js:2:15']);
  expect(await callsOf({ symbol: 'Shape' })).toBe('12');
});

test('references do not spread to an inherited constructor, nor from a property to the variable that filled it', async () => {
  const at = async (line: number, character: number) =>
    placesIn(await sandbox.ask('findReferences', { filePath: 'kin.js', line, character }));
  expect(await at(6, 5)).toEqual(['kin.js:4:7', 'kin.js:6:5']);
  expect(await at(9, 5)).toEqual(['kin.js:8:15', 'kin.js:9:5']);
});
