import type { Scope } from '../servers/scope';
import { isDeleted, keyOf, type Place } from './places';

const MAX_EXPANSIONS = 200;

/** A row of a tree, with the symbol that the next level grows from. */
export interface Branch<Node extends Place> extends Place {
  node: Node | undefined;
  note?: string | undefined;
}
export type Placed<Node extends Place> = Branch<Node> & { depth: number };

/** The branches below a root, depth first. A symbol is expanded once, where it first appears at its least depth. */
export async function grow<Node extends Place>(
  scope: Scope,
  root: Node,
  levels: number,
  expand: (node: Node) => Promise<Branch<Node>[]>,
): Promise<Placed<Node>[]> {
  const branchesOf = async (node: Node): Promise<Branch<Node>[]> =>
    (await expand(node)).filter(({ file }) => !isDeleted(scope, file));
  const children = new Map<Branch<Node> | undefined, Branch<Node>[]>([[undefined, await branchesOf(root)]]);
  const expanded = new Set([keyOf(root)]);
  let level = children.get(undefined) ?? [];
  for (let depth = 1; depth < levels; depth++) {
    const next: Branch<Node>[] = [];
    for (const branch of level) {
      if (!branch.node || expanded.has(keyOf(branch.node))) continue;
      if (expanded.size > MAX_EXPANSIONS) {
        scope.gaps.add(`Level ${depth + 1} is cut: only ${MAX_EXPANSIONS} symbols were followed. Ask with less depth.`);
        break;
      }
      expanded.add(keyOf(branch.node));
      const below = await branchesOf(branch.node);
      children.set(branch, below);
      next.push(...below);
    }
    level = next;
  }
  const flatten = (parent: Branch<Node> | undefined, depth: number): Placed<Node>[] =>
    (children.get(parent) ?? []).flatMap((branch) => [{ ...branch, depth }, ...flatten(branch, depth + 1)]);
  return flatten(undefined, 0);
}

/** ", and 12 more on deeper levels" */
export function deeper(branches: { depth: number }[]): string {
  const count = branches.filter(({ depth }) => depth > 0).length;
  return count > 0 ? `, and ${count} more on deeper levels` : '';
}
