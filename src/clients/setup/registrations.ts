// How our MCP server and hooks go into an agent's JSON file, and out again.
import { getNodeValue } from 'jsonc-parser';
import { hooks as pluginHooks } from '../../../media/plugin/hooks/hooks.json';
import { lengthAt, nodeAt, withoutEmpty, withoutValue, withValue, type JsonPath } from './json-text';
import { mcpCommand, namesLauncher } from './launcher';

export interface Registration {
  what: 'MCP server' | 'hooks';
  file: string;
  /** Each gives the file's new text, which is the same text if there is nothing to do, and empty if the file goes. */
  add(text: string): string;
  remove(text: string): string;
  /** What the user should know about the file as it is. */
  remark?(text: string): string | undefined;
}

function valueAt(text: string, path: JsonPath): unknown {
  const node = nodeAt(text, path);
  return node && getNodeValue(node);
}

/** Writes only the keys that differ, so that the user's own keys and comments in our entry stay. */
function withKeys(text: string, path: JsonPath, keys: object): string {
  return Object.entries(keys).reduce(
    (result, [key, value]) =>
      JSON.stringify(valueAt(result, [...path, key])) === JSON.stringify(value)
        ? result
        : withValue(result, [...path, key], value),
    text,
  );
}

/** `defaults` are the keys that the agent wants beside the command. */
export function mcpServer(file: string, defaults: object): Registration {
  const path = ['mcpServers', 'sextant'];
  const isOurs = (text: string): boolean => namesLauncher(valueAt(text, path));
  const isUsers = (text: string): boolean => nodeAt(text, path) !== undefined && !isOurs(text);
  return {
    what: 'MCP server',
    file,
    add(text) {
      if (isUsers(text)) return text;
      return withKeys(text, path, isOurs(text) ? mcpCommand() : { ...defaults, ...mcpCommand() });
    },
    remove: (text) => (isOurs(text) ? withoutValue(text, path) : text),
    remark: (text) => (isUsers(text) ? 'it has your own server named "sextant"' : undefined),
  };
}

/** Where our hooks are among an event's entries, last first. An entry is a hook, or a group of them. */
function ourHooks(text: string, list: JsonPath): JsonPath[] {
  return Array.from({ length: lengthAt(text, list) }, (_, index) => [...list, index])
    .filter((entry) => namesLauncher(valueAt(text, entry)))
    .reverse()
    .flatMap((entry) => (nodeAt(text, [...entry, 'hooks']) ? ourHooks(text, [...entry, 'hooks']) : [entry]));
}

/**
 * The plugin's events. `hookWith` gives a hook in the agent's spelling; `grouped` puts it in a group of its own.
 * A file with a `header` is one that we made, and goes when only that is left.
 */
export function hooks(
  file: string,
  hookWith: (timeoutSeconds: number) => object,
  { grouped, header }: { grouped: boolean; header?: object },
): Registration {
  return {
    what: 'hooks',
    file,
    add(original) {
      let text = withKeys(original, [], header ?? {});
      for (const [event, groups] of Object.entries(pluginHooks)) {
        const list = ['hooks', event];
        const hook = hookWith(groups[0]?.hooks[0]?.timeout ?? 60);
        const [existing] = ourHooks(text, list);
        text = existing
          ? withKeys(text, existing, hook)
          : withValue(text, [...list, lengthAt(text, list)], grouped ? { hooks: [hook] } : hook);
      }
      return text;
    },
    remove(original) {
      let text = original;
      for (const event of Object.keys(pluginHooks)) {
        for (const hook of ourHooks(text, ['hooks', event])) {
          const isAloneInGroup = hook.length > 3 && lengthAt(text, hook.slice(0, -1)) === 1;
          text = withoutEmpty(withoutValue(text, isAloneInGroup ? hook.slice(0, -2) : hook), ['hooks', event]);
        }
      }
      if (text === original) return text;
      text = withoutEmpty(text, ['hooks']);
      return text.replaceAll(/\s/g, '') === JSON.stringify(header) ? '' : text;
    },
  };
}
