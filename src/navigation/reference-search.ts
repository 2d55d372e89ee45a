// One search for references, taken up again wherever the server's own stops.
import { readIfAllowed, readingAhead } from '../servers/access';
import type { Scope } from '../servers/scope';
import { wordAt } from '../workspace/words';
import { aliasAt, importedAs } from './aliases';
import { CommonJsTrail } from './common-js';
import { isWholeExport, mayBeCommonJs } from './common-js-text';
import { reach } from './coverage';
import { genericFieldUses } from './go';
import type { Node } from './hierarchy';
import { isPython } from './languages';
import { keyOf, referencesAt, type Place } from './places';
import { twinsOf } from './twins';

export class ReferenceSearch {
  private readonly found = new Map<string, Place>();
  private readonly trail: CommonJsTrail;
  /** A project may know the symbol only by an alias. */
  private readonly words = new Set<string>();
  private readonly filesWith = new Map<string, string[]>();
  private readonly searched = new Set<string>();
  /** `isOnward`: a reference passes the symbol on to it, so it leads nowhere else. */
  private readonly pending: { place: Place; isOnward: boolean }[] = [];

  constructor(
    private readonly scope: Scope,
    private readonly target: Node,
  ) {
    this.trail = new CommonJsTrail(scope, this.found);
    this.addWordOf(target);
  }

  /** The symbol may be exported in a way that nothing here can follow. */
  get mayBeExported(): boolean {
    return this.trail.endsInItsFile();
  }

  async run(): Promise<Place[]> {
    const { scope, target, found, trail, pending } = this;
    const isDone = (): boolean => pending.length === 0 && this.words.size === this.filesWith.size;
    for (const twin of await twinsOf(scope, target)) this.follow(twin);
    while (!isDone()) {
      for (const word of this.words) if (!this.filesWith.has(word)) await this.cover(word);
      const { place, isOnward } = pending.shift() ?? {};
      if (place && !this.searched.has(keyOf(place))) {
        const uses = isOnward && place.file !== target.file ? await trail.usesOfImport(place) : undefined;
        if (uses) for (const use of uses) this.add(use);
        else await this.search(place);
      }
      for (const [word, files] of isDone() ? this.filesWith : []) {
        const missed = await trail.missedIn(files, word, target);
        if (missed) this.follow(missed);
      }
    }
    const places = [...found.values()].filter((place) => keyOf(place) === keyOf(target) || !trail.onlyPassesOn(place));
    return [...places, ...(await genericFieldUses(scope, target, places))];
  }

  private async cover(word: string): Promise<void> {
    const { anchors, files } = await reach(this.scope, this.target, word);
    this.filesWith.set(word, files);
    const hit = new Set([...this.found.values()].map(({ file }) => file));
    // A file with the word but no hit so far may be in a project that was loaded just now.
    const hasNews = files.some((file) => !hit.has(file));
    const due = anchors.filter((anchor) => hasNews || !this.searched.has(keyOf(anchor)));
    await readingAhead(this.scope, files, Promise.all(due.map((anchor) => this.search(anchor))));
  }

  private async search(from: Place): Promise<void> {
    this.searched.add(keyOf(from));
    const [places, origins] = await Promise.all([referencesAt(this.scope, from), this.trail.originsOf(from)]);
    for (const place of places) this.add(place);
    for (const origin of origins) this.follow(origin);
  }

  private follow(place: Place): void {
    this.add(place);
    this.pending.push({ place, isOnward: false });
  }

  private add(place: Place): void {
    const source = this.found.has(keyOf(place)) ? undefined : readIfAllowed(this.scope, place.file);
    this.found.set(keyOf(place), place);
    if (!source) return;
    const alias = aliasAt(place.file, source, place.position);
    if (alias !== undefined) this.words.add(alias);
    const position = isPython(place.file) ? importedAs(source, place.position) : undefined;
    for (const next of position ? [{ ...place, position }] : this.trail.onwardFrom(place)) {
      this.addWordOf({ ...next, word: wordAt(source, next.position) });
      this.pending.push({ place: next, isOnward: true });
    }
  }

  /** Other files know `module.exports` by its file's name. */
  private addWordOf({ file, position, word }: Node): void {
    const source = mayBeCommonJs(file) ? readIfAllowed(this.scope, file) : undefined;
    this.words.add((source && isWholeExport(source, position) ? aliasAt(file, source, position) : undefined) ?? word);
  }
}
