// Servers that read one file at a time, and index nothing.
import type { Dialect } from '../dialect';
import { diagnosticsOnReopening } from './reopening';

const validate = { validate: true };

export const cssAndHtml: Dialect = {
  matches: (commandLine) => /\bvscode-(css|html)-language-?server\b/.test(commandLine),
  // A section that is null makes the check fail, which is reported as no errors.
  launch: () => ({
    settings: { css: validate, scss: validate, less: validate, html: {}, javascript: {}, 'js/ts': {} },
  }),
  blindToDependents: true,
  attach: () => ({
    ready: () => Promise.resolve(),
    // A search never leaves the file that it starts in.
    cover: (_session, files) => Promise.resolve(files.length > 1 ? files : []),
  }),
};

export const dockerfile: Dialect = {
  matches: (commandLine) => /\bdocker-langserver\b/.test(commandLine),
  blindToDependents: true,
  attach: () => ({ ready: () => Promise.resolve(), diagnostics: diagnosticsOnReopening }),
};
