// `sextant setup`, for the command line and the command palette alike. Offering to trust the folder is theirs to do.
import { accessSync, constants, existsSync, readFileSync, rmSync } from 'node:fs';
import { messageOf, Unavailable } from '../../platform/report';
import { replaceFile } from '../../platform/replace-file';
import { AGENT_NAMES, registrationsFor, type Agent } from './agents';
import { installLaunchers } from './launcher';
import type { Registration } from './registrations';

export { AGENT_NAMES, type Agent };

export interface SetupResult {
  /** One sentence. */
  headline: string;
  /** A line for each of the agent's files. */
  details: string[];
  files: string[];
}

interface Change {
  file: string;
  detail: string;
  /** Absent if the file stays as it is, and empty if it goes. */
  content?: string;
}

/**
 * Registers the MCP server and the hooks with an agent, or takes them out again. The caller keeps the pointer current.
 * Throws `Unavailable`, with nothing changed, if one of the agent's files cannot be read, parsed or written.
 */
export function setUpAgent(agent: Agent, { remove = false }: { remove?: boolean } = {}): SetupResult {
  const changes = registrationsFor(agent).map((registration) => plan(registration, remove));
  if (!remove) installLaunchers();
  for (const { file, content } of changes) {
    if (content) replaceFile(file, content);
    else if (content === '') rmSync(file);
  }

  const name = AGENT_NAMES[agent];
  const [done, unneeded] = remove
    ? [`Sextant is removed from ${name}.`, `Sextant was not set up for ${name}.`]
    : [`Sextant is set up for ${name}, from its next start.`, `Sextant is already set up for ${name}.`];
  return {
    headline: changes.some((change) => change.content !== undefined) ? done : unneeded,
    details: changes.map((change) => change.detail),
    files: changes.map((change) => change.file),
  };
}

function plan(registration: Registration, remove: boolean): Change {
  const { file, what } = registration;
  try {
    const exists = existsSync(file);
    const stored = exists ? new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file)) : '';
    const bom = stored.startsWith('\uFEFF') ? '\uFEFF' : '';
    const before = stored.trim() === '' ? '{}\n' : stored.slice(bom.length);
    const after = remove ? registration.remove(before) : registration.add(before);
    if (after === before) {
      const remark = registration.remark?.(before);
      return { file, detail: `${file}: unchanged${remark ? `, since ${remark}` : ''}` };
    }
    if (exists) accessSync(file, constants.W_OK);
    return {
      file,
      detail: `${file}: ${remove ? 'removed' : 'added'} the ${what}`,
      content: after && bom + after,
    };
  } catch (cause) {
    throw new Unavailable(`Cannot edit ${file}: ${messageOf(cause)}. Nothing was changed; mend it and try again.`, {
      cause,
    });
  }
}
