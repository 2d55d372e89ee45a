import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type Editor, startEditor } from '../support/editor';
import { clickUntil, shopFiles, type Workbench, workbenchOf } from '../support/editor-workbench';
import { toolEnvironment } from '../support/toolchain';

let editor: Editor;
let ui: Workbench;

// VS Code has no language support of its own for Python.
const PYTHON = {
  'py/shapes.py': 'class Shape:\n    def area(self) -> int:\n        return 0\n',
  'py/use.py': 'from shapes import Shape\n\nShape().area()\nprint("$(zap)", Shape().area())\nShape().nope\n',
};

beforeAll(async () => {
  editor = await startEditor({
    files: { ...shopFiles(), ...PYTHON },
    environment: await toolEnvironment('pyright', 'python'),
  });
  ui = workbenchOf(editor);
  await ui.statusBar.waitFor();
});
afterEach(() => ui.reset());
afterAll(() => editor?.close());

/** `on` is a name to type, or a file and the text under the cursor. */
async function ask(command: string, on: string | [file: string, at: string]) {
  if (typeof on !== 'string') await ui.open(...on);
  await ui.palette(command);
  await ui.answer(command.replace('Show ', ''), typeof on === 'string' ? on : '');
}
const choose = (text: string) => ui.pickRows.filter({ hasText: text }).first().click();

test.each([
  ['Go to Definition', ['py/use.py', 'area'], 'py/shapes.py:2'],
  ['Go to Definition', 'Shape.area', 'py/shapes.py:2'],
  ['Go to Type Definition', ['src/main.ts', 'cart.items'], 'src/cart.ts:8'],
  ['Go to Implementation', 'Discount.apply', 'src/discounts.ts:8'],
  ['Go to Call Hierarchy Item', ['src/main.ts', 'pay(cart)'], 'src/checkout.ts:7'],
])('%s on %j opens %s', async (command, on, place) => {
  await ask(command, on);
  await expect.poll(ui.place).toBe(place);
});

test('Find References previews, goes back on Escape, and opens the chosen row', async () => {
  await ask('Find References', ['py/shapes.py', 'area']);
  await ui.quickInput.getByText(/^3 references/).waitFor();
  expect((await ui.pickRows.allTextContents()).join()).toContain('print("$(zap)"');
  await editor.page.keyboard.press('ArrowDown');
  await expect.poll(ui.place).toBe('py/use.py:3');
  await editor.page.keyboard.press('Escape');
  await expect.poll(ui.place).toBe('py/shapes.py:2');

  await ask('Find References', 'Cart.total');
  await choose('const due');
  await expect.poll(ui.place).toBe('src/checkout.ts:8');
});

test('an ambiguous name asks which is meant, then answers for that one', async () => {
  await editor.write({ 'src/twins.ts': 'export class A { run() {} }\nexport class B { run() {} }\nnew B().run();\n' });
  await ask('Find References', 'run');
  await ui.quickInput.getByText(/^Ambiguous:/).waitFor();
  await choose('src/twins.ts:2');
  await choose('new B().run()');
  await expect.poll(ui.place).toBe('src/twins.ts:3');
});

test('an unknown name gives the cause', async () => {
  await ask('Go to Definition', 'noSuchName');
  await ui.notifications.filter({ hasText: /Unavailable: .*noSuchName/ }).waitFor();
});

test('Go to Symbol in File', async () => {
  await ui.open('py/shapes.py');
  await ui.palette('Go to Symbol in File');
  await choose('area');
  await expect.poll(ui.place).toBe('py/shapes.py:2');
});

test('Go to Symbol in Workspace', async () => {
  await ask('Go to Symbol in Workspace', 'isPay');
  await choose('src/checkout.ts:3');
  await expect.poll(ui.place).toBe('src/checkout.ts:3');
});

test.each([
  ['Show Incoming Calls', 'Cart.total', 'src/main.ts:8', 2],
  ['Show Outgoing Calls', 'isPayable', 'src/cart.ts:14', 1],
  ['Show Supertypes', 'PercentOff', 'src/discounts.ts:1', 1],
  ['Show Subtypes', 'Discount', 'src/discounts.ts:5', 1],
])('%s of %s is a tree, whose row opens %s', async (command, name, place, level) => {
  await ask(command, name);
  const row = ui.treeRows(command.replace('Show ', '')).filter({ hasText: place }).first();
  expect(await row.getAttribute('aria-level')).toBe(String(level));
  await clickUntil(row, async () => (await ui.place()) === place);
});

test.each([
  ['Show Type and Documentation', 'What is due, in cents.'],
  ['Read Symbol', 'return this.discount.apply('],
])('%s shows the text', async (command, expected) => {
  await ask(command, 'Cart.total');
  await expect.poll(ui.text).toContain(expected);
});

test('Show Errors and Warnings', async () => {
  await ui.open('py/use.py');
  await ui.palette('Show Errors and Warnings');
  await choose('This file');
  await choose('"nope"');
  await expect.poll(ui.place).toBe('py/use.py:5');
});

test('Check Edits lists what unsaved text broke in another file', async () => {
  await ui.open('src/cart.ts');
  await ui.edit('total(tax: number)', 'total()');
  await ui.palette('Check Edits');
  await choose('src/checkout.ts:8');
  await expect.poll(ui.place).toBe('src/checkout.ts:8');
});

test('List Quick Fixes', async () => {
  await ui.open('src/main.ts');
  await ui.edit('', "import { PercentOff } from './discounts';");
  await ui.open('src/main.ts', 'PercentOff');
  await ui.palette('List Quick Fixes');
  await expect.poll(ui.text).toMatch(/import from "\.\/discounts"/);
});

test('Show Status, and Which Server Answers for This File', async () => {
  await ui.open('py/use.py');
  await ui.palette('Which Server Answers for This File');
  await ui.notifications.filter({ hasText: 'pyright' }).waitFor();
  await ui.palette('Show Status');
  await expect.poll(ui.text).toContain('typescript-language-server');
});

test("none of these is in the agent's activity", async () => {
  await ui.command('sextant.activity.focus');
  await expect.poll(() => ui.treeRows('Agent Activity').allTextContents()).toContain('Recent callsnone yet');
});
