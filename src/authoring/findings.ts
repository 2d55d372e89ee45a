// What there is to say about the text of one lsp.json. It comes from the code that loads the file, so the two agree.
import type { Node } from 'jsonc-parser';
import { adviceOn } from '../config/availability';
import { type CatalogServer, serverWithCommand } from '../config/catalog';
import type { LoadedConfig } from '../config/config';
import type { Declaration } from '../config/declaration';
import type { LspFile } from '../config/file';
import { howToInstall } from '../config/installs';
import { suffixOf } from '../config/languages';
import { expandedStrings, type Slot, whereIs } from '../config/layers';
import { duplicatesIn, effectiveProperties, type Problem, type ProblemKind, quote, type Span } from '../config/syntax';

export type FindingKind =
  ProblemKind | 'commandNotFound' | 'extensionTaken' | 'wrongLanguage' | 'editorVariable' | 'replaced' | 'untrusted';

export interface Finding extends Omit<Problem, 'kind' | 'severity' | 'cause'> {
  kind: FindingKind;
  severity: 'error' | 'warning' | 'information';
  message: string;
  /** The file or the entry is not used because of it. */
  rejects: boolean;
  declaration?: Declaration;
  /** The catalog's server that is missing. */
  missing?: CatalogServer;
}

/** A TypeScript server parses JSX only under these ids. */
const JSX_LANGUAGES: ReadonlyMap<string, string> = new Map([
  ['.tsx typescript', 'typescriptreact'],
  ['.jsx javascript', 'javascriptreact'],
]);
export const EDITOR_VARIABLE = /\$\{env:(\w+)\}/g;

const sentence = (clause: string): string => clause.charAt(0).toUpperCase() + clause.slice(1);
const spanOf = ({ offset, length }: Span): Span => ({ offset, length });

/** `config` has `file` among its layers. In the order of the text. */
export function findingsIn(file: LspFile, config: LoadedConfig, trusted: boolean): Finding[] {
  if (file.ignored) return [fromProblem(file, file.ignored, 'Sextant ignores this file')];
  const ofFile = file.problems.map((problem) => fromProblem(file, problem, 'No server starts until this is corrected'));
  const ofEntries = file.declarations.flatMap((declaration) =>
    findingsOfEntry(file, declaration, config).map((finding) => ({ ...finding, declaration })),
  );
  const servers = effectiveProperties(file.root).find(({ name }) => name === 'lspServers');
  if (!trusted && file.layer === 'workspace' && servers && file.declarations.length > 0) {
    const message = 'Sextant does not use this file until the folder is trusted, in VS Code or by `sextant trust`.';
    ofFile.push(advice('untrusted', servers.key, message, 'information'));
  }
  return [...ofFile, ...ofEntries].sort((a, b) => a.span.offset - b.span.offset);
}

function fromProblem(file: LspFile, { cause, ...problem }: Problem, consequence: string): Finding {
  const rejects = problem.severity === 'error';
  // Copilot CLI may accept what we cannot use, so in its files only broken JSON is called an error.
  const severity = file.copilot && problem.kind !== 'syntax' ? 'warning' : problem.severity;
  return { ...problem, severity, rejects, message: rejects ? `${consequence}: ${cause}.` : `${sentence(cause)}.` };
}

function advice(kind: FindingKind, node: Node, message: string, severity: Finding['severity'] = 'warning'): Finding {
  return { kind, severity, message, rejects: false, node, span: spanOf(node) };
}

function findingsOfEntry(file: LspFile, declaration: Declaration, config: LoadedConfig): Finding[] {
  const slot = config.stack.slots.find(({ sources }) => sources.some((source) => source.declaration === declaration));
  const faults = slot?.standing.kind === 'rejected' ? slot.standing.problems : [];
  const problems = [
    ...faults,
    ...declaration.problems.filter(({ severity }) => severity === 'warning'),
    ...(['env', 'extensionToLanguage'] as const).flatMap((key) => duplicatesIn(declaration.properties.get(key)?.value)),
  ];
  const findings = [
    ...problems.map((problem) => fromProblem(file, problem, `Sextant ignores ${quote(declaration.name)}`)),
    ...languageFindings(declaration),
    ...expandedStrings(declaration)
      .filter(({ value }) => String(value).match(EDITOR_VARIABLE))
      .map((node) => advice('editorVariable', node, '${env:NAME} is not expanded here: write ${NAME}.')),
  ];
  if (slot?.replacedBy) {
    const message = `The entry of this name in ${whereIs(slot.replacedBy)} replaces this one.`;
    findings.push(advice('replaced', declaration.key, message, 'information'));
  } else if (slot?.standing.kind === 'enabled') {
    findings.push(...missingCommand(slot, declaration, config), ...takenExtensions(slot, declaration, file, config));
  }
  return findings;
}

function languageFindings({ properties }: Declaration): Finding[] {
  const mappings = effectiveProperties(properties.get('extensionToLanguage')?.value);
  const last = new Map(mappings.map((mapping) => [suffixOf(mapping.name), mapping]));
  return mappings.flatMap(({ name, key, value }) => {
    const same = last.get(suffixOf(name));
    if (same && same.value.value !== value.value) {
      return advice('ignoredKey', key, `${quote(name)} and ${quote(same.name)} are one key, so this one is ignored.`);
    }
    if (/[\\/*?]/.test(suffixOf(name))) {
      return advice(
        'ignoredKey',
        key,
        'This matches no file: a key is an extension or a file name, not a path or a glob.',
      );
    }
    const better = JSX_LANGUAGES.get(`${suffixOf(name)} ${value.value}`);
    const message = `As "${value.value}", valid JSX in ${suffixOf(name)} files is an error: use "${better}".`;
    return better ? { ...advice('wrongLanguage', value, message), key: better } : [];
  });
}

function missingCommand(slot: Slot, declaration: Declaration, config: LoadedConfig): Finding[] {
  const availability = config.availability(slot);
  if (slot.standing.kind !== 'enabled' || availability.kind === 'server' || availability.cause !== 'missing') return [];
  const { entry, expanded } = slot.standing;
  const command = declaration.properties.get('command')?.value;
  const missing = slot.builtin ?? serverWithCommand(entry.command);
  if (!command)
    return slot.builtin ? [{ ...advice('commandNotFound', declaration.key, availability.reason), missing }] : [];
  if (entry.command.match(EDITOR_VARIABLE)) return [];
  const lookup = config.surroundings.commands.find(expanded.command, entry.command);
  if (lookup.executable !== undefined) return [];
  const message = `${lookup.cause}. ${missing ? howToInstall(missing) : adviceOn(entry.command)}`;
  return [{ ...advice('commandNotFound', command, message), missing }];
}

function takenExtensions(slot: Slot, { properties }: Declaration, file: LspFile, config: LoadedConfig): Finding[] {
  return effectiveProperties(properties.get('extensionToLanguage')?.value).flatMap(({ name, key }) => {
    const taker = config.takerOf(slot, suffixOf(name));
    if (!taker) return [];
    // To override another file's entry is ordinary. Within one file it is a mistake.
    const severity = taker.sources[0]?.file === file ? 'warning' : 'information';
    const message = `${quote(name)} goes to ${quote(taker.name)} (${whereIs(taker)}), which comes first.`;
    return advice('extensionTaken', key, message, severity);
  });
}
