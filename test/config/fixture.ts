// A throwaway home, folder and PATH around a ConfigStore.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { identify, Review } from '../../src/authoring/review';
import { parseFile } from '../../src/config/file';
import { ConfigStore } from '../../src/config/store';

export const WORKSPACE = 'project/.mework/lsp.json';
export const COPILOT_WORKSPACE = 'project/.github/lsp.json';
export const USER = 'home/.mework/lsp.json';
export const COPILOT_USER = 'home/.copilot/lsp-config.json';

export const entry = (extension, more = {}) => ({ command: 'srv', extensionToLanguage: { [extension]: 'x' }, ...more });

export function machine() {
  const top = realpathSync(mkdtempSync(path.join(tmpdir(), 'sextant-config-')));
  onTestFinished(() => rmSync(top, { recursive: true, force: true }));
  const at = (file) => path.join(top, file);
  const write = (file, content, mode = 0o644) => {
    mkdirSync(path.dirname(at(file)), { recursive: true });
    const raw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(at(file), raw ? content : JSON.stringify(content, null, 2), { mode });
    return at(file);
  };
  const program = (file, script = '') => write(file, `#!/bin/sh\n${script}\n`, 0o755);
  program('bin/srv');
  for (const folder of ['home', 'project']) mkdirSync(at(folder));

  const store = new ConfigStore(at('home'));
  const request = ({ env = {}, trusted = true, added = {}, folder = 'project' } = {}) => ({
    folder: at(folder),
    environment: { PATH: at('bin'), ...env },
    trusted,
    added: new Map(Object.entries(added)),
  });
  const load = (more?) => store.load(request(more));
  return {
    at,
    home: at('home'),
    store,
    write,
    program,
    load,
    servers: (file, lspServers) => write(file, { lspServers }),
    route: (file, more?) => load(more).route(at(`project/${file}`)),
    review: (text, file = WORKSPACE, more?) =>
      new Review(store, request(more), parseFile(identify(at(file), at('home')).origin, text)),
  };
}
