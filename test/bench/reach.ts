// The files that an edit can affect, by Sextant's own analysis. The bare server is given them for nothing.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { Impact } from '../../src/checks/impact/impact';
import { Parsers } from '../../src/checks/parsers';
import { Workspaces } from '../../src/workspace/workspaces';
import { grammars } from '../checks/folder';
import { checkout } from '../support/build';
import type { Sandbox } from '../support/sandbox';
import type { Edit } from './contender';
import type { Language } from './languages';

const analysis = path.join(checkout, 'src', 'checks', 'impact');
export const reachSources = readdirSync(analysis).map((file) => path.join(analysis, file));
const impact = new Impact(new Parsers(grammars));

export async function reachOf(sandbox: Sandbox, { extension }: Language, { file, text }: Edit) {
  const workspaces = new Workspaces(() => undefined);
  try {
    const workspace = workspaces.at(sandbox.folder);
    await workspace.refresh();
    const change = { file: sandbox.path(file), before: sandbox.read(file), after: text };
    const found = await impact.of(workspace, [change], (each) => (each.endsWith(extension) ? 'server' : undefined));
    return [...found].map((each) => path.relative(sandbox.folder, each));
  } finally {
    workspaces.dispose();
  }
}
