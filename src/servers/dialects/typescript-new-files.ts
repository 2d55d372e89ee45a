import path from 'node:path';
import { anything } from '../replies';
import type { Server } from '../server';
import type { Session } from '../session';

/**
 * tsserver remembers that an import failed until its own watcher, some time later, reports the file. For a file that
 * it is only shown, that time never comes.
 */
export class NewFiles {
  private version: number;
  private shown: unknown;

  constructor(private readonly server: Server) {
    this.version = server.workspace.version;
  }

  /** Has imports resolved again, if a file has appeared that one of them may name. */
  async announce(session: Session): Promise<void> {
    const { workspace, documents } = this.server;
    const { version } = workspace;
    const { overlay } = documents;
    const changes = workspace.changesSince(this.version);
    let isNeeded = overlay !== this.shown && [...overlay.keys()].some((file) => !workspace.files().has(file));
    for (const [file, kind] of changes) {
      if (isNeeded) break;
      if (kind === 'created' && (this.isScript(file) || file.endsWith('.json'))) isNeeded = await this.isNamed(file);
    }
    if (isNeeded) {
      const command = {
        command: 'typescript.tsserverRequest',
        arguments: ['reloadProjects', {}, { expectsResult: false }],
      };
      // The wrapper passes it on, and then fails for want of a result. A lost server shows in the next request.
      await session.request('workspace/executeCommand', command, anything).catch(() => undefined);
    }
    if (session.token.isCancellationRequested) return;
    this.version = version;
    this.shown = overlay;
  }

  private async isNamed(file: string): Promise<boolean> {
    const [stem = ''] = path.basename(file).split('.');
    const name = stem === 'index' ? path.basename(path.dirname(file)) : stem;
    const users = await this.server.workspace.filesContaining(name, this.isScript);
    return users.some((user) => user !== file);
  }

  private readonly isScript = (file: string): boolean => this.server.entry.languageOf(file) !== undefined;
}
