// The layers as one call sees them: which entry answers for a file, and the state of each.
import path from 'node:path';
import {
  type Availability,
  availabilityOf,
  commandLineOf,
  HOW_TO_TRUST,
  type Surroundings,
  type Unusable,
} from './availability';
import { serverWithCommand } from './catalog';
import { exclusionOf } from './exclusions';
import { type LspFile, placeOf } from './file';
import { isInstallable } from './installs';
import { matchingKey, suffixOf } from './languages';
import { type Slot, whereIs } from './layers';
import { effectiveProperties, lineAt, quote } from './syntax';
import type { Config, EntryState, ListedEntry, Options, Route, ServerEntry } from './types';

/** What holds for as long as the files and their variables are unchanged. */
export class Stack {
  /** Every key of every entry. The longest that matches a file decides which others do. */
  readonly keys: ReadonlySet<string>;
  readonly namesWithEndings: readonly string[];
  private readonly matches = new Map<string, Slot[]>();

  constructor(
    readonly files: readonly LspFile[],
    readonly slots: readonly Slot[],
  ) {
    this.keys = new Set(slots.flatMap(({ languages }) => [...languages.keys()]));
    this.namesWithEndings = [...this.keys].filter((key) => key.indexOf('.') > 0);
  }

  /** The entries that are meant for files with this key, highest first. */
  matching(key: string): Slot[] {
    const slots =
      this.matches.get(key) ?? this.slots.filter((slot) => !slot.replacedBy && matchingKey(slot.languages, key));
    this.matches.set(key, slots);
    return slots;
  }
}

export class LoadedConfig implements Config {
  readonly problems: string[];
  /** An ignored file that held anything might have changed any answer. */
  private readonly fileCaveats: string[];
  private readonly availabilities = new Map<Slot, Availability>();
  private readonly routes = new Map<string, Route | undefined>();

  constructor(
    readonly options: Options,
    readonly stack: Stack,
    readonly surroundings: Surroundings,
    private readonly userFile: LspFile | undefined,
  ) {
    const describe = (file: LspFile): string[] =>
      file.ignored
        ? [`${placeOf(file, file.ignored.span.offset)}: ${file.ignored.cause}, so the file is ignored.`]
        : [];
    this.problems = stack.files.flatMap(describe);
    this.fileCaveats = stack.files
      .filter(({ ignored, root }) => ignored && (ignored.kind !== 'noServers' || effectiveProperties(root).length > 0))
      .flatMap(describe);
  }

  get namesWithEndings(): readonly string[] {
    return this.stack.namesWithEndings;
  }

  route(file: string): Route {
    const key = matchingKey(this.stack.keys, file);
    if (key !== undefined && !this.routes.has(key)) this.routes.set(key, this.routeKey(key));
    return (key === undefined ? undefined : this.routes.get(key)) ?? this.unclaimed(file);
  }

  linters(file: string): ServerEntry[] {
    return this.lintersFor(file).flatMap((linter) => (linter.kind === 'server' ? linter.entry : []));
  }

  linterCaveats(file: string): string[] {
    return this.lintersFor(file).flatMap((linter) =>
      linter.kind === 'unusable' && linter.cause !== 'disabled' ? linter.reason : [],
    );
  }

  entry(name: string): ServerEntry | undefined {
    return this.stack.slots
      .filter((slot) => slot.name === name && !slot.replacedBy)
      .map((slot) => this.availability(slot))
      .find((availability) => availability.kind === 'server')?.entry;
  }

  exclusion(root: string): string | undefined {
    return exclusionOf(root, this.userFile, this.surroundings.home);
  }

  list(): ListedEntry[] {
    return this.stack.slots.map((slot) => {
      const { name, layer, written, sources } = slot;
      const source = sources.at(-1);
      const installable = isInstallable((slot.builtin ?? serverWithCommand(written.command ?? ''))?.install);
      return {
        name,
        layer,
        ...this.stateOf(slot, installable),
        description: written.description,
        commandLine: commandLineOf(written),
        extensions: written.extensionToLanguage
          ? Object.keys(written.extensionToLanguage)
          : (source?.declaration.extensions ?? []),
        source: source?.file.path
          ? { file: source.file.path, line: lineAt(source.file.text, source.declaration.key.offset) }
          : undefined,
        installable,
      };
    });
  }

