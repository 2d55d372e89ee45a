import { homedir } from 'node:os';
import { isListedAsTrusted } from '../config/trust';
import type { Config, ConfigRequest, ConfigSource, ServerEntry } from '../config/types';
import type { Environment } from '../platform/environment';
import { isInside } from '../platform/paths';
import { checkoutOf, mainCheckoutOf } from '../workspace/checkouts';
import { Consent, type AskConsent, type ConsentQuestion } from './consent';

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
  /** Entries that other extensions added. */
  added: ReadonlyMap<string, unknown>;
  askConsent: AskConsent;
}

/** Where a folder's trust comes from: `trustedWorkspaces`, or VS Code. Undefined: it has none. */
export type TrustBasis = 'listed' | 'window' | undefined;

/** Decides which folders may run code, and gives each the configuration that follows from that. */
export class Trust {
  readonly windows = new Set<Window>();
  readonly consent = new Consent();

  constructor(readonly configs: ConfigSource) {}

  isListed(folder: string): boolean {
    return isListedAsTrusted(folder, this.configs.options(), homedir());
  }

  isTrusted(folder: string): boolean {
    return this.basisOf(folder) !== undefined;
  }

  basisOf(folder: string): TrustBasis {
    if (this.isListed(folder)) return 'listed';
    const checkout = checkoutOf(folder);
    const main = repositoryOf(checkout);
    if (main !== undefined && this.isListed(main)) return 'listed';
    return this.windowTrusting(folder, checkout, main) && 'window';
  }

  /** The window whose Workspace Trust covers the folder, or the repository that it is a worktree of. */
  windowTrusting(folder: string, checkout = checkoutOf(folder), main = repositoryOf(checkout)): Window | undefined {
    // What was cloned into a trusted folder is somebody else's code.
    const covers = (opened: string): boolean =>
      (isInside(opened, folder) && (checkout === undefined || isInside(checkout, opened))) || opened === main;
    return [...this.windows].findLast((window) => window.trusted && window.folders.some(covers));
  }

  /** Why an entry of the folder's lsp.json may not run yet, with the question to put if the user has not answered. */
  withheldConsent(
    folder: string,
    { name, workspaceText: text }: ServerEntry,
  ): { reason: string; question?: ConsentQuestion } | undefined {
    if (text === undefined || this.basisOf(folder) === 'listed') return undefined;
    const question = { folder, name, text };
    const allowed = this.consent.answerTo(question);
    if (allowed) return undefined;
    const subject = `The workspace's entry "${name}"`;
    return allowed === undefined
      ? {
          question,
          reason: `${subject} runs only once the user allows it in VS Code. Ask again after they have answered.`,
        }
      : {
          reason: `${subject} was declined. The user can run "Sextant: Ask Again About Workspace Servers" in VS Code.`,
        };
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
}

/** The main checkout, if this one is a worktree of it. */
function repositoryOf(checkout: string | undefined): string | undefined {
  const main = checkout === undefined ? undefined : mainCheckoutOf(checkout);
  return main !== undefined && checkoutOf(main) === main ? main : undefined;
}
