import path from 'node:path';
import { messageOf } from '../platform/report';
import type { Scope } from '../servers/scope';
import type { Findings, Session } from '../servers/session';
import { offsetsOf } from '../workspace/words';
import type { Workspace } from '../workspace/workspace';
import { BaselineCopy } from './baseline-copy';
import { askInBatches } from './batches';
import type { Change } from './changes';
import type { EditsSoFar } from './edits-so-far';
import { type Finding, findingsOf, withoutDiagnostic } from './finding';
import { aliasesOf } from './impact/aliases';
import { importsOf } from './impact/globals';
import type { Impact } from './impact/impact';
import { familyOf } from './impact/languages';
import { isFolderModule, moduleName } from './impact/modules';

export interface OldFindingsRequest {
  scope: Scope;
  session: Session;
  edits: EditsSoFar;
  /** By their paths at the baseline. */
  files: string[];
  /** Those of them that are worth a second server: they have findings now. */
  needed: ReadonlySet<string>;
  onProgress(): void;
}

/** What one entry's server finds at one baseline. It never changes, so it outlives the server. */
export class OldFindings {
  private readonly known = new Map<string, Finding[]>();
  private readonly copies = new Map<string, BaselineCopy>();
  private stopping: Promise<void> = Promise.resolve();

  constructor(private readonly impact: Impact) {}

  get isStartingServer(): boolean {
    return this.copies.size > 0;
  }

  get(file: string): Finding[] | undefined {
    return this.known.get(file);
  }

  remember(found: ReadonlyMap<string, Finding[]>): void {
    for (const [file, findings] of found) this.known.set(file, findings);
  }

  /** The caller remembers the result if nothing was written meanwhile. */
  async fetch(request: OldFindingsRequest): Promise<{ found: Map<string, Finding[]>; caveat: string | undefined }> {
    const { session, edits, files, needed } = request;
    const found = new Map<string, Finding[]>();
    let caveat: string | undefined;
    const take = (answer: Findings): void => {
      caveat ??= answer.caveat;
      for (const [file, diagnostics] of answer.found) found.set(file, findingsOf(diagnostics).map(withoutDiagnostic));
    };
    if (files.length === 0) return { found, caveat };

    const { entry, dialect, gate } = session.server;
    const hidden = dialect.checksDiskOnly ? new Set(files) : await this.beyondLease(request);
    const texts = [...edits.changes.values()]
      .filter(({ file, after }) => entry.languageOf(file) && (after !== undefined || dialect.includesUnsavedFiles))
      .map(({ file, before }) => [file, before] as const);
    // Each switch of text costs the server its work so far, so a lease lasts until another call wants the server.
    const goOn = (): boolean => (request.onProgress(), !gate.isAwaited);
    for (let shown = files.filter((file) => !hidden.has(file)); shown.length > 0;) {
      const answer = await session.withTexts(new Map(texts), (leased) => askInBatches(leased, shown, goOn));
      take(answer);
      shown = answer.caveat && answer.found.size === 0 ? [] : shown.filter((file) => !found.has(file));
    }
    const rest = files.filter((file) => hidden.has(file));
    if (rest.some((file) => needed.has(file))) take(await this.fromCopy(request, rest));
    return { found, caveat };
  }

  /** Stops the second servers. They start again if they are needed. */
  async rest(): Promise<void> {
    const copies = [...this.copies.values()];
    this.copies.clear();
    await (this.stopping = Promise.allSettled([this.stopping, ...copies.map((copy) => copy.dispose())]).then(
      () => undefined,
    ));
  }

  /** The files whose old findings depend on something that a running server cannot be shown. */
  private async beyondLease({ scope, session, edits }: OldFindingsRequest): Promise<Set<string>> {
    const { entry, dialect, behaviour } = session.server;
    const changes = [...edits.changes.values()];
    const isItsOwn = ({ file }: Change): boolean => entry.languageOf(file) !== undefined;
    const deleted = changes
      .filter((change) => change.after === undefined && isItsOwn(change))
      .filter(({ file }) => !dialect.includesUnsavedFiles || !scope.workspace.lists(path.dirname(file)));
    // The lease shows a new file as empty, which hides a module of its name all the same.
    const created = changes.filter((change) => change.before === undefined && isItsOwn(change));
    const shadowing: Change[] = [];
    for (const change of created) if (await wasImported(scope.workspace, edits, change.file)) shadowing.push(change);
    // Such as a JSON file that a script imports.
    const foreign = changes.filter((change) => !isItsOwn(change) || behaviour.importsFromDisk);
    const aliases = await Promise.all(deleted.map(({ file }) => aliasesOf(scope.workspace, file)));
    // A folder's module may be imported as "..", so any text may name it.
    const names = [...deleted.map(({ file }) => (isFolderModule(file) ? '' : moduleName(file))), ...aliases.flat()];
    // An importer that has been mended no longer names the deleted file, but its old text does.
    const roots = changes
      .filter((change) => deleted.includes(change) || names.some((name) => change.before?.includes(name)))
      .map((change) => ({ ...change, after: undefined }));
    const serverOf = (file: string): string | undefined => entry.languageOf(file) && entry.name;
    return new Set([
      ...roots.map(({ file }) => file),
      ...(await this.impact.of(scope.workspace, [...roots, ...shadowing, ...foreign], serverOf)),
    ]);
  }

  private async fromCopy({ scope, session, edits }: OldFindingsRequest, files: string[]): Promise<Findings> {
    const { server } = session;
    const timeout = Math.max(server.entry.requestTimeout, scope.config.options.warmupTimeout);
    try {
      await this.copies.get(server.root)?.filled();
      if (this.copies.get(server.root)?.isTorn(edits)) await this.rest();
      const copy = this.copies.get(server.root) ?? new BaselineCopy(scope, server, edits);
      this.copies.set(server.root, copy);
      const second = await copy.session(files[0] ?? '', session.token, timeout);
      const { found, caveat } = await second.diagnostics(
        files.map((file) => copy.pathOf(file)),
        timeout,
      );
      const restored = files.flatMap((file) => {
        const diagnostics = found
          .get(copy.pathOf(file))
          ?.map((each) => (typeof each.message === 'string' ? { ...each, message: copy.restore(each.message) } : each));
        return diagnostics ? [[file, diagnostics] as const] : [];
      });
      return { found: new Map(restored), caveat };
    } catch (error) {
      return { found: new Map(), caveat: `The baseline could not be checked: ${messageOf(error)}.` };
    }
  }
}

/** Whether an import at the baseline may have named a module like this file. */
async function wasImported(workspace: Workspace, edits: EditsSoFar, file: string): Promise<boolean> {
  const name = moduleName(file);
  const family = familyOf(file);
  const stem = file.replace(/(\.d)?\.\w+$/, '');
  const namesIt = (holder: string, text: string): boolean =>
    family === 'script'
      ? importsOf(holder, text).some((module) => module === stem || path.join(module, 'index') === stem)
      : (text.match(/^[ \t]*(import|from)\b.*/gm) ?? []).some((line) => offsetsOf(line, name).length > 0);
  const holders = await workspace.filesContaining(name, (other) => familyOf(other) === family);
  return holders.some((holder) => namesIt(holder, edits.origin(holder, workspace.text(holder) ?? '')?.text ?? ''));
}