  /** The earlier entry that answers for all files with this key of the slot's. */
  takerOf(slot: Slot, key: string): Slot | undefined {
    const matching = this.stack.matching(key);
    const position = matching.indexOf(slot);
    if (slot.written.diagnosticsOnly || position < 0) return undefined;
    return matching.slice(0, position).find((earlier) => !earlier.written.diagnosticsOnly && this.claims(earlier));
  }

  availability(slot: Slot): Availability {
    const availability = this.availabilities.get(slot) ?? availabilityOf(slot, this.surroundings);
    this.availabilities.set(slot, availability);
    return availability;
  }

  /** A built-in claims files only while it can run. A declared entry keeps them even if its command is missing. */
  private claims(slot: Slot): boolean {
    const availability = this.availability(slot);
    return availability.kind === 'server' || (availability.cause === 'missing' && !slot.builtin);
  }

  private routeKey(key: string): Route | undefined {
    const caveats = [...this.fileCaveats];
    const passed: Unusable[] = [];
    for (const slot of this.stack.matching(key).filter(({ written }) => !written.diagnosticsOnly)) {
      const availability = this.availability(slot);
      if (availability.kind === 'server') {
        const meant = passed.filter(({ cause }) => cause === 'rejected' || cause === 'untrusted');
        caveats.push(...meant.map(({ reason }) => reason), ...trimmedCaveat(slot));
        return { ...availability, caveats };
      }
      passed.push(availability);
      if (this.claims(slot)) break;
    }
    const told = passed.some(({ cause }) => cause !== 'disabled')
      ? passed.filter(({ cause }) => cause !== 'disabled')
      : passed;
    return told[0] && { ...told[0], reason: [...told.slice(0, 3).map(({ reason }) => reason), ...caveats].join(' ') };
  }

  private unclaimed(file: string): Route {
    const kind = path.extname(file) ? `${path.extname(file)} files` : `files named ${path.basename(file)}`;
    // A rejected entry that names no files might have been meant for these.
    const aimless = this.stack.slots
      .filter(({ standing, languages, replacedBy }) => standing.kind === 'rejected' && !languages.size && !replacedBy)
      .slice(0, 3)
      .map((slot) => this.availability(slot))
      .flatMap((availability) => (availability.kind === 'unusable' ? availability.reason : []));
    const reason = `No language server claims ${kind}. The user can add one in .mework/lsp.json.`;
    return { kind: 'unclaimed', reason: [reason, ...this.fileCaveats, ...aimless].join(' ') };
  }

  private lintersFor(file: string): Availability[] {
    const key = matchingKey(this.stack.keys, file);
    return (key === undefined ? [] : this.stack.matching(key))
      .filter(({ written }) => written.diagnosticsOnly)
      .map((slot) => this.availability(slot));
  }

  private stateOf(slot: Slot, installable: boolean): { state: EntryState; detail?: string } {
    const label = (other: Slot): string => `${quote(other.name)} (${whereIs(other)})`;
    if (slot.replacedBy) return { state: 'shadowed', detail: `Replaced by ${label(slot.replacedBy)}.` };
    const availability = this.availability(slot);
    if (slot.standing.kind === 'enabled') {
      const takers = Object.keys(slot.standing.entry.extensionToLanguage).map((key) =>
        this.takerOf(slot, suffixOf(key)),
      );
      if (takers.every((taker) => taker !== undefined)) {
        return { state: 'shadowed', detail: `Its files go to ${[...new Set(takers)].map(label).join(' and ')}.` };
      }
    }
    if (availability.kind === 'server') return { state: 'installed', detail: trimmedCaveat(slot)[0] };
    const states = {
      missing: slot.builtin && !installable ? 'manual only' : 'missing',
      untrusted: 'trusted workspaces only',
      rejected: 'rejected',
      disabled: 'disabled',
    } as const;
    return { state: states[availability.cause], detail: availability.reason };
  }
}

function trimmedCaveat({ name, trimmed }: Slot): string[] {
  if (!trimmed) return [];
  const place = placeOf(trimmed.file, trimmed.declaration.key.offset);
  return [
    `${name} runs without the arguments and settings from ${place}, because this folder is not trusted. ${HOW_TO_TRUST}`,
  ];
}
