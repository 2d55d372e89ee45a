import { homedir } from 'node:os';
import { isListedAsTrusted } from '../config/trust';
import type { Config, ConfigRequest, ConfigSource } from '../config/types';
import type { Environment } from '../platform/environment';
import { isInside } from '../platform/paths';
import { checkoutOf, mainCheckoutOf } from '../workspace/checkouts';

export interface Caller {
  /** For status, such as "a VS Code window". */
  label: string;
  environment: Environment;
}

/** What an open VS Code window has told us. */
export interface Window {
  /** Canonical. */
  folders: string[];
  trusted: boolean;
  appRoot: string;
  /** Entries that other extensions added. */
  added: ReadonlyMap<string, unknown>;
}

/** Decides which folders may run code, and gives each the configuration that follows from that. */
export class Trust {
  readonly windows = new Set<Window>();

  constructor(readonly configs: ConfigSource) {}

  isListed(folder: string): boolean {
    return isListedAsTrusted(folder, this.configs.options(), homedir());
  }

  isTrusted(folder: string): boolean {
    if (this.isTrustedItself(folder)) return true;
    const checkout = checkoutOf(folder);
    const main = checkout === undefined ? undefined : mainCheckoutOf(checkout);
    return main !== undefined && checkoutOf(main) === main && this.isTrustedItself(main);
  }

  windowsOn(folder: string): Window[] {
    return [...this.windows].filter((window) => window.folders.some((each) => isInside(each, folder)));
  }

  configFor(folder: string, environment: Environment, trusted: boolean): Config {
    return this.configs.load(this.requestFor(folder, environment, trusted));
  }

  requestFor(folder: string, environment: Environment, trusted: boolean): ConfigRequest {
    const added = new Map(this.windowsOn(folder).flatMap((window) => [...window.added]));
    return { folder, environment, trusted, added };
  }

  private isTrustedItself(folder: string): boolean {
    if (this.isListed(folder)) return true;
    const opened = [...this.windows].flatMap((window) => (window.trusted ? window.folders : []));
    return opened.some((each) => {
      if (!isInside(each, folder)) return false;
      // What was cloned into a trusted folder is somebody else's code.
      const checkout = checkoutOf(folder);
      return checkout === undefined || isInside(checkout, each);
    });
  }
}
