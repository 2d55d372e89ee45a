// One project for each core server. `§` stands for each true reference to a function, and each `total` for something
// else: a shadowing local, a comment. Where the language allows, a reference follows an emoji on the first line.
import type { ToolName } from '../support/toolchain';
import { TSCONFIG } from './project';

export interface Language {
  title: string;
  tools: ToolName[];
  typescript7?: boolean;
  /** The first declares the function. */
  files: Record<string, string>;
  /** It is saved with LF and no BOM, since its tools reject others. */
  isPlain?: boolean;
  /** The first file's new path, and how the second then imports it, where the server can do that. */
  move: { to: string; imports?: string };
  /** A file that uses a name without importing it, and the import, where the server offers one. */
  missingImport?: { file: string; text: string; symbol: string; title: RegExp; adds: string };
}

const typescript = {
  tools: [],
  files: {
    'cart.ts': '/* 😀 */ export function §(n: number) { return n; }\nexport const tax = 2;\n',
    'pay.ts': `/* 😀 */ import { § } from './cart';
// The total is due.
export const due = ['😀', §(1)];
export function other() { const total = 1; return total; }
`,
    'tsconfig.json': TSCONFIG,
  },
  move: { to: 'lib/basket.ts', imports: "from './lib/basket';" },
  missingImport: {
    file: 'late.ts',
    text: 'export const late = tax + 1;\n',
    symbol: 'tax',
    title: /Add import from "\.\/cart"/,
    adds: 'import { tax } from "./cart";',
  },
} satisfies Omit<Language, 'title'>;

export const languages: Language[] = [
  { title: 'typescript-language-server', ...typescript },
  { title: 'TypeScript 7', ...typescript, typescript7: true },
  {
    title: 'pyright',
    tools: ['pyright'],
    files: {
      'cart.py': 'def §(n: int) -> int:\n    return n\n',
      'pay.py': `mark = "😀"; from cart import §
# The total is due.
due = ["😀", §(1)]
def other():
    total = 1
    return total
`,
    },
    move: { to: 'basket.py' },
  },
  {
    title: 'gopls',
    tools: ['gopls'],
    files: {
      'cart.go': '/* 😀 */ package shop; func §(n int) int { return n }\n',
      'pay.go': `/* 😀 */ package shop; var First = §(0)

// The total is due.
var Due = []any{"😀", §(1)}

func Other() int { total := 1; return total }
`,
      'go.mod': 'module example.test/shop\n\ngo 1.24\n',
    },
    move: { to: 'basket/cart.go' },
    missingImport: {
      file: 'late.go',
      text: 'package shop\n\nvar Late = strings.ToUpper("a")\n',
      symbol: 'strings',
      title: /Add import: "strings"/,
      adds: 'import "strings"',
    },
  },
  {
    title: 'rust-analyzer',
    tools: ['rust-analyzer'],
    files: {
      'src/cart.rs': '/* 😀 */ pub fn §(n: i32) -> i32 { n }\npub fn tax() -> i32 { 2 }\n',
      'src/pay.rs': `/* 😀 */ use crate::cart::§;
// The total is due.
pub fn due() -> (&'static str, i32) { ("😀", §(1)) }
pub fn other() -> i32 { let total = 1; total }
`,
      'src/late.rs': '\n',
      'src/lib.rs': 'pub mod cart;\npub mod late;\npub mod pay;\n',
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    },
    move: { to: 'src/basket.rs', imports: 'use crate::basket::' },
    missingImport: {
      file: 'src/late.rs',
      text: 'pub fn late() -> i32 {\n    tax()\n}\n',
      symbol: 'tax',
      title: /Import `crate::cart::tax`/,
      adds: 'use crate::cart::tax;',
    },
  },
  {
    title: 'clangd',
    tools: ['clangd'],
    files: {
      'cart.c': '#include "cart.h"\nint §(int n) { return n; }\n',
      'pay.c': `#include "cart.h"
// The total is due.
int due(void) { return sizeof "😀" + §(1); }
int other(void) { int total = 1; return total; }
`,
      'cart.h': '/* 😀 */ int §(int n);\n#pragma once\ntypedef struct { int rate; } Tax;\n',
      'compile_flags.txt': '-xc\n',
    },
    move: { to: 'basket.c' },
    missingImport: {
      file: 'late.c',
      text: 'int late(void) {\n  Tax tax = {1};\n  return tax.rate;\n}\n',
      symbol: 'Tax',
      title: /Include "cart.h" for symbol Tax/,
      adds: '#include "cart.h"',
    },
  },
  {
    title: 'lua-language-server',
    tools: ['lua-language-server'],
    files: {
      'cart.lua': '--[[ 😀 ]] function §(n) return n end\n',
      'pay.lua': `First = { "😀", §(0) }
-- The total is due.
Due = { "😀", §(1) }
function Other() local total = 1; return total end
`,
    },
    move: { to: 'basket.lua' },
  },
  {
    title: 'bash-language-server',
    tools: ['bash-language-server', 'shellcheck'],
    isPlain: true,
    files: {
      'cart.sh': '#!/bin/bash\n§() { echo "$1"; }\n',
      'pay.sh': `#!/bin/bash
source ./cart.sh
# The total is due.
echo "😀"; § 1
other() { local total=1; echo "$total"; }
`,
    },
    move: { to: 'basket.sh' },
  },
];
