// Quick fixes inside one entry.
import path from 'node:path';
import { type Edit, getNodeValue, type Node } from 'jsonc-parser';
import { CATALOG, serversFor, serverWithCommand } from '../config/catalog';
import type { LoadedConfig } from '../config/config';
import { type Declaration, wordsIn } from '../config/declaration';
import { append, insert, insertAfter, remove, replace } from '../platform/json-edits';
import type { LspFile } from '../config/file';
import { suffixOf } from '../config/languages';
import { entrySchema, type WrittenEntry } from '../config/schema';
import { effectiveProperties, quote } from '../config/syntax';
import { Variables } from '../config/variables';
import { EDITOR_VARIABLE, type Finding } from './findings';
import { certain, inline, possible, type Repair, rewrite, sourceOf } from './repair';

export class EntryRepairs {
  private readonly text: string;

  constructor(
    private readonly file: LspFile,
    private readonly entry: Declaration,
    private readonly config: LoadedConfig,
  ) {
    this.text = file.text;
  }

  of({ kind, key }: Finding, node: Node): Repair[] {
    switch (kind) {
      case 'badName':
        return this.rename(this.entry.name.replace(/[^\w-]+/g, '-').replace(/^-|-$/g, ''));
      case 'nothingToAdjust':
        return this.rename(key ?? serversFor(this.entry.name)[0]?.name);
      case 'missingKey':
        return key === 'command' ? this.addCommand() : this.addExtensions();
      case 'badValue':
        return this.reshape(node);
      case 'commandNotFound':
        return node === this.valueOf('command') ? this.splitString(node) : [];
      case 'unsetVariable':
        return key ? this.resolveVariable(node, key) : [];
      case 'editorVariable':
        return [
          certain('Write it as ${NAME}', replace(node, sourceOf(this.text, node).replace(EDITOR_VARIABLE, '${$1}'))),
        ];
      case 'wrongLanguage':
        return [certain(`Change to "${key}"`, replace(node, inline(key)))];
      case 'extensionTaken':
        return this.yieldExtension(node);
      default:
        return [];
    }
  }

  private valueOf(key: keyof WrittenEntry): Node | undefined {
    return this.entry.properties.get(key)?.value;
  }

  private rename(name: string | undefined): Repair[] {
    if (!name || this.file.declarations.some((other) => other.name === name)) return [];
    return [certain(`Rename to "${name}"`, replace(this.entry.key, inline(name)))];
  }

  /** The entry that this one is a form of: the catalog's for its command, the lower one of its name, or its language's. */
  private model(): WrittenEntry | undefined {
    const [command = ''] = wordsIn(this.valueOf('command'));
    const { slots } = this.config.stack;
    const position = slots.findIndex(({ sources }) => sources[0]?.declaration === this.entry);
    const lower = slots
      .slice(position + 1)
      .find((slot) => slot.name === this.entry.name && slot.standing.kind !== 'rejected');
    return serverWithCommand(path.basename(command))?.entry ?? lower?.written ?? serversFor(this.entry.name)[0]?.entry;
  }

  private addCommand(): Repair[] {
    const { command, args = [] } = this.model() ?? {};
    // In Copilot CLI's own file, the entry may start by a key that only Copilot reads.
    if (!command || effectiveProperties(this.entry.value).some(({ name }) => /^(bash|powershell)$/.test(name)))
      return [];
    const added = `"command": ${inline(command)}${args.length && !this.valueOf('args') ? `, "args": ${inline(args)}` : ''}`;
    return [certain(`Add "command": ${quote(command)}`, ...append(this.text, this.entry.value, added))];
  }

  private addExtensions(): Repair[] {
    const extensions = this.model()?.extensionToLanguage;
    if (!extensions) return [];
    const key = this.file.copilot ? 'fileExtensions' : 'extensionToLanguage';
    const title = `Add "${key}" for ${Object.keys(extensions).join(' ')}`;
    return [certain(title, ...append(this.text, this.entry.value, `"${key}": ${inline(extensions)}`))];
  }

  private reshape(node: Node): Repair[] {
    const value: unknown = getNodeValue(node);
    if (node === this.entry.value && value === false) {
      return [certain('Change to { "enabled": false }', replace(node, '{ "enabled": false }'))];
    }
    const key = [...this.entry.properties].find(([, property]) => property.value === node)?.[0];
    const words = wordsIn(node);
    const isWords = node.type === 'string' || (node.type === 'array' && words.length === node.children?.length);
    if (key === 'command' && node.type === 'array' && isWords) return this.split(node, words);
    if (key === 'extensionToLanguage' && isWords && words.length > 0) {
      return [
        certain('Map each extension to its language', rewrite(this.text, node, inline(this.mapExtensions(words)))),
      ];
    }
    if (key === 'extensionToLanguage' && node.children?.length === 0) {
      const extensions = this.model()?.extensionToLanguage;
      return extensions ? [certain('Fill in the extensions', rewrite(this.text, node, inline(extensions)))] : [];
    }
    if (key && value === null && node.parent && key !== 'command' && key !== 'extensionToLanguage') {
      return [certain(`Remove "${key}"`, ...remove(this.text, node.parent))];
    }
    if (key === 'args' && typeof value === 'string') {
      const args = shellWords(value);
      return args ? [certain('Turn it into an array', replace(node, inline(args)))] : [];
    }
    if (key) return retype(node, (candidate) => entrySchema.shape[key].safeParse(candidate).success);
    const inExtensions = node.parent?.parent === this.valueOf('extensionToLanguage');
    const scalar = ['number', 'boolean'].includes(node.type) && node !== this.entry.value && !inExtensions;
    return scalar ? [certain('Put it in quotes', replace(node, inline(sourceOf(this.text, node))))] : [];
  }

