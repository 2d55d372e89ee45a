import path from 'node:path';
import type { Config, Route, ServerEntry } from '../config/types';
import type { Environment } from '../platform/environment';
import { isInside } from '../platform/paths';
import type { FileTest, Workspace } from '../workspace/workspace';
import type { Services } from './services';
import type { Caller, TrustBasis } from './trust';

/** Which server answers for some files. Nothing has been started yet. */
export interface Assignment {
  entry: ServerEntry;
  root: string;
  /** The folder, or the checkout nested in it, that holds the files. */
  site: string;
  caveats: string[];
}

/** Which entry answers for each file of a folder, at which root and with whose trust. It starts nothing. */
export class Routing {
  readonly config: Config;
  readonly trusted: boolean;
  readonly workspace: Workspace;
  private readonly siteTrust = new Map<string, TrustBasis>();
  private readonly configs = new Map<Environment, Map<string, Config>>();

  constructor(
    readonly services: Services,
    readonly folder: string,
    private readonly caller: Caller,
  ) {
    this.workspace = services.workspaces.at(folder);
    this.trusted = this.isTrusted(folder);
    this.config = this.configFor(folder, caller.environment, this.trusted);
  }

  /** Whether some entry is meant for the file, be it runnable or not. */
  isSource(file: string): boolean {
    const route = this.config.route(file);
    return route.kind === 'server' || (route.kind === 'unusable' && route.cause !== 'disabled');
  }

  /** A checkout nested in the folder has a trust of its own. */
  configOf(file: string): Config {
    const site = this.siteOf(file);
    const trusted = this.isTrusted(site);
    if (trusted === this.trusted) return this.config;
    return this.configFor(this.configFolderOf(site), this.caller.environment, trusted);
  }

  route(file: string): Route {
    const { pool } = this.services;
    const route = this.configOf(file).route(file);
    if (route.kind !== 'unusable' || route.cause !== 'missing') return route;
    const site = this.siteOf(file);
    // Another caller, with a fuller PATH, may have started it.
    const running = pool.in(this.folder).find(({ entry }) => entry.name === route.name);
    if (!running) return route;
    return this.configFor(this.configFolderOf(site), running.origin.caller.environment, this.isTrusted(site)).route(
      file,
    );
  }

  assign(file: string, entry: ServerEntry, caveats: string[] = []): Assignment {
    const site = this.siteOf(file);
    if (!isInside(this.folder, file)) {
      return { entry, site, caveats, root: this.services.pool.pointedAt.get(file) ?? this.folder };
    }
    const roots = this.services.rootsIn(this.workspace);
    const top = roots.checkoutOf(site);
    // A root above the folder is used only if that does not widen what is trusted.
    const limit = top !== undefined && this.isTrusted(top) === this.isTrusted(site) ? top : site;
    return { entry, site, caveats, root: roots.rootOf(entry, path.dirname(file), limit, site) };
  }

  /** A quick test for the neighbours that end like the file, and so have its server and root. A library's need not. */
  protected routedLike(file: string): FileTest {
    const nameAt = file.lastIndexOf(path.sep) + 1;
    const endingAt = file.indexOf('.', nameAt);
    const [folder, ending] = [file.slice(0, nameAt), file.slice(endingAt)];
    const goesByName = this.configOf(file).namesWithEndings.some((name) => name.endsWith(ending.toLowerCase()));
    if (endingAt <= nameAt || goesByName || !isInside(this.folder, file)) return () => false;
    return (other) =>
      other.indexOf('.', nameAt) === other.length - ending.length &&
      !other.includes(path.sep, nameAt) &&
      other.endsWith(ending) &&
      other.startsWith(folder);
  }

  private siteOf(file: string): string {
    if (!isInside(this.folder, file)) return this.folder;
    const checkout = this.services.rootsIn(this.workspace).checkoutOf(path.dirname(file));
    return checkout !== undefined && isInside(this.folder, checkout) ? checkout : this.folder;
  }

  /** Whose lsp.json applies. A trusted checkout must not lend its trust to the untrusted folder around it. */
  protected configFolderOf(site: string): string {
    return !this.trusted && this.isTrusted(site) ? site : this.folder;
  }

  protected isTrusted(site: string): boolean {
    return this.basisOf(site) !== undefined;
  }

  /** Read once for the call. */
  configFor(folder: string, environment: Environment, trusted: boolean): Config {
    const configs = this.configs.get(environment) ?? new Map<string, Config>();
    const key = `${trusted} ${folder}`;
    const config = configs.get(key) ?? this.services.trust.configFor(folder, environment, trusted);
    this.configs.set(environment, configs.set(key, config));
    return config;
  }

  basisOf(site: string): TrustBasis {
    if (!this.siteTrust.has(site)) this.siteTrust.set(site, this.services.trust.basisOf(site));
    return this.siteTrust.get(site);
  }
}
