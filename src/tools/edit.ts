// The `lsp_edit` tool: work the edit out, make sure that it still holds, write it, and check it.
import type { Checks } from '../checks/checks';
import { proposeAction } from '../edits/apply-action';
import { diffOf, summaryOf } from '../edits/diff';
import { PartlyApplied, removeEmptyFolders } from '../edits/disk';
import { pathOf, type FileChange } from '../edits/draft';
import { Freshness } from '../edits/freshness';
import { proposeMove, remainingPaths } from '../edits/move';
import type { Proposal, Proposed } from '../edits/proposal';
import { proposeRename, remainingMentions } from '../edits/rename';
import { isInside } from '../platform/paths';
import { isExpected, messageOf, plural, Unavailable, type Report } from '../platform/report';
import type { Scope } from '../servers/scope';
import { MAX_ANSWER, render, renderFailure, type Answer } from './render';
import { answerFor } from './run';
import type { EditInput } from './schemas';

/** For the list of files; the rest is the check's. */
const LIST_ROOM = 2000;

/** Changes all the files or none, and gives what the caller should know besides. */
export type Writer = (scope: Scope, changes: FileChange[]) => Promise<string[]>;

/** Never tried twice, unlike a read. A refusal says that nothing was changed. */
export async function answerEdit(scope: Scope, checks: Checks, input: EditInput, write: Writer): Promise<Answer> {
  const { preview, offset } = input;
  const display = (file: string): string => scope.display(file);
  let applied: Report | undefined;
  try {
    if (offset && !preview) throw new Unavailable('offset pages through a preview.');
    const freshness = await Freshness.take(scope);
    const proposal = await propose(scope, checks, input);
    if (proposal.kind === 'ambiguous') return render(proposal, { gaps: scope.gaps, display, offset });
    const changes = proposal.draft.changes();
    if (changes.length === 0) throw new Unavailable(`The edit to ${proposal.intent} is empty.`);
    if (preview) {
      await freshness.require(proposal);
      const headline = `Preview, with nothing changed: ${proposal.intent} (${plural(changes.length, 'file')})`;
      const body = changes.map((change) => diffOf(change, display)).join('\n');
      return render({ kind: 'found', headline, rows: [], body }, { gaps: scope.gaps, display, offset });
    }
    const { result, check } = await checks.checkEdit(scope, async () => {
      await freshness.require(proposal);
      if (scope.token.isCancellationRequested) throw new Unavailable('The call was cancelled.');
      const notes = await write(scope, changes);
      applied = accountOf(scope, proposal, changes, notes);
      removeEmptyFolders(proposal.draft.vacated);
      noteOtherFolders(scope, changes);
      const mentions = input.operation === 'rename' ? await remainingMentions(scope, proposal) : [];
      const paths = input.operation === 'moveFile' ? await remainingPaths(scope, changes, proposal) : [];
      return accountOf(scope, proposal, changes, [...notes, ...mentions, ...paths]);
    });
    return appliedAnswer(scope, result, check);
  } catch (error) {
    if (applied) {
      scope.gaps.add(messageOf(error));
      return appliedAnswer(scope, applied);
    }
    if (!isExpected(error) || error instanceof PartlyApplied) return answerFor(error);
    return renderFailure(new Unavailable(`Nothing was changed. ${error.message}`), scope.gaps);
  }
}

function propose(scope: Scope, { parsers }: Checks, input: EditInput): Promise<Proposed> {
  if (input.operation === 'rename') return proposeRename(scope, parsers, input);
  return input.operation === 'moveFile' ? proposeMove(scope, parsers, input) : proposeAction(scope, input);
}

/** The check after an edit covers one folder, and an edit can reach the others of a multi-root window. */
function noteOtherFolders(scope: Scope, changes: FileChange[]): void {
  const elsewhere = changes
    .map((change) => change.to ?? pathOf(change))
    .filter((file) => !isInside(scope.folder, file));
  if (elsewhere.length === 0) return;
  scope.gaps.add(
    `${scope.list(elsewhere)} went unchecked, being in another folder: the lsp tool's checkEdits covers all.`,
  );
}

function accountOf(scope: Scope, { done }: Proposal, changes: FileChange[], notes: string[]): Report {
  let room = LIST_ROOM;
  const listed = changes
    .toSorted((a, b) => Number(b.isUnsaved) - Number(a.isUnsaved))
    .map((change) => `  ${summaryOf(change, (file) => scope.display(file))}`)
    .filter((line) => (room -= line.length + 1) > 0);
  if (listed.length < changes.length) listed.push(`  and ${changes.length - listed.length} more`);
  const lines = [...listed, ...notes].map((line) => line.replace(/[\r\n]/g, ' ').slice(0, LIST_ROOM / 2));
  return { kind: 'found', headline: `${done} (${plural(changes.length, 'file')})`, rows: [], body: lines.join('\n') };
}

function appliedAnswer(scope: Scope, account: Report, check?: Report): Answer {
  const display = (file: string): string => scope.display(file);
  const gaps = scope.gaps.size > 0 ? ['The edit was applied, but not fully checked.', ...scope.gaps] : [];
  const answer = render(account, { gaps, display });
  if (!check) return answer;
  // To ask again would be to edit again.
  const rest = { room: MAX_ANSWER - answer.text.length, advice: "the lsp tool's checkEdits lists them" };
  return { ...answer, text: `${answer.text}\n${render(check, { gaps: [], display, rest }).text}` };
}
