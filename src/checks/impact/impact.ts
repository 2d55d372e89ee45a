import path from 'node:path';
import { RecentMap } from '../../platform/collections';
import { shortHash } from '../../platform/hash';
import { eachInSlices } from '../../platform/waiting';
import type { FileTest, Workspace } from '../../workspace/workspace';
import type { Change } from '../changes';
import { extensionOf, grammarOf, type Parsers, type SyntaxNode } from '../parsers';
import { togglesGlobals } from './globals';
import { closesCycle } from './go-cycles';
import { type Family, familyOf, IMPORT_PARTS, reconfigured, standsAlone, SUMMARISERS } from './languages';
import { Spread, type Summarise } from './spread';
import { type Damage, damageOf, type Summary } from './summary';
import { type Spans, spansOf, windowOf } from './window';

const CACHED_DECLARATIONS = 30_000;

type Reading = Summary & Damage & { spans: Spans };

/** Finds the files whose findings a change can affect, without asking a server. */
export class Impact {
  private readonly summaries = new RecentMap<string, Reading>(
    CACHED_DECLARATIONS,
    ({ declarations, needs }) => declarations.length + needs.size / 20 + 1,
  );

  constructor(private readonly parsers: Parsers) {}

  /** `serverOf` names the server that answers for a file. The changed files themselves may be among the result. */
  async of(
    workspace: Workspace,
    changes: readonly Change[],
    serverOf: (file: string) => string | undefined,
  ): Promise<Set<string>> {
    const affected: Iterable<string>[] = [];
    const wholeFamilies = new Set(changes.map(reconfigured));
    const importable = Map.groupBy(changes, ({ file }) => (extensionOf(file) === '.json' ? 'script' : familyOf(file)));
    const servedIn =
      (family: Family): FileTest =>
      (file) =>
        familyOf(file) === family && serverOf(file) !== undefined;

    for (const [family, changed] of importable) {
      if (family === undefined || wholeFamilies.has(family) || !workspace.hasFiles(servedIn(family))) continue;
      // Rust's compiler checks whole crates anyway, and an edit to a body can leave a function elsewhere unused.
      const spread = family === 'rust' ? undefined : new Spread(workspace, family, this.summarise);
      const visible: Change[] = [];
      for (const change of changed) if (!(await this.staysInside(change))) visible.push(change);
      const isGlobal =
        family === 'script'
          ? await togglesGlobals(workspace, changed)
          : family === 'go' && visible.some((change) => closesCycle(workspace, change));
      if (!isGlobal) await spread?.from(visible);
      if (!spread || isGlobal || spread.everything) wholeFamilies.add(family);
      else affected.push(spread.affected);
    }
    for (const family of wholeFamilies) if (family) affected.push(workspace.filesWhere(servedIn(family)));

    // Of any other language we know nothing, so all of its server's files may be affected.
    const unknown = (importable.get(undefined) ?? []).filter(({ file }) => !standsAlone(file));
    for (const [server, changed] of Map.groupBy(unknown, ({ file }) => serverOf(file))) {
      if (server === undefined) continue;
      const isServed = (file: string): boolean => serverOf(file) === server;
      // The likeliest go first.
      for (const { file } of changed) affected.push(await workspace.filesContaining(path.parse(file).name, isServed));
      affected.push(workspace.filesWhere(isServed));
    }
    return new Set(affected.flatMap((files) => [...files]).filter((file) => serverOf(file) !== undefined));
  }

  /** Reads files that are likely to be edited, or to use what is. */
  async prepare(workspace: Workspace, files: readonly string[]): Promise<void> {
    await eachInSlices(files, (file) => this.summarise(file, workspace.text(file) ?? '', 'all'));
  }

  /** True only if the change leaves its statement's surface as it was. */
  private async staysInside({ file, before, after }: Change): Promise<boolean> {
    const [grammar, family] = [grammarOf(file), familyOf(file)];
    // All of a JavaScript statement is its surface.
    if (!grammar || grammar === 'javascript' || !family || !SUMMARISERS[family] || !before || !after) return false;
    const spans =
      this.summaries.get(keyOf(file, before))?.spans ?? (await this.parsers.parse(grammar, before, spansOf));
    const window = windowOf(before, after, spans ?? []) ?? [];
    const [old, now] = await Promise.all(window.map((text) => this.summarise(file, text, 'all')));
    const digestOf = ({ declarations }: Summary): string => declarations.map(({ digest }) => digest).join();
    return old?.faults === 0 && now?.faults === 0 && digestOf(old) === digestOf(now);
  }

  private readonly summarise: Summarise = async (file, text, extent) => {
    const [grammar, family] = [grammarOf(file), familyOf(file)];
    const summariser = family && SUMMARISERS[family];
    if (!grammar || !summariser) return undefined;
    const partOf = extent === 'imports' ? IMPORT_PARTS[family] : undefined;
    const whole = keyOf(file, text);
    const key = partOf && !this.summaries.get(whole) ? `${whole} imports` : whole;
    const read = (root: SyntaxNode): Reading => ({
      ...summariser(root, file, text, extent),
      ...damageOf(root),
      spans: spansOf(root),
    });
    const summary = this.summaries.get(key) ?? (await this.parsers.parse(grammar, partOf?.(text) ?? text, read));
    return summary && this.summaries.set(key, summary);
  };
}

function keyOf(file: string, text: string): string {
  return shortHash(`${file}\n${text}`);
}
