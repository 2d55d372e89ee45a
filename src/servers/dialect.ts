import type { Diagnostic, InitializeResult, Position } from 'vscode-languageserver-protocol';
import type { ServerEntry } from '../config/types';
import type { Environment } from '../platform/environment';
import type { Workspace } from '../workspace/workspace';
import type { ActionSubject, CodeAction } from './code-actions';
import type { RawLocation, RawSymbol } from './replies';
import type { Server } from './server';
import type { Session } from './session';

export interface LaunchContext {
  entry: ServerEntry;
  root: string;
  /** The file that the server is first needed for. */
  file: string;
  workspace: Workspace;
  trusted: boolean;
  /** What the process will get. */
  environment: Environment;
}

export interface Launch {
  executable?: string;
  args?: string[];
  env?: Record<string, string>;
  /** Defaults: what the entry sets wins. */
  initializationOptions?: Record<string, unknown>;
  /** Defaults: what the entry sets wins. */
  settings?: Record<string, unknown>;
  /** Merged into our client capabilities. */
  capabilities?: Record<string, unknown>;
  /** For status: which compiler or interpreter was chosen. */
  detail?: string;
  /** Why none of its answers may be whole. */
  caveat?: string;
  /** The server's own library, which may be shown even in an untrusted folder. */
  libraries?: string[];
  /** The server restarts when one of these appears, changes or goes. They may lie where we do not watch. */
  restartOn?: string[];
}

/** Called once for each file that the server vouches for, with all its findings for the current text. */
export type ReportDiagnostics = (file: string, diagnostics: Diagnostic[]) => void;

/** What a dialect does for one process. Whatever it leaves out is done by the protocol alone. */
export interface Behaviour {
  /** Resolves when answers are complete. Called on every call, so it returns at once when warm. */
  ready?(session: Session, file: string): Promise<void>;
  /** Whether it is loading the project anew, and meanwhile answers with nothing. */
  isReloading?(): boolean;
  /** Resolves when the server has taken in these files, which were just written, created or deleted. */
  settle?(session: Session, files: string[]): Promise<void>;
  /** Loads whatever the server needs in order to see these files, and returns those that it still cannot see. */
  cover?(session: Session, files: string[]): Promise<string[]>;
  /** Whether the file's findings can be had without loading anything more. Without it, none are asked for ahead. */
  hasLoaded?(file: string): boolean;
  /** Whether it navigates from this file while it is closed, where opening it would cost time. */
  answersClosed?(file: string): boolean;
  /** A quicker way to the reply to a request for locations, if there is one for this file. */
  locate?(session: Session, file: string, position: Position, method: string): Promise<RawLocation[] | undefined>;
  /** Names the part of the root that a file is in. A search from one part may miss the others. The main part is ''. */
  partOf?(file: string): string;
  /** Fresh findings. It may return a caveat that makes the answer incomplete. */
  diagnostics?(session: Session, files: string[], report: ReportDiagnostics): Promise<string | void>;
  /** A path beside the file, not on disk, whose text would be checked as the file's is, and that nothing imports. */
  standInFor?(file: string): string | undefined;
  /** What a file imports counts as it is on disk, even if the server is shown other text for it. */
  importsFromDisk?: boolean;
  /** Before it is asked for an edit, which may reach into projects that it has not looked at lately. */
  beforeEdit?(session: Session): Promise<void>;
  codeActions?(session: Session, file: string, subject: ActionSubject): Promise<CodeAction[]>;
  outline?(session: Session, file: string): Promise<RawSymbol[]>;
  workspaceSymbols?(session: Session, query: string, exact: boolean): Promise<RawSymbol[]>;
  /** Whether call hierarchy would now miss callers that references find. */
  missesCallers?(): boolean;
  onLog?(message: string): void;
}

/** What is special about one server. */
export interface Dialect {
  /** By what is run, never by the entry's name. `commandLine` has the executable's base name and the arguments. */
  matches(commandLine: string, context: LaunchContext): boolean;
  /** For a server behind a wrapper script: it is started again, with this dialect. */
  recognises?(result: InitializeResult): boolean;
  /** May throw Unavailable, to refuse at once. */
  launch?(context: LaunchContext): Launch;
  attach?(server: Server): Behaviour;
  /** Names of files whose change the server follows late or never, so that it restarts. */
  projectFiles?: RegExp;
  /** It must not be sent `didChangeWatchedFiles`. */
  mistakesFileEvents?: boolean;
  /** When a file is opened with other text than it has read, it keeps what it knows of the importers. */
  takesOpeningForNoChange?: boolean;
  /** Whether it may import this file from beside its root, where it is deaf to events. */
  importsFromBeside?(file: string): boolean;
  /** It gives the outline of a file that is not open. */
  outlinesClosedFiles?: boolean;
  /** Its references may lack the declaration, though we ask for it. */
  mayOmitDeclaration?: boolean;
  /** Each reference comes with the name of the symbol that holds it. */
  namesContainers?: boolean;
  /** Its findings come from the disk, so it cannot be shown other text. */
  checksDiskOnly?: boolean;
  /** A file that is open but not on disk counts as part of its project. For tsserver it does only if it is imported. */
  includesUnsavedFiles?: boolean;
  /**
   * For a second server on a copy of the project at `root`: its environment, and the files that hold the project's
   * absolute path, which are rewritten into `root`.
   */
  inCopy?(context: LaunchContext, root: string): { env?: Record<string, string>; rewritten?: string[] };
  /** Why it cannot update imports for this move, where it would answer as if there were none. */
  refusesMove?(file: string, to: string): string | undefined;
  /** Where it cannot resolve a word, as in a comment, it goes to any declaration of that name. */
  guessesDefinitions?: boolean;
  /** While several files change at once, it may publish findings for a mix of their old and new texts. */
  mixesTexts?: boolean;
  /** Its references include other symbols of the same name, which its rename tells apart. */
  listsNamesakes?: boolean;
  /** What it finds in a file can depend on which files it has checked before. */
  dependsOnOrder?: boolean;
  /** The codes of the errors that it may have a sure fix for, where asking about others takes long. */
  fixableCodes?: RegExp;
  /** It never reports an error that another file's change caused. */
  blindToDependents?: boolean;
  /** It stops `workspace/symbol` at this many hits. */
  symbolLimit?: number;
  /** Besides those that must stay open. */
  maxOpenDocuments?: number;
}
