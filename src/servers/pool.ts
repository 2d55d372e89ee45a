import { Emitter } from 'vscode-jsonrpc';
import { RecentMap } from '../platform/collections';
import { searchPath } from '../platform/environment';
import { isInside } from '../platform/paths';
import { Incomplete } from '../platform/report';
import { Slot, type SlotOwner } from './slot';
import type { Caller, Trust } from './trust';

/** Above this, the least recently used ones that no call needs are stopped. */
export const MAX_SERVERS = 12;
/** Above this, a call is refused a new server. */
export const MAX_SERVERS_IN_USE = 24;
const MAX_FAILED = 200;

/** Every language server of the engine: one for each root and name. */
export class Pool {
  readonly changed = new Emitter<void>();
  /** Files outside the workspace that a server pointed to, with the root of that server. */
  readonly pointedAt = new RecentMap<string, string>(10_000);
  private readonly slots = new Map<string, Slot>();
  private readonly stopping = new Set<Promise<unknown>>();
  private readonly owner: SlotOwner;

  constructor(private readonly trust: Trust) {
    this.owner = {
      options: () => trust.configs.options(),
      changed: () => void this.changed.fire(),
      idle: (slot) => void this.stop([slot], 'it was idle'),
      released: () => this.trim(MAX_SERVERS),
    };
  }

  all(): Slot[] {
    return [...this.slots.values()];
  }

  find(name: string, root: string): Slot | undefined {
    return this.slots.get(keyOf(name, root));
  }

  /** Those that serve the folder. */
  in(folder: string): Slot[] {
    return this.all().filter((slot) => slot.folders.has(folder) || isInside(folder, slot.context.root));
  }

  /** Stops the servers whose entry changed or went, judged in the environment that each was started in. */
  reconcile(folder: string, trust: Pick<Trust, 'configFor' | 'basisOf'> = this.trust): void {
    for (const slot of this.in(folder)) {
      const { entry, root, trusted } = slot.context;
      const config = trust.configFor(slot.origin.folder, slot.origin.caller.environment, trusted);
      const basis = trust.basisOf(slot.origin.site);
      const isCurrent =
        config.entry(entry.name)?.fingerprint === entry.fingerprint &&
        config.exclusion(root) === undefined &&
        trusted === (basis !== undefined) &&
        // It started under `trustedWorkspaces`, so the user was never asked.
        !(entry.workspaceText !== undefined && slot.origin.basis === 'listed' && basis === 'window');
      if (!isCurrent) void this.stop([slot], 'its entry, or the trust in its folder, changed');
    }
  }

  /** The slot for a name at a root. `create` is called only if there is none yet. */
  slot(name: string, root: string, caller: Caller, create: (owner: SlotOwner) => Slot): Slot {
    const key = keyOf(name, root);
    const existing = this.slots.get(key);
    if (existing && !this.deservesAnotherTry(existing, caller)) return existing;
    if (existing) void this.stop([existing], 'trying again');
    const slot = create(this.owner);
    this.trim(MAX_SERVERS - 1);
    if (this.all().filter(({ failedAt }) => failedAt === undefined).length >= MAX_SERVERS_IN_USE) {
      throw new Incomplete(
        `${name} was not started, since ${MAX_SERVERS_IN_USE} servers are at work already. Ask again, or about a smaller part.`,
      );
    }
    this.slots.set(key, slot);
    return slot;
  }

  /** Resolves when these, and any that were stopping already, have ended. */
  async stop(slots: Slot[], why: string): Promise<void> {
    for (const slot of slots) {
      const key = keyOf(slot.entry.name, slot.context.root);
      if (this.slots.get(key) === slot) this.slots.delete(key);
      const done: Promise<unknown> = slot.stop(why).finally(() => this.stopping.delete(done));
      this.stopping.add(done);
      this.changed.fire();
    }
    await Promise.all(this.stopping);
  }

  private trim(limit: number): void {
    if (this.slots.size <= limit) return;
    const surplus = (slots: Slot[], kept: number): Slot[] =>
      slots
        .filter((slot) => !slot.inUse)
        .sort((a, b) => a.lastUsedAt - b.lastUsedAt)
        .slice(0, Math.max(0, slots.length - kept));
    const failed = this.all().filter(({ failedAt }) => failedAt !== undefined);
    const live = this.all().filter(({ failedAt }) => failedAt === undefined);
    void this.stop([...surplus(live, limit), ...surplus(failed, MAX_FAILED)], 'too many servers were running');
  }

  private deservesAnotherTry({ failedAt, origin }: Slot, caller: Caller): boolean {
    if (failedAt === undefined) return false;
    const { retryAfter } = this.owner.options();
    const hasOtherPath = searchPath(origin.caller.environment) !== searchPath(caller.environment);
    return hasOtherPath || (retryAfter > 0 && Date.now() - failedAt >= retryAfter);
  }
}

function keyOf(name: string, root: string): string {
  return `${name} ${root}`;
}
