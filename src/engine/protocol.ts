// What clients and the engine say to each other over the socket. It holds no logic, and imports only types from the engine.
import { NotificationType, NotificationType0, RequestType, RequestType0 } from 'vscode-jsonrpc';
import type { Diagnostic } from 'vscode-languageserver-protocol';
import type { ListedEntry } from '../config/types';
import type { FileChange } from '../edits/draft';
import type { Environment } from '../platform/environment';
import type { Row } from '../platform/report';
import type { ConsentQuestion } from '../servers/consent';
import type { Answer } from '../tools/render';
import type { FolderStatus, ProcessStatus, ServerStatus } from '../tools/status';

export type { Answer, ConsentQuestion, FolderStatus, ListedEntry, ProcessStatus, Row, ServerStatus };

export interface Hello {
  client: 'window' | 'mcp' | 'cli' | 'hook';
  environment: Environment;
  cwd: string;
  /** `--root`. */
  root?: string;
  /** It had a connection before, whose baseline for edit checks is lost. */
  resumed?: boolean;
}
/** A connection's first message of ours. */
export const HelloNotification = new NotificationType<Hello>('sextant/hello');

/** Names one folder of a multi-root window. Without it, the engine takes the connection's. */
export interface InFolder {
  folder?: string;
}

/** The `lsp` tool. `input` is passed as it came: the engine validates it. */
export const QueryRequest = new RequestType<InFolder & { input: unknown; rows?: boolean }, Answer, void>(
  'sextant/query',
);

export const StatusRequest = new RequestType<InFolder, FolderStatus, void>('sextant/status');
export const WhichRequest = new RequestType<InFolder & { file: string }, Answer, void>('sextant/which');
/** Starts the server on one of its files, and reports whether it answers. */
export const TestServerRequest = new RequestType<InFolder & { name: string }, Answer, void>('sextant/testServer');
export const RestartRequest = new RequestType<InFolder & { name?: string }, Answer, void>('sextant/restart');
/** Without a name it ends the engine too, if nothing else uses it. */
export const StopRequest = new RequestType<InFolder & { name?: string }, Answer, void>('sextant/stop');
export const LogRequest = new RequestType<InFolder & { name: string }, string[], void>('sextant/log');
/** The folder that this connection works in. */
export const FolderRequest = new RequestType0<string, void>('sextant/folder');
/** Answered once this connection's baselines have been taken. */
export const BaselineRequest = new RequestType0<void, void>('sextant/baseline');
export const TrustRequest = new RequestType<InFolder & { remove: boolean }, Answer, void>('sextant/trust');
/** One lsp.json, or all that apply to the folder. `rejects`: a file is ignored, or an entry rejected. */
export const ValidateRequest = new RequestType<{ file?: string }, Answer & { rejects?: boolean }, void>(
  'sextant/validate',
);
/** `name` is a server's name or a language id. Cancelling it leaves an earlier install working. */
export const InstallRequest = new RequestType<{ name: string }, Answer, void>('sextant/install');
/** Engine to the client that asked, with the `name` that it asked for. */
export const InstallProgressNotification = new NotificationType<{ name: string; message: string }>(
  'sextant/installProgress',
);
/** All that other extensions have added in this window, by name. They go when the window closes. */
export const AddedServersNotification = new NotificationType<{ servers: Record<string, unknown> }>(
  'sextant/addedServers',
);

// A window is an LSP client: `initialize`, then didOpen, incremental didChange and didClose for `file:` documents.

export interface WindowState {
  folders: string[];
  /** VS Code's Workspace Trust. */
  trusted: boolean;
}
/** Sent after hello, and again whenever it changes. */
export const WindowStateNotification = new NotificationType<WindowState>('sextant/windowState');
/** Only a dirty document outranks the disk. */
export const DirtyNotification = new NotificationType<{ uri: string; dirty: boolean }>('sextant/dirty');

/** Engine to window: may this workspace entry run? Null: the prompt was closed without an answer. */
export const ConsentRequest = new RequestType<ConsentQuestion, boolean | null, void>('sextant/consent');
/** Forgets each yes and no for the folder's entries, and stops the servers that ran on a yes. */
export const ForgetConsentRequest = new RequestType<InFolder, Answer, void>('sextant/forgetConsent');

/** Engine to window: a server started, failed, stopped, or began or finished indexing. */
export const StatusChangedNotification = new NotificationType0('sextant/statusChanged');

export interface Activity {
  folder: string;
  client: Hello['client'];
  /** Such as "findReferences Cart.total". */
  title: string;
  /** Milliseconds since the epoch. */
  at: number;
  milliseconds: number;
  status: Answer['status'];
  text: string;
}
/** Engine to window: an agent was told something in one of its folders. */
export const ActivityNotification = new NotificationType<Activity>('sextant/activity');

/** `payload` is the host's JSON as it came. The reply is printed as it is; null means nothing to say. */
export const HookRequest = new RequestType<{ payload: unknown }, Record<string, unknown> | null, void>('sextant/hook');
/** How many milliseconds the hook at the end of a turn may take: `checkTimeout`. */
export const StopWaitRequest = new RequestType0<number, void>('sextant/stopWait');

export interface CheckAnswer extends Answer {
  /** Warnings are not counted. */
  newErrors: number;
}
/** `sextant check`: what the working tree introduced since a git revision, `HEAD` unless given. */
export const CheckRequest = new RequestType<
  InFolder & { since?: string; offset?: number; rows?: boolean },
  CheckAnswer,
  void
>('sextant/check');

export interface AgentState {
  /** The errors that agents introduced and left open, as of the last check. */
  openErrors: Row[];
  /** When a hook last called from this folder, in milliseconds since the epoch. */
  lastHookAt?: number;
}
/** Answers from memory, without starting a server. */
export const AgentStateRequest = new RequestType<InFolder, AgentState, void>('sextant/agentState');
/** Engine to window: the folder's `AgentState` may have changed. */
export const AgentStateChangedNotification = new NotificationType<{ folder: string }>('sextant/agentStateChanged');

/** For `sextant.problems`: our servers' errors and warnings in some files of one folder, by the paths that were given. */
export const ProblemsRequest = new RequestType<InFolder & { files: string[] }, Record<string, Diagnostic[]>, void>(
  'sextant/problems',
);

/** The `lsp_edit` tool. It writes, so a client never sends it twice. */
export const EditRequest = new RequestType<InFolder & { input: unknown }, Answer, void>('sextant/edit');

export type WindowChange = Pick<FileChange, 'from' | 'to' | 'before' | 'spans'>;
export type WindowOutcome =
  /** `unsaved` were clean before the edit, and could not be saved after it. */
  | { kind: 'applied'; unsaved: string[] }
  /** A refusal changed nothing; a failure may have. */
  | { kind: 'refused' | 'failed'; reason: string };
/** Engine to the window whose `EditRequest` it is answering: apply this as one step that can be undone. */
export const ApplyEditRequest = new RequestType<{ files: WindowChange[] }, WindowOutcome, void>('sextant/applyEdit');
