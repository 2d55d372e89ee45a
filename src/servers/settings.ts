type Tree = Record<string, unknown>;

function isTree(value: unknown): value is Tree {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** `over` laid on `base`, key by key at every level. */
export function merged<T>(base: T, over: unknown): T {
  if (!isTree(base) || !isTree(over)) return (over === undefined ? base : over) as T;
  const laid = Object.entries(over).map(([key, value]) => [key, merged(own(base, key), value)] as const);
  return { ...base, ...Object.fromEntries(laid) };
}

/** Turns top-level dotted keys, as VS Code's settings are written, into nested ones. Deeper dots may be file names. */
export function nested(settings: Tree): Tree {
  return Object.entries(settings).reduce<Tree>(
    (tree, [key, value]) =>
      merged(
        tree,
        key.split('.').reduceRight((inner, part) => ({ [part]: inner }), value),
      ),
    {},
  );
}

/** The answer to `workspace/configuration`: null for a missing section. */
export function sectionOf(settings: unknown, section: string | null | undefined): unknown {
  if (!section) return settings ?? null;
  if (!isTree(settings)) return null;
  const [head = '', ...rest] = section.split('.');
  const below = Object.entries(settings).filter(([key]) => key === head || key.startsWith(`${head}.`));
  return sectionOf(own(nested(Object.fromEntries(below)), head), rest.join('.'));
}

function own(tree: Tree, key: string): unknown {
  return Object.hasOwn(tree, key) ? tree[key] : undefined;
}
