import { type Diagnostic, DiagnosticSeverity, DiagnosticTag } from 'vscode-languageserver-protocol';
import { plural, type Row } from '../platform/report';

/** An error or a warning in one file. Positions are 0-based, as the protocol has them. */
export interface Finding {
  line: number;
  character: number;
  severity: 'error' | 'warning';
  source: string;
  code: string;
  message: string;
  /** As the server gave it, to ask for its fixes. */
  diagnostic?: Diagnostic;
  /** The title of the server's preferred quick fix. */
  fix?: string;
}

/** A file's findings with the text that their positions refer to. */
export interface FindingsIn<F extends Finding = Finding> {
  text: string;
  findings: readonly F[];
}

const MESSAGE_LIMIT = 400;

/** Leaves out hints, and warnings that only fade unused code. An error stays: it fails the build, whatever its tags. */
export function findingsOf(diagnostics: readonly Diagnostic[]): Finding[] {
  return diagnostics.flatMap((diagnostic): Finding[] => {
    const { range, severity = DiagnosticSeverity.Error, tags, source = '', code = '', message } = diagnostic;
    const isError = severity === DiagnosticSeverity.Error;
    if (!isError && (severity !== DiagnosticSeverity.Warning || tags?.includes(DiagnosticTag.Unnecessary))) return [];
    return [
      {
        ...range.start,
        severity: isError ? 'error' : 'warning',
        source: source === 'typescript' ? 'ts' : source,
        code: String(code),
        message: typeof message === 'string' ? message : message.value,
        diagnostic,
      },
    ];
  });
}

export interface Located<F extends Finding = Finding> {
  file: string;
  finding: F;
}

/** Errors before warnings, so that a cut answer loses the least. */
export function rowsOf(located: readonly Located[]): Row[] {
  const rank = ({ finding }: Located): number => (finding.severity === 'error' ? 0 : 1);
  return located
    .toSorted(
      (a, b) =>
        rank(a) - rank(b) ||
        (a.file < b.file ? -1 : a.file > b.file ? 1 : 0) ||
        a.finding.line - b.finding.line ||
        a.finding.character - b.finding.character,
    )
    .map(({ file, finding }) => {
      const message = finding.message.replace(/\s+/g, ' ').trim();
      const shown = message.length > MESSAGE_LIMIT ? `${message.slice(0, MESSAGE_LIMIT)}…` : message;
      const origin = `${finding.source} ${finding.code}`.trim();
      return {
        file,
        line: finding.line + 1,
        character: finding.character + 1,
        text: `${finding.severity} ${shown}${origin && ` (${origin})`}`,
        ...(finding.fix !== undefined && { details: [`fix: ${finding.fix}`] }),
      };
    });
}

export function errorsAmong<L extends Located>(located: readonly L[]): L[] {
  return located.filter(({ finding }) => finding.severity === 'error');
}

/** "2 new errors and 1 new warning in 2 files", or "No new errors". */
export function tally(located: readonly Located[], adjective: 'new ' | '' = ''): string {
  if (located.length === 0) return `No ${adjective}errors`;
  const errors = errorsAmong(located).length;
  const warnings = located.length - errors;
  const counts = [
    ...(errors > 0 ? [plural(errors, `${adjective}error`)] : []),
    ...(warnings > 0 ? [plural(warnings, `${adjective}warning`)] : []),
  ];
  return `${counts.join(' and ')} in ${plural(new Set(located.map(({ file }) => file)).size, 'file')}`;
}

/** For a finding that is only compared, and kept for long. */
export function withoutDiagnostic(finding: Finding): Finding {
  return { ...finding, diagnostic: undefined };
}
