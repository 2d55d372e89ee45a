// One text of an lsp.json, with its findings and their quick fixes.
import path from 'node:path';
import { applyEdits } from 'jsonc-parser';
import type { LoadedConfig } from '../config/config';
import { remove, replace } from '../platform/json-edits';
import { type FileOrigin, filesFor, type LspFile, parseFile } from '../config/file';
import { isInstallable } from '../config/installs';
import { optionsSchema } from '../config/schema';
import type { ConfigStore } from '../config/store';
import { effectiveProperties, quote } from '../config/syntax';
import type { ConfigRequest } from '../config/types';
import { canonical } from '../platform/paths';
import { plural } from '../platform/report';
import { EntryRepairs, retype } from './entry-repairs';
import { repairsOfMisplacedKey, repairsOfMissingServers, repairsOfServerList } from './file-repairs';
import { type Finding, findingsIn } from './findings';
import { certain, inline, possible, type Repair } from './repair';

export type QuickFix = { title: string; preferred: boolean } & ({ text: string } | { install: string });

const MAX_FURTHER_REPAIRS = 100;

/** Which of the four kinds of lsp.json a file is, and for a workspace's, whose. */
export function identify(file: string, home: string): { origin: FileOrigin; folder?: string } | undefined {
  const folder = canonical(path.dirname(path.dirname(file)));
  const origin = filesFor(folder, home).findLast((candidate) => canonical(candidate.path) === canonical(file));
  return origin && { origin, folder: origin.layer === 'workspace' ? folder : undefined };
}

export class Review {
  readonly findings: Finding[];
  private readonly config: LoadedConfig;

  constructor(
    private readonly store: ConfigStore,
    private readonly request: ConfigRequest,
    readonly file: LspFile,
  ) {
    this.config = store.preview(request, file);
    this.findings = findingsIn(file, this.config, request.trusted);
  }

  quickFixes(finding: Finding): QuickFix[] {
    const fixes = this.repairs(finding).map((repair) => this.complete(finding, repair));
    const { missing } = finding;
    if (!missing || !isInstallable(missing.install)) return fixes;
    return [...fixes, { title: `Install ${missing.name}`, preferred: true, install: missing.name }];
  }

  /** One fault often hides the next, so a fix that brings back a file or an entry also makes the certain ones in it. */
  private complete(finding: Finding, repair: Repair): QuickFix {
    const entry = this.file.declarations.findIndex((declaration) => declaration === finding.declaration);
    let review = this.after(repair);
    let further = 0;
    for (; finding.rejects && further < MAX_FURTHER_REPAIRS; further++) {
      const next = review.firstCertainRepair(entry);
      if (!next) break;
      review = review.after(next);
    }
    const title = further > 0 ? `${repair.title}, with ${plural(further, 'more correction')}` : repair.title;
    return { title, preferred: repair.certain, text: review.file.text };
  }

  /** In the entry at this position, or with -1 in the whole file. */
  private firstCertainRepair(entry: number): Repair | undefined {
    for (const finding of this.findings) {
      if (entry >= 0 && finding.declaration !== this.file.declarations[entry]) continue;
      const repair = this.repairs(finding).find((candidate) => candidate.certain);
      if (repair) return repair;
    }
    return undefined;
  }

  private after({ edits }: Repair): Review {
    const { path, layer, copilot, text } = this.file;
    return new Review(this.store, this.request, parseFile({ path, layer, copilot }, applyEdits(text, edits)));
  }

  private repairs(finding: Finding): Repair[] {
    const { file } = this;
    const { kind, node, key, declaration } = finding;
    if (kind === 'noServers') return repairsOfMissingServers(file);
    if (!node) return [];
    if (kind === 'unknownKey') {
      const moves = repairsOfMisplacedKey(file, node);
      if (moves.length > 0) return moves;
      if (key) return [certain(`Change to "${key}"`, replace(node, inline(key)))];
      const value = node.parent?.children?.[1];
      if (
        node.value === 'disabled' &&
        value?.type === 'boolean' &&
        declaration &&
        !declaration.properties.has('enabled')
      ) {
        const enabled = String(!value.value);
        return [certain(`Change to "enabled": ${enabled}`, replace(node, '"enabled"'), replace(value, enabled))];
      }
    }
    if (['unknownKey', 'duplicateKey', 'ignoredKey'].includes(kind)) {
      const whole = node.parent?.type === 'property' ? node.parent : node;
      return [possible(`Remove ${quote(String(node.value))}`, ...remove(file.text, whole))];
    }
    if (declaration) return new EntryRepairs(file, declaration, this.config).of(finding, node);
    if (kind !== 'badValue') return [];
    if (file.ignored) return repairsOfServerList(file, node);
    const option = effectiveProperties(node.parent?.parent).find(({ value }) => value === node)?.name ?? '';
    return retype(
      node,
      (value) => option in optionsSchema.shape && optionsSchema.safeParse({ [option]: value }).success,
    );
  }
}
