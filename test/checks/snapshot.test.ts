import { chmodSync, existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Snapshot } from '../../src/checks/snapshot';
import { commitAll, git, workspaceOf, writeFiles } from './folder';

const environment = { PATH: process.env.PATH };
const isSource = (file: string) => file.endsWith('.ts');

async function changesSince(snapshot: Snapshot) {
  await snapshot.workspace.refresh();
  const { changes, unknown } = await snapshot.differenceTo(
    snapshot.rolled(isSource),
    snapshot.written().filter(isSource),
  );
  expect(unknown).toEqual([]);
  return changes.map(({ file, before, after }) => `${path.basename(file)}: ${before} > ${after}`).sort();
}

describe.each(['with git', 'without git'])('a baseline %s', (mode) => {
  test('knows the old text of changed, dirty, unsaved, created and deleted files', async () => {
    const { root, workspace } = workspaceOf({
      'a.ts': '1',
      'my 项目/b.ts': '1',
      'dirty.ts': '1',
      'open.ts': '1',
      'same.ts': '1',
    });
    if (mode === 'with git') commitAll(root);
    writeFiles(root, { 'dirty.ts': '2' });
    workspace.texts.setBuffer({}, path.join(root, 'open.ts'), '2');
    await workspace.refresh();
    const baseline = await Snapshot.take(workspace, environment, isSource);
    workspace.texts.setBuffer({}, path.join(root, 'open.ts'), '3');
    writeFiles(root, { 'a.ts': '3', 'my 项目/b.ts': null, 'dirty.ts': '3', 'new.ts': '3', 'same.ts': '1' });
    if (mode === 'with git') commitAll(root);
    expect(await changesSince(baseline)).toEqual([
      'a.ts: 1 > 3',
      'b.ts: 1 > undefined',
      'dirty.ts: 2 > 3',
      'new.ts: undefined > 3',
      'open.ts: 2 > 3',
    ]);

    const later = baseline.rolled(isSource);
    writeFiles(root, { 'a.ts': '4', 'same.ts': '4' });
    expect(await changesSince(later)).toEqual(['a.ts: 3 > 4', 'same.ts: 1 > 4']);
  });
});

describe('a revision', () => {
  test('is compared with the working tree, whatever is staged, and whatever line ends it has', async () => {
    const { root, workspace } = workspaceOf({
      'a.ts': '1',
      'b.ts': '1',
      'c.ts': '1',
      'crlf.ts': 'a\nb',
      'sub/s.ts': '1',
    });
    commitAll(path.join(root, 'sub'));
    commitAll(root);
    writeFiles(root, { 'a.ts': '2' });
    commitAll(root);
    writeFiles(root, { 'b.ts': '2', 'c.ts': null, 'crlf.ts': 'a\r\nb', 'sub/s.ts': '2' });
    git(root, 'add', 'b.ts');
    await workspace.refresh();
    const since = async (revision: string) =>
      changesSince(await Snapshot.atRevision(workspace, environment, isSource, revision));
    expect(await since('HEAD')).toEqual(['b.ts: 1 > 2', 'c.ts: 1 > undefined', 's.ts: 1 > 2']);
    expect(await since('HEAD~1')).toContain('a.ts: 1 > 2');
    await expect(since('nope')).rejects.toThrow("git knows no revision 'nope'");
    await expect(since('--all')).rejects.toThrow("git knows no revision '--all'");
  });

  test('is not there outside a repository', async () => {
    const { workspace } = workspaceOf({ 'a.ts': '1' });
    await workspace.refresh();
    expect(await Snapshot.atRevision(workspace, environment, isSource, 'HEAD')).toBeUndefined();
  });
});

test("neither a repository's own commands nor a git inside it are run", async () => {
  const { root, workspace } = workspaceOf({ 'a.ts': '1', '.gitattributes': '*.ts filter=x diff=x' });
  commitAll(root);
  const [script, marker] = [path.join(root, 'git'), path.join(root, 'marker')];
  writeFiles(root, { git: `#!/bin/sh\ntouch '${marker}'\n`, 'a.ts': '2' });
  chmodSync(script, 0o755);
  for (const key of ['core.fsmonitor', 'filter.x.clean', 'filter.x.smudge', 'diff.x.textconv', 'core.pager']) {
    git(root, 'config', key, script);
  }
  await workspace.refresh();
  const ownGitFirst = { PATH: `${root}${path.delimiter}${process.env.PATH}` };
  await Snapshot.take(workspace, ownGitFirst, isSource);
  expect(await changesSince(await Snapshot.atRevision(workspace, ownGitFirst, isSource, 'HEAD'))).toEqual([
    'a.ts: 1 > 2',
  ]);
  expect(existsSync(marker)).toBe(false);
});
