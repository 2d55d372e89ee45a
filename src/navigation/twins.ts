// One name that is declared twice, of which a server sees only one at a time: in a stub, or for another platform.
import path from 'node:path';
import type { Scope } from '../servers/scope';
import { declarationAt, outlineIfOffered } from './candidates';
import type { Node } from './hierarchy';
import { isGo, isPython } from './languages';
import { definitionsOf } from './places';

export async function twinsOf(scope: Scope, node: Node): Promise<Node[]> {
  const { session, word } = node;
  const { workspace } = scope;
  const { behaviour } = session.server;
  const mayHaveTwin = (file: string): boolean =>
    isPython(file)
      ? workspace.files().has(otherHalf(file))
      : isGo(file) && isForSomeBuilds(behaviour.partOf?.(file) ?? '');
  if (word === '' || !(isPython(node.file) || isGo(node.file))) return [];
  const holders = (await workspace.filesContaining(word, isPython(node.file) ? isPython : isGo)).filter(mayHaveTwin);
  if (holders.length === 0) return [];

  const packageOf = (file: string): string =>
    `${path.dirname(file)} ${/^package (\w+)/m.exec(workspace.text(file) ?? '')?.[1]}`;
  const areTwins = (file: string, other: string): boolean =>
    isPython(file)
      ? other === otherHalf(file)
      : behaviour.partOf?.(other) !== behaviour.partOf?.(file) && packageOf(other) === packageOf(file);
  const twins: Node[] = [];
  for (const place of [node, ...(await definitionsOf(scope, node))]) {
    const { file, symbol } = await declarationAt(scope, place);
    // A Go package may have any number of these.
    if (!symbol || symbol.isLocal || word === 'init' || word === '_') continue;
    for (const other of holders.filter((each) => areTwins(file, each))) {
      const same = (await outlineIfOffered(scope, session, other)).filter(
        (each) => each.path.join() === symbol.path.join(),
      );
      twins.push(...same.map(({ position }) => ({ session, file: other, position, word })));
    }
  }
  return twins;
}

/** Files that no build includes are programs of their own. */
function isForSomeBuilds(part: string): boolean {
  return part !== '' && !/go:build ignore\b/.test(part);
}

function otherHalf(file: string): string {
  return file.endsWith('i') ? file.slice(0, -1) : `${file}i`;
}
