// TypeScript's search stops at most CommonJS exports and imports, while going to the definition passes through them.
import { readIfAllowed } from '../servers/access';
import { isCallable } from '../servers/outline';
import type { Scope } from '../servers/scope';
import type { Source } from '../workspace/texts';
import { occurrences, offsetsOf, wordAt } from '../workspace/words';
import {
  commonJsOnward,
  isOwnImport,
  isPassingPath,
  isRequired,
  isValue,
  isWholeExport,
  mayBeCommonJs,
  mayNameExport,
  mayPassOn,
  wholeModuleOnward,
} from './common-js-text';
import { declarationAt } from './candidates';
import { mentionsOf, usesAmong } from './mentions';
import { definitionsOf, HIGHLIGHTS, keyOf, locate, type Place } from './places';

const USES_COMMON_JS = /\bexports\b|\brequire\(/;

/** Finds the places from which one search for references has to be taken up again. */
export class CommonJsTrail {
  /** The symbol may be known in other files in ways that the server's search does not follow. */
  private mayCross = false;
  private readonly definitions = new Map<string, Promise<Place[]>>();

  constructor(
    private readonly scope: Scope,
    private readonly found: ReadonlyMap<string, Place>,
  ) {}

  /** Where a reference passes the symbol on. */
  onwardFrom(place: Place): Place[] {
    const source = this.sourceOf(place.file);
    const position = source && (commonJsOnward(source, place.position) ?? wholeModuleOnward(source, place.position));
    if (!source || !position) return [];
    this.mayCross = true;
    return [{ ...place, position }];
  }

  /** Where the symbol that is searched for at a place comes from. */
  async originsOf(place: Place): Promise<Place[]> {
    const own = this.sourceOf(place.file);
    if (!own) return [];
    const definitions = await this.definitionsOf(place);
    if (isOwnImport(own, place.position) && definitions.every((each) => keyOf(each) === keyOf(place))) {
      const where = `${this.scope.display(place.file)}:${place.position.line + 1}`;
      this.scope.gaps.add(`${place.session.name} cannot tell what ${where} imports, so other files may use it too.`);
    }
    const origins = definitions.flatMap((definition) => {
      const source = this.scope.workspace.files().has(definition.file) && this.sourceOf(definition.file);
      if (!source) return [];
      const { position } = definition;
      const word = wordAt(source, position);
      if (word === 'module' && isWholeExport(source, position))
        return { ...definition, position: { ...position, character: position.character + 'module.'.length } };
      // At a call, the signature's declaration comes too. Any other module is defined at its start.
      const isSame = isRequired(own, place.position) || word === wordAt(own, place.position);
      return isSame && word !== '' && source.offsetAt(position) > 0 && USES_COMMON_JS.test(source.getText())
        ? definition
        : [];
    });
    for (const origin of origins) this.mayCross ||= await this.isExportable(origin);
    // Within a file the server's own search goes as far as is right.
    return origins.filter(({ file, position }) => file !== place.file || isRequired(own, position));
  }

  /** Whether the place is a module's path, whose name is listed in its stead. */
  onlyPassesOn({ file, position }: Place): boolean {
    const source = this.sourceOf(file);
    return source !== undefined && isPassingPath(source, position);
  }

  /**
   * If the place is an import that goes no further, its uses that may not have been found yet. Only its own file is
   * searched: to read the whole project again for each importer would take quadratic time.
   */
  async usesOfImport(place: Place): Promise<Place[] | undefined> {
    const { file, position, session } = place;
    const source = this.sourceOf(file);
    if (!source || !isRequired(source, position)) return undefined;
    const mentions = occurrences(source, wordAt(source, position));
    if (mentions.every((each) => this.found.has(keyOf({ file, position: each })))) return [];
    if (!session.server.supports(HIGHLIGHTS) || mayPassOn(source, position, mentions)) return undefined;
    const uses = await locate(this.scope, place, HIGHLIGHTS);
    return uses.length > 0 ? uses : undefined;
  }

  /** A mention that the search has missed, though it is defined at a place that it found. From there it may find the rest. */
  async missedIn(files: string[], word: string, { session }: Place): Promise<Place | undefined> {
    const { scope, found } = this;
    const mentions = mentionsOf(scope, session, this.mayCross ? files : [], word).filter((mention) => {
      const source = scope.workspace.texts.source(mention.file);
      return source && !found.has(keyOf(mention)) && mayNameExport(source, mention.position);
    });
    return (await usesAmong(scope, mentions, word, found, (each) => this.definitionsOf(each)).next()).value;
  }

  /** Whether the symbol seems to be handed to `exports`, as in `Object.assign(exports, { f })`, yet no other file has it. */
  endsInItsFile(): boolean {
    const places = [...this.found.values()];
    const [file = '', ...others] = new Set(places.map((place) => place.file));
    const source = this.mayCross && others.length === 0 ? this.sourceOf(file) : undefined;
    return !!source && /\bexports\b/.test(source.getText()) && places.some(({ position }) => isValue(source, position));
  }

  /** A local function counts if it is returned as a member, as from a function that wraps a module. */
  private async isExportable(definition: Place): Promise<boolean> {
    const text = this.sourceOf(definition.file)?.getText() ?? '';
    if (!/\bexports\b/.test(text)) return false;
    const { symbol } = await declarationAt(this.scope, definition);
    if (!symbol?.isLocal) return symbol !== undefined;
    const returned = text.match(/\breturn\s*\{[^{}]*\}/g) ?? [];
    return isCallable(symbol.kind) && returned.some((object) => offsetsOf(object, symbol.path.at(-1) ?? '').length > 0);
  }

  private definitionsOf(place: Place): Promise<Place[]> {
    const definitions = this.definitions.get(keyOf(place)) ?? definitionsOf(this.scope, place);
    this.definitions.set(keyOf(place), definitions);
    return definitions;
  }

  private sourceOf(file: string): Source | undefined {
    return mayBeCommonJs(file) ? readIfAllowed(this.scope, file) : undefined;
  }
}
