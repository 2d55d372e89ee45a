import { CancellationToken, CancellationTokenSource } from 'vscode-jsonrpc';
import type { Diagnostic, Position } from 'vscode-languageserver-protocol';
import type * as z from 'zod';
import { Incomplete, Unavailable } from '../platform/report';
import { after } from '../platform/waiting';
import { sourceFrom } from '../workspace/texts';
import { uriOf } from '../workspace/uris';
import { plainDiagnostics } from './diagnostics';
import type { Server } from './server';

export interface Findings {
  /** Only the files that the server vouches for. */
  found: Map<string, Diagnostic[]>;
  /** Why some are missing, or why those found may not be all. */
  caveat: string | undefined;
}

/** One call's use of a server: its requests are cancelled with the call, and wait while another holds a lease. */
export class Session {
  constructor(
    readonly server: Server,
    readonly token: CancellationToken,
    private readonly timeout: number = server.entry.requestTimeout,
    /** Its owner has passed the server's gate already. */
    private readonly inside: boolean = false,
  ) {}

  get name(): string {
    return this.server.entry.name;
  }

  request<T>(method: string, params: object, shape: z.ZodType<T>): Promise<T> {
    return this.run(async () => {
      const parsed = shape.safeParse(await this.server.request(method, params, this.token, this.timeout));
      if (!parsed.success) throw new Unavailable(`${this.name} sent a malformed reply to ${method}.`);
      return parsed.data;
    });
  }

  /** A request about one file, which is opened first. */
  ask<T>(file: string, method: string, params: object, shape: z.ZodType<T>): Promise<T> {
    return this.run((session) => {
      if (!this.server.documents.open(file)) throw new Unavailable(`${file} cannot be read.`);
      return session.request(method, { textDocument: { uri: uriOf(file) }, ...params }, shape);
    });
  }

  askAt<T>(file: string, position: Position, method: string, shape: z.ZodType<T>, params: object = {}): Promise<T> {
    return this.askFrom(file, position.line, method, { position, ...params }, shape);
  }

  /** A question about text from a line on. A server that reads the file itself would count a BOM on the first. */
  askFrom<T>(file: string, line: number, method: string, params: object, shape: z.ZodType<T>): Promise<T> {
    const { documents, behaviour } = this.server;
    return this.run((session) =>
      line > 0 && !documents.has(file) && behaviour.answersClosed?.(file)
        ? session.request(method, { textDocument: { uri: uriOf(file) }, ...params }, shape)
        : session.ask(file, method, params, shape),
    );
  }

  /** For a request whose effect on the server outlasts the call. */
  uncancellable(): Session {
    return new Session(this.server, CancellationToken.None, this.timeout, this.inside);
  }

  until(condition: () => boolean): Promise<void> {
    return this.server.until(condition, this.token);
  }

  /** Work during which the server is not shown other text. It must use the session that it is given. */
  run<T>(work: (session: Session) => T | Promise<T>, timeout: number = this.timeout): Promise<T> {
    const inner = async (): Promise<T> => work(new Session(this.server, this.token, timeout, true));
    return this.inside ? inner() : this.server.gate.shared(inner);
  }

  /** Fresh findings for the files, as many as can be had in the time. */
  diagnostics(files: string[], milliseconds: number): Promise<Findings> {
    return this.run(async () => {
      const found = new Map<string, Diagnostic[]>();
      const cancellation = new CancellationTokenSource();
      const timer = after(milliseconds, () => cancellation.cancel());
      const subscription = this.token.onCancellationRequested(() => cancellation.cancel());
      const session = new Session(this.server, cancellation.token, this.timeout, true);
      const { behaviour } = this.server;
      const report = (file: string, diagnostics: Diagnostic[]): unknown => found.set(file, diagnostics);
      try {
        const caveat = await (behaviour.diagnostics?.(session, files, report) ??
          plainDiagnostics(session, files, report));
        return { found, caveat: caveat ?? undefined };
      } catch (error) {
        if (!(error instanceof Incomplete)) throw error;
        return { found: new Map(found), caveat: error.message };
      } finally {
        clearTimeout(timer);
        subscription.dispose();
        cancellation.cancel();
      }
    });
  }

  /** Shows the server other text (undefined: an empty file) while the work runs, with no other call let in. */
  withTexts<T>(texts: ReadonlyMap<string, string | undefined>, work: (session: Session) => Promise<T>): Promise<T> {
    const { documents, inbox, gate } = this.server;
    return gate.alone(async () => {
      const pushes = new Map(inbox.pushes);
      documents.overlay = new Map([...texts].map(([file, text]) => [file, sourceFrom(file, text ?? '')]));
      try {
        for (const file of texts.keys()) this.server.openChanged(file);
        return await work(new Session(this.server, this.token, this.timeout, true));
      } finally {
        documents.overlay = new Map();
        documents.update();
        inbox.pushes = pushes;
      }
    });
  }
}
