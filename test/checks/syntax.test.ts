import { expect, test } from 'vitest';
import { Parsers } from '../../src/checks/parsers';
import { syntaxFindings } from '../../src/checks/syntax';
import { grammars } from './folder';

const parsers = new Parsers(grammars);
const linesOf = async (file: string, text: string) =>
  (await syntaxFindings(parsers, `/${file}`, text))?.map(({ line }) => line + 1);

test.each([
  ['a.ts', 'const a: number = 1;\nf(a);\n', 'const a: number = 1;\nf(a;\n'],
  ['a.TSX', 'const a = 1;\nconst b = <p>{a}</p>;\n', 'const a = 1;\nconst b = <p>{a +}</p>;\n'],
  ['a.js', 'let a;\nf(a);\n', 'let a;\nf(a;\n'],
  ['a.py', 'a = "😀"\ndef f(): pass\n', 'a = "😀"\ndef f(: pass\n'],
  ['a.go', 'package a\nfunc f() {}\n', 'package a\nfunc f( {}\n'],
  ['a.rs', 'fn a() {}\nfn f() { let a = 1; }\n', 'fn a() {}\nfn f() { let a = ; }\n'],
  ['A.java', 'class A {\nint a = 1;\n}\n', 'class A {\nint a = 1\n}\n'],
  ['a.cpp', 'int a;\nint f() { return 1; }\n', 'int a;\nint f() { return 1 }\n'],
  ['a.sh', 'a=1\nif true; then a=2; fi\n', 'a=1\nif true; then a=2'],
  ['a.json', '{\n"a": 1}', '{\n"a": 1,}'],
  ['tsconfig.json', '{ // why\n"a": 1,}', '{ // why\n"a" 1}'],
  ['pyrightconfig.json', '{ // why\n"a": 1,}', '{ // why\n"a" 1}'],
  ['turbo.json', '{ // why\n"a": 1,}', '{ // why\n"a" 1}'],
  ['a.yaml', 'a: 1\nb: 2\n---\na: !Ref b\n', 'a: 1\na: 2\n'],
])('%s', async (file, valid, broken) => {
  for (const lineEnd of ['\n', '\r\n']) {
    if (file === 'a.sh' && lineEnd === '\r\n') continue; // To a shell, CR is part of a word.
    expect(await linesOf(file, valid.replaceAll('\n', lineEnd))).toEqual([]);
    expect(await linesOf(file, broken.replaceAll('\n', lineEnd))).toContain(2);
  }
});

test('a file with no parser, or past the limit, gets no verdict', async () => {
  expect(await linesOf('a.zig', '(')).toBeUndefined();
  expect(await linesOf('a.ts', '('.repeat(1_000_001))).toBeUndefined();
});
