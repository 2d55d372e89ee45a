import { RecentMap } from '../platform/collections';
import type { Workspace } from '../workspace/workspace';
import type { Author } from './verdict';

/** A call whose end we never hear of, as when the user denies it, stops counting after this long. */
const LONGEST_CALL_MS = 15 * 60_000;
/** VS Code saves what an edit tool wrote up to a second after the call has ended. */
const LATE_SAVE_MS = 2000;
const MAX_FILES = 50_000;

interface Call {
  conversation: string;
  /** Canonical. */
  files: readonly string[];
  endsAt: number;
}

/** Which conversation changed which file of one workspace. The workspace is refreshed before each use. */
export class Authors {
  private readonly running = new Map<string, Call>();
  private readonly named = new RecentMap<string, Call>(MAX_FILES);
  private readonly writers = new RecentMap<string, string>(MAX_FILES);
  private readonly turnEnds = new RecentMap<string, number>(1000);
  private version: number;

  constructor(private readonly workspace: Workspace) {
    this.version = workspace.version;
  }

  begin(conversation: string, id: string, files: readonly string[]): void {
    this.catchUp();
    const call = { conversation, files, endsAt: Date.now() + LONGEST_CALL_MS };
    this.running.set(`${conversation}\n${id}`, call);
    for (const file of files) this.named.set(file, call);
  }

  end(conversation: string, id: string, files: readonly string[]): void {
    this.catchUp();
    const key = `${conversation}\n${id}`;
    const call = this.running.get(key) ?? { conversation, files, endsAt: 0 };
    this.running.delete(key);
    call.endsAt = Date.now();
    for (const file of files) {
      this.named.set(file, call);
      this.writers.set(file, conversation);
    }
  }

  /** What changes in its files from now on is no longer the conversation's doing. */
  endTurn(conversation: string): void {
    this.catchUp();
    for (const [key, call] of this.running) {
      if (call.conversation !== conversation) continue;
      call.endsAt = 0;
      this.running.delete(key);
    }
    this.turnEnds.set(conversation, Date.now());
  }

  authorOf(conversation: string, file: string): Author {
    this.catchUp();
    const writer = this.writers.get(file);
    return writer === undefined ? 'unknown' : writer === conversation ? 'own' : 'other';
  }

  /** Between two uses the same calls were running, so what changed between them has the same suspects. */
  private catchUp(): void {
    const now = Date.now();
    for (const [key, { endsAt }] of this.running) if (endsAt < now) this.running.delete(key);
    const active = new Set([...this.running.values()].map(({ conversation }) => conversation));
    const [only] = active.size === 1 ? active : [];
    for (const file of this.workspace.changesSince(this.version).keys()) {
      const call = this.named.get(file);
      const isRecent = call !== undefined && now < call.endsAt + LATE_SAVE_MS;
      const isThisTurn = call !== undefined && call.endsAt > (this.turnEnds.get(call.conversation) ?? 0);
      const writer =
        isRecent && isThisTurn ? call.conversation : (only ?? (isThisTurn ? call.conversation : undefined));
      if (writer === undefined) this.writers.delete(file);
      else this.writers.set(file, writer);
    }
    this.version = this.workspace.version;
  }
}
