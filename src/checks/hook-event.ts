/** What a hook tells us, whichever agent sent it. */
export type HookEvent = { conversation: string } & (
  | { kind: 'start' }
  | { kind: 'prompt'; text: string }
  | { kind: 'beforeTool'; call: ToolCall }
  /** `awaited`: the host waits for the reply, and so gives it to the model. */
  | { kind: 'afterTool'; call: ToolCall; awaited: boolean }
  | { kind: 'stop' }
);

export interface ToolCall {
  /** The same before and after the call. */
  id: string;
  mayWrite: boolean;
  /** It is our own `lsp` tool. */
  isQuery?: boolean;
  /** The files that an edit tool named, as it spelled them. */
  files: string[];
  /** The file that a reading tool named. */
  read?: string | undefined;
}