  /** Each word is an extension, or a language that the catalog has extensions for. */
  private mapExtensions(words: string[]): Record<string, string> {
    const known = CATALOG.flatMap(({ entry }) => Object.entries(entry.extensionToLanguage));
    const pairs = words.flatMap((word): [string, string][] => {
      const ofLanguage = known.filter(([, language]) => language === word);
      const language = known.find(([key]) => suffixOf(key) === suffixOf(word))?.[1];
      return ofLanguage.length > 0 ? ofLanguage : [[word, language ?? suffixOf(word).slice(1)]];
    });
    return Object.fromEntries(pairs);
  }

  /** A path may hold spaces, so this is offered only where the first word is a program. */
  private splitString(node: Node): Repair[] {
    const words = shellWords(String(node.value)) ?? [];
    const [program = '', next = ''] = words;
    const isProgram = !/[\\/]/.test(program) || next.startsWith('-') || this.exists(program);
    return words.length > 1 && isProgram ? this.split(node, words) : [];
  }

  private split(node: Node, [command, ...words]: string[]): Repair[] {
    if (command === undefined || !node.parent) return [];
    const edits: Edit[] = [rewrite(this.text, node, inline(command))];
    const args = this.valueOf('args');
    if (words.length > 0) {
      if (!args) edits.push(...insertAfter(this.text, node.parent, `"args": ${inline(words)}`));
      else if (args.type !== 'array') return [];
      else edits.push(insert(args.offset + 1, words.map(inline).join(', ') + (args.children?.length ? ', ' : '')));
    }
    return [certain('Split into "command" and "args"', ...edits)];
  }

  private exists(command: string): boolean {
    const { folder, environment, commands } = this.config.surroundings;
    return commands.find(new Variables(folder, environment).expand(command), command).executable !== undefined;
  }

  private resolveVariable(node: Node, name: string): Repair[] {
    const value = String(node.value);
    const using = (content: string): string => value.replaceAll(`\${${name}}`, () => content);
    const isCommand = node === this.valueOf('command');
    if (name !== 'CLAUDE_PLUGIN_ROOT' && name !== 'workspaceRoot') {
      return isCommand
        ? []
        : [possible(`Give ${name} an empty default`, replace(node, inline(using(`\${${name}:-}`))))];
    }
    const inFolder = using('${workspaceFolder}');
    const program = path.basename(value);
    if (isCommand && !this.exists(inFolder) && (this.exists(program) || serverWithCommand(program))) {
      return [certain(`Use ${quote(program)} from PATH`, replace(node, inline(program)))];
    }
    const make = name === 'workspaceRoot' || this.file.layer === 'workspace' ? certain : possible;
    return [make('Use ${workspaceFolder}', replace(node, inline(inFolder)))];
  }

  private yieldExtension(key: Node): Repair[] {
    const others = (key.parent?.parent?.children?.length ?? 0) > 1;
    const canLint = !this.file.copilot && !this.valueOf('diagnosticsOnly');
    const asLinter = append(this.text, this.entry.value, '"diagnosticsOnly": true');
    return [
      ...(others && key.parent
        ? [possible(`Remove ${quote(String(key.value))}`, ...remove(this.text, key.parent))]
        : []),
      ...(canLint ? [possible('Run it as a linter beside the other server', ...asLinter)] : []),
    ];
  }
}

/** `"5000"` for 5000, `"False"` for false, `"STDIO"` for "stdio", `"x"` for ["x"]. */
export function retype(node: Node, fits: (candidate: unknown) => boolean): Repair[] {
  if (node.type !== 'string') return [];
  const word = String(node.value).trim();
  const booleans = [true, false].filter((flag) => String(flag) === word.toLowerCase());
  const candidate = [...booleans, word && Number(word), word.toLowerCase(), [word]].find(fits);
  return candidate === undefined ? [] : [certain(`Change to ${inline(candidate)}`, replace(node, inline(candidate)))];
}

/** The words of a command line, unless it needs a shell. A backslash is itself, as in a Windows path. */
function shellWords(line: string): string[] | undefined {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/[|&;<>`"']|\$\(|^\s*\w+=/.test(line.replace(quoted, ''))) return undefined;
  return (line.match(/(?:"[^"]*"|'[^']*'|\$\{[^}]*\}|\S)+/g) ?? []).map((word) => word.replace(quoted, '$1$2'));
}
