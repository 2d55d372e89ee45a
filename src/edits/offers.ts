// The code actions at a target. A target here may be a name that does not resolve: that is what many fixes are for.
import type { Diagnostic, Position } from 'vscode-languageserver-protocol';
import { FORGIVEN_LINES } from '../navigation/lookup';
import { requireSupport } from '../navigation/places';
import { rowOf } from '../navigation/rows';
import { positionIn, resolveTarget, type TargetInput } from '../navigation/target';
import { isExpected, plural, type Ambiguous, type Report, type Row } from '../platform/report';
import { readNamed, resolvePath } from '../servers/access';
import { codeActionsFor, type CodeAction } from '../servers/code-actions';
import { comparePositions, contains, nameParts } from '../servers/outline';
import type { Scope } from '../servers/scope';
import type { Session } from '../servers/session';
import { lineText, occurrences } from '../workspace/words';

const METHOD = 'textDocument/codeAction';
const MAX_FINDINGS = 20;

export interface Offer extends CodeAction {
  session: Session;
  file: string;
  position: Position;
  /** What it fixes. */
  finding: Diagnostic | undefined;
}

export interface Offers {
  kind: 'offers';
  /** Such as "at src/a.ts:3:5". */
  where: string;
  offers: Offer[];
}

export async function codeActions(scope: Scope, input: TargetInput): Promise<Report> {
  const found = await offersAt(scope, input);
  if (found.kind === 'ambiguous') return found;
  const { offers, where } = found;
  return { kind: 'found', headline: `${plural(offers.length, 'code action')} ${where}`, rows: offers.map(offerRow) };
}

export function offerRow(offer: Offer): Row {
  const { title, finding, isPreferred } = offer;
  if (!finding) return rowOf(offer, title);
  const message = typeof finding.message === 'string' ? finding.message : finding.message.value;
  return { ...rowOf(offer, title), details: [`${isPreferred ? 'preferred fix' : 'fix'} for: ${message}`] };
}

export async function offersAt(scope: Scope, input: TargetInput): Promise<Offers | Ambiguous> {
  const { symbol, filePath, line, character } = input;
  const file = filePath === undefined ? undefined : resolvePath(scope, filePath);
  if (file === undefined || (symbol !== undefined && scope.workspace.lists(file))) return atSymbol(scope, input);
  const source = readNamed(scope, file);
  const servers = await serversOf(scope, file);
  if (symbol !== undefined) {
    const findings = servers.flatMap((server) => server.findings);
    const faulty = occurrences(source, nameParts(symbol).at(-1) ?? '').filter((position) =>
      findings.some(({ range }) => comparePositions(range.start, position) === 0),
    );
    const byDistance = Map.groupBy(faulty, (position) => (line === undefined ? 0 : Math.abs(position.line + 1 - line)));
    const [nearest] = byDistance.get(Math.min(FORGIVEN_LINES, ...byDistance.keys())) ?? [];
    return nearest ? atPosition(scope, servers, file, nearest) : atSymbol(scope, input);
  }
  if (line === undefined) {
    const offers = await collect(scope, servers, file, { line: 0, character: 0 }, ({ severity = 1 }) => severity <= 2);
    const forFile = offers.filter(({ finding, kind }) => finding ?? kind.startsWith('source'));
    return { kind: 'offers', where: `in ${scope.display(file)}`, offers: forFile };
  }
  if (character !== undefined)
    return atPosition(scope, servers, file, positionIn(scope, file, source, line, character));
  const start = positionIn(scope, file, source, line, Math.max(0, lineText(source, line - 1).search(/\S/)) + 1);
  const isOnLine = ({ range }: Diagnostic): boolean => range.start.line < line && line <= range.end.line + 1;
  const offers = await collect(scope, servers, file, start, isOnLine);
  return { kind: 'offers', where: `at ${scope.display(file)}:${line}`, offers };
}

interface Advisor {
  session: Session;
  findings: Diagnostic[];
}

async function atSymbol(scope: Scope, input: TargetInput): Promise<Offers | Ambiguous> {
  const target = await resolveTarget(scope, input);
  if (target.kind === 'ambiguous') return target;
  return atPosition(scope, await serversOf(scope, target.file), target.file, target.position);
}

async function atPosition(scope: Scope, servers: Advisor[], file: string, position: Position): Promise<Offers> {
  const offers = await collect(scope, servers, file, position, ({ range }) => contains(range, position));
  return { kind: 'offers', where: `at ${scope.display(file)}:${position.line + 1}:${position.character + 1}`, offers };
}

/** The file's server and its linters, each with its findings, which a server needs in order to offer fixes. */
async function serversOf(scope: Scope, file: string): Promise<Advisor[]> {
  const main = await scope.session(file);
  const sessions = [main];
  for (const entry of scope.config.linters(file)) {
    try {
      sessions.push(await scope.sessionOf(scope.assign(file, entry), file));
    } catch (error) {
      if (!isExpected(error)) throw error;
      scope.gaps.add(error.message);
    }
  }
  const offering = sessions.filter(({ server }) => server.supports(METHOD));
  if (offering.length === 0) requireSupport(main, METHOD, 'codeActions');
  return Promise.all(
    offering.map(async (session) => {
      const { entry } = session.server;
      if (!entry.diagnostics) return { session, findings: [] };
      const { found, caveat } = await session.diagnostics([file], Math.min(scope.remaining, entry.requestTimeout));
      if (caveat !== undefined) scope.gaps.add(`Fixes may be missing: ${caveat}`);
      return { session, findings: found.get(file) ?? [] };
    }),
  );
}

/** Fixes first, then whatever else is on offer at the position. */
async function collect(
  scope: Scope,
  servers: Advisor[],
  file: string,
  position: Position,
  isWanted: (finding: Diagnostic) => boolean,
): Promise<Offer[]> {
  const offers: Offer[] = [];
  for (const { session, findings } of servers) {
    const wanted = findings.filter(isWanted).sort((a, b) => comparePositions(a.range.start, b.range.start));
    if (wanted.length > MAX_FINDINGS)
      scope.gaps.add(`Fixes were looked up for ${MAX_FINDINGS} of ${wanted.length} findings. Give line.`);
    for (const finding of [...wanted.slice(0, MAX_FINDINGS), undefined]) {
      const subject = finding ?? { range: { start: position, end: position } };
      const { start } = subject.range;
      const listed = offers.filter((offer) => !finding || comparePositions(offer.position, start) === 0);
      const actions = withDistinctTitles(await codeActionsFor(session, file, subject));
      for (const action of actions.filter(({ title }) => !listed.some((offer) => offer.title === title)))
        offers.push({ ...action, session, file, position: start, finding });
    }
  }
  return offers;
}

/** A title is how an action is chosen, so it fits on one row and names one action. */
function withDistinctTitles(actions: CodeAction[]): CodeAction[] {
  return [...Map.groupBy(actions, ({ title }) => plainTitle(title))].flatMap(([title, namesakes]) =>
    namesakes.map((action, index) => ({ ...action, title: index === 0 ? title : `${title} (${index + 1})` })),
  );
}

export function plainTitle(title: string): string {
  return title.replace(/\s+/g, ' ').trim().slice(0, 500);
}
