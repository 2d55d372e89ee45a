// An agent can write a workspace's lsp.json, so VS Code's trust alone does not let an entry of it run.
import { readFileSync } from 'node:fs';
import { createHash } from 'node:crypto';
import path from 'node:path';
import { CancellationTokenSource, Emitter, type CancellationToken } from 'vscode-jsonrpc';
import * as z from 'zod';
import { RecentMap } from '../platform/collections';
import { stateFolder } from '../platform/locations';
import { replaceFile } from '../platform/replace-file';

const FORMAT = 1;
const MAX_ANSWERS = 5000;
/** A prompt that was closed without an answer stays away this long. */
const QUIET_MS = 60_000;
const answer = z.looseObject({ folder: z.string(), name: z.string(), sha256: z.string(), allowed: z.boolean() });
const stored = z.looseObject({ version: z.number(), answers: z.unknown() });
type Answer = z.infer<typeof answer>;

export interface ConsentQuestion {
  /** Whose lsp.json holds the entry. */
  folder: string;
  name: string;
  /** The whole entry as written. */
  text: string;
}
/** Null: the prompt was closed without an answer. */
export type AskConsent = (question: ConsentQuestion, token: CancellationToken) => Promise<boolean | null>;

interface Prompt {
  question: ConsentQuestion;
  cancellation: CancellationTokenSource;
  quietUntil: number;
}

/** The user's answers, in a file that engines of several versions share, and the prompts that are open. */
export class Consent {
  readonly changed = new Emitter<void>();
  private readonly prompts = new RecentMap<string, Prompt>(256);
  /** Stands in for a file that cannot be written, or that a later release wrote. */
  private unsaved: Answer[] | undefined;

  constructor(private readonly file: string = path.join(stateFolder(), 'consent.json')) {}

  /** Undefined if the user has not answered for this very text. */
  answerTo({ folder, text }: ConsentQuestion): boolean | undefined {
    const sha256 = hashOf(text);
    return this.answers().findLast((each) => each.folder === folder && each.sha256 === sha256)?.allowed;
  }

  /** Shows one prompt for each entry, however many calls need it. Nothing waits for the answer. */
  ask(question: ConsentQuestion, askWindow: AskConsent): void {
    const { folder, name, text } = question;
    const key = `${name} ${folder}`;
    const open = this.prompts.get(key);
    if (open?.question.text === text && Date.now() < open.quietUntil) return;
    open?.cancellation.cancel();
    const prompt = this.prompts.set(key, {
      question,
      cancellation: new CancellationTokenSource(),
      quietUntil: Infinity,
    });
    const { token } = prompt.cancellation;
    askWindow(question, token).then(
      (allowed) => {
        prompt.quietUntil = allowed === null ? Date.now() + QUIET_MS : 0;
        if (allowed === null || token.isCancellationRequested) return;
        this.save([...this.answers(), { folder, name, sha256: hashOf(text), allowed }]);
      },
      // The window went away, and the next one may ask at once.
      () => (prompt.quietUntil = 0),
    );
  }

  /** Forgets the answers and the prompts of the folders that `isMeant` picks. Returns the number of answers. */
  forget(isMeant: (folder: string) => boolean): number {
    for (const [key, { question, cancellation }] of this.prompts.all()) {
      if (!isMeant(question.folder)) continue;
      cancellation.cancel();
      this.prompts.delete(key);
    }
    const all = this.answers();
    const kept = all.filter(({ folder }) => !isMeant(folder));
    this.save(kept);
    return all.length - kept.length;
  }

  private answers(): Answer[] {
    const file = this.read();
    const saved = file?.version === FORMAT ? z.array(answer).safeParse(file.answers).data : undefined;
    return this.unsaved ?? saved ?? [];
  }

  /** A file that is missing or damaged holds no answers, so the user is asked again. */
  private read(): z.infer<typeof stored> | undefined {
    try {
      return stored.parse(JSON.parse(readFileSync(this.file, 'utf8')));
    } catch {
      return undefined;
    }
  }

  private save(all: Answer[]): void {
    const answers = all.slice(-MAX_ANSWERS);
    try {
      if ((this.read()?.version ?? FORMAT) > FORMAT) throw new Error(`A later release wrote ${this.file}`);
      replaceFile(this.file, `${JSON.stringify({ version: FORMAT, answers }, undefined, 2)}\n`, 0o600);
      this.unsaved = undefined;
    } catch (error) {
      console.error(error);
      this.unsaved = answers;
    }
    this.changed.fire();
  }
}

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
