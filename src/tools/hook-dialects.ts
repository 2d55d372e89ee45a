// The hooks of Copilot's agent mode in VS Code ("local"), of Copilot CLI and of Claude Code: the same events, with
// other names for their parts.
import * as z from 'zod';
import type { HookEvent, ToolCall } from '../checks/hook-event';
import { shortHash } from '../platform/hash';

const text = z.string().optional().catch(undefined);
const payloadSchema = z.object({
  hook_event_name: z.enum([
    'SessionStart',
    'UserPromptSubmit',
    'PreToolUse',
    'PostToolUse',
    'PostToolUseFailure',
    'Stop',
  ]),
  session_id: text,
  parent_agent_id: text,
  cwd: text,
  timestamp: z.unknown().optional(),
  prompt: text,
  tool_name: text,
  tool_use_id: text,
  tool_input: z.unknown().optional(),
  stop_reason: text,
});
type Payload = z.infer<typeof payloadSchema>;

const named = z.object({ filePath: text, file_path: text, path: text });
const editInput = named.extend({
  input: text,
  patch: text,
  command: text,
  replacements: z.array(named).catch([]),
});

const EDIT_TOOL =
  /^(edit|write|create|multiedit|str_replace_editor|apply_patch|create_file|insert_edit_into_file|(multi_)?replace_string_in_file)$/i;
/** Any other tool may write. */
const READING_TOOL =
  /^(read|view|grep|rg|glob|ls|web_?(fetch|search)|todowrite|report_intent|ask_?user(question)?|read_file|list_dir|(file|grep|semantic|tool)_search|get_errors|fetch_webpage|manage_todo_list)$/i;
const OUR_QUERY = /(^|[_-])lsp(query)?$/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$/gm;

export interface Hook {
  event: HookEvent;
  cwd: string | undefined;
  /** The reply that gives this text to the model: as context, or at the end of a turn as the reason to go on. */
  reply(text: string): Record<string, unknown>;
}

/** Undefined for anything that is not one of the events we act on. */
export function parseHook(json: unknown): Hook | undefined {
  const { data: payload } = payloadSchema.safeParse(json);
  return payload && { event: eventOf(payload), cwd: payload.cwd, reply: (text) => replyTo(payload, text) };
}

function dialectOf({ timestamp, hook_event_name, tool_use_id, stop_reason }: Payload): 'local' | 'cli' | 'claude' {
  if (timestamp === undefined) return 'claude';
  return (hook_event_name === 'Stop' ? stop_reason === undefined : tool_use_id !== undefined) ? 'local' : 'cli';
}

function eventOf(payload: Payload): HookEvent {
  // Copilot CLI gives a subagent a session, a prompt and an end of its own, but its edits are part of the parent's task.
  const conversation = payload.parent_agent_id ?? payload.session_id ?? '';
  if (payload.parent_agent_id && !payload.hook_event_name.includes('ToolUse')) return { conversation, kind: 'start' };
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { conversation, kind: 'start' };
    case 'UserPromptSubmit':
      return { conversation, kind: 'prompt', text: payload.prompt ?? '' };
    case 'PreToolUse':
      return { conversation, kind: 'beforeTool', call: callOf(payload) };
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return { conversation, kind: 'afterTool', call: callOf(payload), awaited: dialectOf(payload) !== 'local' };
    case 'Stop':
      return { conversation, kind: 'stop' };
  }
}

function fileIn({ filePath, file_path, path }: z.infer<typeof named>): string | undefined {
  return filePath ?? file_path ?? path;
}

function callOf({ tool_name: tool = '', tool_use_id, tool_input }: Payload): ToolCall {
  const id = tool_use_id ?? shortHash(JSON.stringify([tool, tool_input]));
  if (OUR_QUERY.test(tool)) return { id, mayWrite: false, isQuery: true, files: [] };
  const { data: input } = editInput.safeParse(typeof tool_input === 'string' ? { patch: tool_input } : tool_input);
  const isEditor = EDIT_TOOL.test(tool);
  if (READING_TOOL.test(tool) || (isEditor && input?.command === 'view')) {
    return { id, mayWrite: false, files: [], read: input && fileIn(input) };
  }
  if (!isEditor || !input) return { id, mayWrite: true, files: [] };
  const files = [
    ...[input, ...input.replacements].flatMap((each) => fileIn(each) ?? []),
    ...[...(input.patch ?? input.input ?? '').matchAll(PATCHED_FILE)].flatMap(([, file]) => file ?? []),
  ];
  return { id, mayWrite: true, files };
}

function replyTo(payload: Payload, text: string): Record<string, unknown> {
  const hookEventName = payload.hook_event_name;
  const dialect = dialectOf(payload);
  const isStop = hookEventName === 'Stop';
  const fields = isStop ? { decision: 'block', reason: text } : { additionalContext: text };
  const atTopLevel = isStop ? dialect !== 'local' : dialect === 'cli' && hookEventName !== 'PreToolUse';
  return atTopLevel ? fields : { hookSpecificOutput: { hookEventName, ...fields } };
}
