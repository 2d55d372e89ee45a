import path from 'node:path';
import { shortHash } from '../../platform/hash';
import { stateFolder } from '../../platform/locations';
import { sourceFrom } from '../../workspace/texts';
import { inBatches, nextPush } from '../diagnostics';
import type { Dialect } from '../dialect';
import { readyOnceParsed } from '../readiness';

export const lua: Dialect = {
  matches: (commandLine) => /\blua-language-server\b/.test(commandLine),
  recognises: ({ serverInfo }) => serverInfo?.name === 'sumneko.lua',
  launch({ entry, root }) {
    // By default it writes beside its own binary, which may be read-only.
    const folder = path.join(stateFolder(), 'cache', 'lua');
    const paths = [`--logpath=${path.join(folder, shortHash(root))}`, `--metapath=${path.join(folder, 'meta')}`];
    return {
      args: [...paths.filter(() => entry.builtin), ...entry.args],
      settings: { 'Lua.workspace.checkThirdParty': false, 'Lua.workspace.maxPreload': 100_000 },
    };
  },
  projectFiles: /^\.luarc\.jsonc?$/,
  outlinesClosedFiles: true,
  attach(server) {
    const { documents } = server;
    let probes = 0;
    return {
      // A quick load shows no progress, but requests wait for it.
      ready: readyOnceParsed(),
      // It is silent when a file's findings stay the same, so each check adds one of its own, past the text's end.
      diagnostics: (session, files, report) =>
        inBatches(files, async (file) => {
          const probe = `probe-${++probes}`;
          const text = documents.sourceOf(file)?.getText() ?? '';
          documents.show(file, sourceFrom(file, `${text}\n---@diagnostic enable: ${probe}\n`));
          let push = await nextPush(session, file);
          while (!push.diagnostics.some(({ message }) => JSON.stringify(message).includes(probe)))
            push = await nextPush(session, file);
          report(
            file,
            push.diagnostics.filter(({ message }) => !JSON.stringify(message).includes(probe)),
          );
        }),
    };
  },
};
