// One small project in each core server's language. Every `total` in it is a reference to the function `total`.
import type { ToolName } from '../support/toolchain';

export interface NavigationFixture {
  title: string;
  /** The entry that answers. */
  server: string;
  tools: ToolName[];
  typescript7?: boolean;
  /** Its first file defines `total`, and its second has `pay`, which calls it over several lines. */
  files: Record<string, string>;
  /** The whole text of a new file whose first line calls `total` after the given string, where the language allows. */
  newFile: [string, (text: string) => string];
  /** A function to append to the second file, with one more call. */
  moreCalls: string;
  comment: string;
  /** A call's arguments as one line shows them. */
  call: string;
  /** Operations that the server lacks. */
  lacks: string[];
  /** A type that `Square` extends or implements, where the language has such a thing. */
  base?: string;
}

const typescript = {
  server: 'typescript-language-server',
  tools: [],
  files: {
    'cart.ts': `/** Adds tax. */
export function total(price: number, tax: number): number {
  return price + tax;
}
export interface Shape {}
export class Square implements Shape {}
export const unit = new Square();
`,
    'checkout.ts': `import { total } from './cart';
export function pay() {
  return total(
    10,
    2,
  );
}
export function main() { return pay(); }
`,
    'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"], "strict": true } }',
  },
  newFile: ['refund.ts', (text) => `import { total } from './cart'; export const due = ['${text}', total(1, 1)];\n`],
  moreCalls: 'export function again() { return total(3, 4); }\n',
  comment: '//',
  call: 'total(10, 2)',
  lacks: [],
  base: 'Shape',
} satisfies Omit<NavigationFixture, 'title'>;

export const fixtures: NavigationFixture[] = [
  { title: 'typescript-language-server', ...typescript },
  { title: 'TypeScript 7', ...typescript, typescript7: true },
  {
    title: 'pyright',
    server: 'pyright',
    tools: ['pyright'],
    files: {
      'cart.py': `# Adds tax.
def total(price: int, tax: int) -> int:
    return price + tax
class Shape: pass
class Square(Shape): pass
unit = Square()
`,
      'checkout.py': `from cart import total
def pay():
    return total(
        10,
        2,
    )
def main(): return pay()
`,
    },
    newFile: ['refund.py', (text) => `from cart import total; due = ['${text}', total(1, 1)]\n`],
    moreCalls: 'def again(): return total(3, 4)\n',
    comment: '#',
    call: 'total(10, 2)',
    lacks: ['goToImplementation'],
    base: 'Shape',
  },
  {
    title: 'gopls',
    server: 'gopls',
    tools: ['gopls'],
    files: {
      'cart.go': `package shop

// Adds tax.
func total(price int, tax int) int {
	return price + tax
}

type Shape interface{ Area() int }
type Square struct{}

func (s *Square) Area() int { return 1 }

var unit = Square{}
`,
      'checkout.go': `package shop

func pay() int {
	return total(
		10,
		2,
	)
}
func main() { pay() }
`,
      'go.mod': 'module example.test/shop\n\ngo 1.22\n',
    },
    newFile: ['refund.go', (text) => `package shop; var due = []any{"${text}", total(1, 1)}\n`],
    moreCalls: 'func again() int { return total(3, 4) }\n',
    comment: '//',
    call: 'total(10, 2)',
    lacks: [],
    base: 'Shape',
  },
  {
    title: 'rust-analyzer',
    server: 'rust-analyzer',
    tools: ['rust-analyzer'],
    files: {
      'src/lib.rs': `/// Adds tax.
pub fn total(price: i32, tax: i32) -> i32 {
    price + tax
}
pub trait Shape {}
pub struct Square;
impl Shape for Square {}
pub fn make() -> impl Shape { let unit = Square; unit }
pub mod checkout;
pub mod refund;
`,
      'src/checkout.rs': `use crate::total;
pub fn pay() -> i32 {
    total(
        10,
        2,
    )
}
pub fn main() { pay(); }
`,
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    },
    newFile: ['src/refund.rs', (text) => `pub fn due() -> (&'static str, i32) { ("${text}", crate::total(1, 1)) }\n`],
    moreCalls: 'pub fn again() -> i32 { total(3, 4) }\n',
    comment: '//',
    call: 'total(10, 2)',
    lacks: ['supertypes', 'subtypes'],
    base: 'Shape',
  },
  {
    title: 'clangd',
    server: 'clangd',
    tools: ['clangd'],
    files: {
      'cart.hpp': `// Adds tax.
inline int total(int price, int tax) {
  return price + tax;
}
struct Shape { virtual int area() = 0; };
struct Square : Shape { int area() override { return 1; } };
inline Square unit;
`,
      'checkout.cpp': `#include "cart.hpp"
int pay() {
  return total(
    10,
    2
  );
}
int main() { return pay(); }
`,
    },
    newFile: ['refund.cpp', (text) => `#include "cart.hpp"\nint due() { return sizeof("${text}") + total(1, 1); }\n`],
    moreCalls: 'int again() { return total(3, 4); }\n',
    comment: '//',
    call: 'total(10, 2)',
    lacks: [],
    base: 'Shape',
  },
  {
    title: 'lua-language-server',
    server: 'lua-language-server',
    tools: ['lua-language-server'],
    files: {
      'cart.lua': `--- Adds tax.
function total(price, tax)
  return price + tax
end
`,
      'checkout.lua': `require("cart")
function pay()
  return total(
    10,
    2
  )
end
function main() return pay() end
`,
    },
    newFile: ['refund.lua', (text) => `local due = { "${text}", total(1, 1) }\n`],
    moreCalls: 'function again() return total(3, 4) end\n',
    comment: '--',
    call: 'total(10, 2)',
    lacks: ['outgoingCalls', 'prepareCallHierarchy', 'supertypes', 'subtypes'],
  },
  {
    title: 'bash-language-server',
    server: 'bash-language-server',
    tools: ['bash-language-server', 'shellcheck'],
    files: {
      'cart.sh': `# Adds tax.
total() {
  echo $((price + tax))
}
`,
      'checkout.sh': `source ./cart.sh
pay() {
  total 10 \\
    2
}
main() { pay; }
`,
    },
    newFile: ['refund.sh', (text) => `source ./cart.sh; echo "${text}"; total 1 1\n`],
    moreCalls: 'again() { total 3 4; }\n',
    comment: '#',
    call: 'total 10 2',
    lacks: [
      'outgoingCalls',
      'prepareCallHierarchy',
      'supertypes',
      'subtypes',
      'goToImplementation',
      'goToTypeDefinition',
    ],
  },
];
