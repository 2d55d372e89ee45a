// A review as an editor shows it. VS Code's JSON support reports syntax errors and repeated keys itself, and our schema
// rejects nothing, so that each finding is in Problems once.
import {
  type CodeAction,
  CodeActionKind,
  type Diagnostic,
  DiagnosticSeverity,
  DiagnosticTag,
  type Range,
  type TextEdit,
} from 'vscode-languageserver-protocol';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { lineAt, type Span } from '../config/syntax';
import type { Finding } from './findings';
import type { Review } from './review';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
};

export const documentOf = ({ file }: Review): TextDocument => TextDocument.create('', 'jsonc', 0, file.text);

function rangeOf(document: TextDocument, { offset, length }: Span): Range {
  return { start: document.positionAt(offset), end: document.positionAt(offset + length) };
}

function diagnosticOf(document: TextDocument, { kind, span, severity, message }: Finding): Diagnostic {
  const diagnostic = { range: rangeOf(document, span), severity: SEVERITIES[severity], source: 'Sextant', message };
  // A hint is not listed in Problems, but fades the copy that is ignored and carries the fix.
  if (kind === 'duplicateKey') {
    return { ...diagnostic, severity: DiagnosticSeverity.Hint, tags: [DiagnosticTag.Unnecessary] };
  }
  if (kind !== 'syntax') return diagnostic;
  return {
    ...diagnostic,
    range: rangeOf(document, { offset: 0, length: 1 }),
    severity: DiagnosticSeverity.Warning,
    message: `Sextant ignores this file until the syntax error on line ${lineAt(document.getText(), span.offset)} is corrected.`,
  };
}

export function diagnosticsOf(review: Review): Diagnostic[] {
  const document = documentOf(review);
  return review.findings.map((finding) => diagnosticOf(document, finding));
}

export function codeActionsAt(review: Review, uri: string, range: Range): CodeAction[] {
  const document = documentOf(review);
  const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
  return review.findings
    .filter(({ span }) => span.offset <= end && start <= span.offset + span.length)
    .flatMap((finding) =>
      review.quickFixes(finding).map((fix) => ({
        title: fix.title,
        kind: CodeActionKind.QuickFix,
        isPreferred: fix.preferred,
        diagnostics: [diagnosticOf(document, finding)],
        ...('install' in fix
          ? { command: { title: fix.title, command: 'sextant.installServer', arguments: [fix.install] } }
          : { edit: { changes: { [uri]: [editTo(document, fix.text)] } } }),
      })),
    );
}

/** Only the lines that differ, so that the cursor and the folds elsewhere stay. */
function editTo(document: TextDocument, text: string): TextEdit {
  const [before, after] = [document.getText(), text].map((whole) => whole.split(/(?<=\n)/)) as [string[], string[]];
  let offset = 0;
  for (; before.length > 0 && before[0] === after[0]; after.shift()) offset += before.shift()?.length ?? 0;
  for (; before.length > 0 && before.at(-1) === after.at(-1); after.pop()) before.pop();
  return { range: rangeOf(document, { offset, length: before.join('').length }), newText: after.join('') };
}
