// The `lsp` tool: which function answers which operation.
import { diagnostics } from '../checks/diagnostics';
import type { Parsers } from '../checks/parsers';
import { codeActions } from '../edits/offers';
import { outgoingCalls } from '../navigation/callees';
import { incomingCalls, prepareCallHierarchy } from '../navigation/calls';
import { goToDefinition, goToImplementation, goToTypeDefinition, hover, readSymbol } from '../navigation/definitions';
import { findReferences } from '../navigation/references';
import type { Page } from '../navigation/rows';
import { documentSymbol, workspaceSymbol } from '../navigation/symbols';
import { resolveTarget, type Target } from '../navigation/target';
import { typeHierarchy } from '../navigation/types';
import { RecentMap } from '../platform/collections';
import type { Report } from '../platform/report';
import type { Scope } from '../servers/scope';
import { MAX_ANSWER } from './render';
import type { QueryInput } from './schemas';
import { statusReport } from './status';

const MAX_HELD_SOURCES = 200;

/** What edit checks lend to the tool. */
export interface Checking {
  parsers: Parsers;
  /** Against the caller's own baseline. */
  checkEdits(scope: Scope): Promise<Report>;
}

type Operation = (scope: Scope, input: QueryInput, page: Page, checking: Checking) => Promise<Report>;

function onTarget(operation: (scope: Scope, target: Target, page: Page, depth: number) => Promise<Report>): Operation {
  return async (scope, input, page) => {
    const target = await resolveTarget(scope, input);
    if (target.kind === 'ambiguous') return target;
    const report = await operation(scope, target, page, input.depth ?? 1);
    return { ...report, headline: report.headline + target.note };
  };
}

const OPERATIONS: Record<QueryInput['operation'], Operation> = {
  goToDefinition: onTarget(goToDefinition),
  goToTypeDefinition: onTarget(goToTypeDefinition),
  goToImplementation: onTarget(goToImplementation),
  findReferences: onTarget(findReferences),
  hover: onTarget(hover),
  readSymbol: onTarget(readSymbol),
  prepareCallHierarchy: onTarget(prepareCallHierarchy),
  incomingCalls: onTarget(incomingCalls),
  outgoingCalls: onTarget(outgoingCalls),
  supertypes: onTarget((...args) => typeHierarchy(...args, 'supertypes')),
  subtypes: onTarget((...args) => typeHierarchy(...args, 'subtypes')),
  documentSymbol: (scope, { filePath }) => documentSymbol(scope, filePath),
  workspaceSymbol: (scope, { query, symbol }, page) => workspaceSymbol(scope, query ?? symbol, page),
  diagnostics: (scope, { filePath }, _page, { parsers }) => diagnostics(scope, parsers, filePath),
  checkEdits: (scope, _input, _page, checking) => checking.checkEdits(scope),
  codeActions,
  status: (scope) => statusReport(scope),
};

/** `allRows` fills in every row, not just those of the page that the text shows. */
export function query(scope: Scope, input: QueryInput, allRows: boolean, checking: Checking): Promise<Report> {
  const operation = OPERATIONS[input.operation];
  const page = allRows ? { offset: 0, characters: Infinity } : { offset: input.offset ?? 0, characters: MAX_ANSWER };
  scope.query = {
    isLater: page.offset > 0,
    version: scope.workspace.version,
    sources: new RecentMap(MAX_HELD_SOURCES),
  };
  return operation(scope, input, page, checking);
}
