// One small project for each catalog server that is run here.
export interface CatalogCase {
  name: string;
  /** Without it, our own installer installs the server. */
  conda?: string;
  tools?: string[];
  files: Record<string, string>;
  /** The first call, and all its rows as `file:line`. */
  query: [string, Record<string, unknown>];
  rows: string[];
  /** In this file, `from` becomes `to`, which must be reported on this line. */
  error: { file: string; from: string; to: string; line: number };
}

const tsconfig = JSON.stringify({
  compilerOptions: { strict: true, module: 'esnext', moduleResolution: 'bundler', jsx: 'preserve', skipLibCheck: true },
});
const components = {
  'package.json': '{}',
  'tsconfig.json': tsconfig,
  'price.ts': 'export const price = (n: number) => n;\n',
};
const references = (filePath, line, character): CatalogCase['query'] => [
  'findReferences',
  { filePath, line, character },
];
const outline = (filePath): CatalogCase['query'] => ['documentSymbol', { filePath }];

function component(name: string, extension: string, text: string): CatalogCase {
  const [a, b] = [`A.${extension}`, `B.${extension}`];
  return {
    name,
    files: { ...components, [a]: text, [b]: text },
    query: references(a, 3, 15),
    rows: [`${a}:2`, `${a}:3`, `${b}:2`, `${b}:3`, 'price.ts:1'],
    error: { file: b, from: 'price(1)', to: "price('1')", line: 3 },
  };
}
const script = "import { price } from './price';\nconst total = price(1);";

export const CASES: CatalogCase[] = [
  {
    name: 'pyright',
    files: { 'a.py': 'def price(n: int) -> int:\n    return n\n', 'b.py': 'from a import price\nprice(1)\n' },
    query: ['findReferences', { symbol: 'price' }],
    rows: ['a.py:1', 'b.py:1', 'b.py:2'],
    error: { file: 'b.py', from: 'price(1)', to: "price('1')", line: 2 },
  },
  {
    name: 'bash-language-server',
    tools: ['shellcheck'],
    files: { 'a.sh': '#!/bin/bash\nprice() { echo 1; }\nprice\n' },
    query: ['findReferences', { symbol: 'price' }],
    rows: ['a.sh:2', 'a.sh:3'],
    error: { file: 'a.sh', from: '\nprice\n', to: '\nif price\n', line: 3 },
  },
  component(
    'vue-language-server',
    'vue',
    `<script setup lang="ts">\n${script}\n</script>\n<template>{{ total }}</template>\n`,
  ),
  component('svelte-language-server', 'svelte', `<script lang="ts">\n${script}\n</script>\n<p>{total}</p>\n`),
  component('astro-language-server', 'astro', `---\n${script}\n---\n{total}\n`),
  {
    name: 'yaml-language-server',
    files: { 'a.yaml': 'price: 1\ntotal: 2\n' },
    query: outline('a.yaml'),
    rows: ['a.yaml:1', 'a.yaml:2'],
    error: { file: 'a.yaml', from: 'total', to: 'price', line: 2 },
  },
  {
    name: 'json',
    files: { 'a.json': '{\n"price": 1,\n"total": 2\n}\n' },
    query: outline('a.json'),
    rows: ['a.json:2', 'a.json:3'],
    error: { file: 'a.json', from: '1,', to: '1', line: 3 },
  },
  {
    name: 'css',
    files: { 'a.css': ':root { --price: 1px; }\np { margin: var(--price); }\n' },
    query: references('a.css', 1, 12),
    rows: ['a.css:1', 'a.css:2'],
    error: { file: 'a.css', from: 'margin:', to: 'margin', line: 2 },
  },
  {
    name: 'html',
    files: { 'a.html': '<style>\np { margin: 0; }\n</style>\n<p id="price"></p>\n' },
    query: outline('a.html'),
    rows: ['a.html:1', 'a.html:2', 'a.html:4'],
    error: { file: 'a.html', from: 'margin:', to: 'margin', line: 2 },
  },
  {
    name: 'dockerfile-ls',
    files: { Dockerfile: 'FROM scratch AS build\nFROM scratch\nCOPY --from=build /a /a\n' },
    query: ['goToDefinition', { filePath: 'Dockerfile', line: 3, character: 14 }],
    rows: ['Dockerfile:1'],
    error: { file: 'Dockerfile', from: 'COPY', to: 'COPPY', line: 3 },
  },
  {
    name: 'intelephense',
    files: { 'a.php': '<?php\nfunction price(int $n): int { return $n; }\n', 'b.php': '<?php\necho price(1);\n' },
    query: ['findReferences', { symbol: 'price' }],
    rows: ['a.php:2', 'b.php:2'],
    error: { file: 'b.php', from: 'price(1)', to: 'price()', line: 2 },
  },
  {
    name: 'prisma',
    files: {
      'schema.prisma':
        'datasource db {\n  provider = "sqlite"\n}\nenum Price {\n  LOW\n}\nmodel Item {\n  id Int @id\n  price Price\n}\n',
    },
    query: ['goToDefinition', { filePath: 'schema.prisma', line: 9, character: 10 }],
    rows: ['schema.prisma:4'],
    error: { file: 'schema.prisma', from: 'price Price', to: 'price Prize', line: 9 },
  },
  {
    name: 'jdtls',
    conda: 'jdtls=1.57.0',
    files: {
      'src/A.java': 'class A {\n  static int price(int n) { return n; }\n}\n',
      'src/B.java': 'class B {\n  int total = A.price(1);\n}\n',
    },
    query: ['findReferences', { symbol: 'A.price' }],
    rows: ['src/A.java:2', 'src/B.java:2'],
    error: { file: 'src/B.java', from: 'price(1)', to: 'price("1")', line: 2 },
  },
  {
    name: 'kotlin-language-server',
    // It cannot parse the version of Java 25.
    conda: 'kotlin-language-server=1.3.13 openjdk=21',
    files: { 'src/A.kt': 'fun price(n: Int): Int = n\n', 'src/B.kt': 'val total = price(1)\n' },
    query: ['findReferences', { symbol: 'price' }],
    rows: ['src/A.kt:1', 'src/B.kt:1'],
    error: { file: 'src/B.kt', from: 'price(1)', to: 'price("1")', line: 1 },
  },
  {
    name: 'dart',
    conda: 'dart-sdk=3.12.1',
    files: {
      'pubspec.yaml': 'name: shop\nenvironment:\n  sdk: ^3.0.0\n',
      'lib/a.dart': 'int price(int n) => n;\n',
      'lib/b.dart': "import 'a.dart';\nfinal total = price(1);\n",
    },
    query: ['findReferences', { symbol: 'price' }],
    rows: ['lib/a.dart:1', 'lib/b.dart:2'],
    error: { file: 'lib/b.dart', from: 'price(1)', to: "price('1')", line: 2 },
  },
  {
    name: 'gleam',
    conda: 'gleam=1.14.0',
    files: {
      'gleam.toml': 'name = "shop"\nversion = "1.0.0"\ntarget = "javascript"\n',
      'src/a.gleam': 'pub fn price(n: Int) -> Int { n }\n',
      'src/b.gleam': 'import a\npub fn total() { a.price(1) }\n',
    },
    query: ['findReferences', { symbol: 'price' }],
    rows: ['src/a.gleam:1', 'src/b.gleam:2'],
    error: { file: 'src/b.gleam', from: 'price(1)', to: 'price("1")', line: 2 },
  },
];
