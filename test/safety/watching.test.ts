import { EventEmitter } from 'node:events';
import {
  type FSWatcher,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Snapshot } from '../../src/checks/snapshot';
import { Texts } from '../../src/workspace/texts';
import { Watchers } from '../../src/workspace/watcher';
import { MAX_LOG, Workspace } from '../../src/workspace/workspace';
import { Workspaces } from '../../src/workspace/workspaces';

function folderWith(...names: string[]) {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'sextant-watch-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const at = (name: string) => path.join(root, name);
  const write = (name: string, text = 'old') => {
    mkdirSync(path.dirname(at(name)), { recursive: true });
    writeFileSync(at(name), text);
  };
  for (const name of names) write(name);
  return { root, at, write };
}

async function open(root: string, watchers: Watchers) {
  const workspace = new Workspace(root, new Texts(() => undefined), watchers);
  onTestFinished(() => workspace.dispose());
  await workspace.refresh();
  return workspace;
}

const listed = (workspace: Workspace) =>
  [...workspace.files().keys()].map((file) => path.relative(workspace.root, file)).sort();

/** As on macOS and Windows: events come late and in order, so the queued ones come just before the cookie's. */
function lateWatchers(platform: NodeJS.Platform, cookieFolder = '') {
  const queued: (string | null)[] = [];
  const watchers = new Watchers(platform, (root, listener) => {
    const timer = setInterval(() => {
      const cookie = readdirSync(path.join(root, cookieFolder)).find((name) => name.startsWith('.sextant-cookie-'));
      if (cookie) for (const name of [...queued.splice(0), path.join(cookieFolder, cookie)]) listener('rename', name);
    }, 5);
    return Object.assign(new EventEmitter(), { close: () => clearInterval(timer) }) as FSWatcher;
  });
  return { watchers, queued };
}

test.each([
  ['darwin', '.git'],
  ['win32', ''],
] as const)('on %s a call waits for late events, and leaves no cookie', async (platform, cookieFolder) => {
  const { root, at, write } = folderWith('src/a.ts', 'next/b.ts', ...(cookieFolder ? ['.git/HEAD'] : []));
  const { watchers, queued } = lateWatchers(platform, cookieFolder);
  const workspace = await open(root, watchers);
  write('told.ts');
  write('untold.ts');
  renameSync(at('src'), at('earlier'));
  renameSync(at('next'), at('src'));
  queued.push('told.ts', 'src', 'earlier', 'next');
  await workspace.refresh();
  expect(listed(workspace)).toEqual(['earlier/a.ts', 'src/b.ts', 'told.ts']);
  // An overflow has no name.
  queued.push(null);
  await workspace.refresh();
  expect(listed(workspace)).toContain('untold.ts');
  expect(readdirSync(root, { recursive: true }).join()).not.toContain('cookie');
});

test.each([
  [
    'is out of watches',
    (): FSWatcher => {
      throw new Error('ENOSPC');
    },
  ],
  ['stays silent', () => Object.assign(new EventEmitter(), { close: () => undefined }) as FSWatcher],
])('where the watcher %s, a scan sees the write', async (_name, watchTree) => {
  const { root, write } = folderWith();
  const workspace = await open(root, new Watchers('darwin', watchTree));
  write('a.ts');
  await workspace.refresh();
  expect(listed(workspace)).toEqual(['a.ts']);
});

test('a slow reader misses no change, however many came after', async () => {
  const { root, at, write } = folderWith('changed.ts', 'deleted.ts', 'same.ts');
  const workspace = await open(root, new Watchers());
  const baseline = await Snapshot.take(workspace, {}, () => true);
  expect(await workspace.filesContaining('old')).toHaveLength(3);
  write('changed.ts', 'new');
  rmSync(at('deleted.ts'));
  await workspace.refresh();
  for (let index = 0; index < MAX_LOG + 10; index++) workspace.bufferChanged(at(`ignored/${index}.o`));
  expect(workspace.remembers(baseline.version)).toBe(false);
  const { changes } = await baseline.differenceTo(
    baseline.rolled(() => true),
    baseline.written(),
  );
  expect(changes.map(({ file }) => path.basename(file)).sort()).toEqual(['changed.ts', 'deleted.ts']);
  expect(await workspace.filesContaining('old')).toEqual([at('same.ts')]);
});

test('a workspace that was closed to make room goes on where it was', async () => {
  const others = [...Array(40).keys()].map((index) => `other${index}`);
  const { at, write } = folderWith('first/a.ts', ...others.map((name) => `${name}/a.ts`));
  const closed: Workspace[] = [];
  const workspaces = new Workspaces((workspace) => closed.push(workspace));
  onTestFinished(() => workspaces.dispose());
  const first = workspaces.at(at('first'));
  await first.refresh();
  const { version } = first;
  for (const name of others) workspaces.at(at(name));
  expect(closed).toContain(first);
  write('first/b.ts');
  await workspaces.at(at('first')).refresh();
  expect([...first.changesSince(version).keys()]).toContain(at('first/b.ts'));
});
