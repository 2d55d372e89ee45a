// JSON and YAML. Left to themselves, both servers fetch whatever schema a file names, and YAML's a catalog as well.
import * as z from 'zod';
import { allowsComments } from '../../workspace/jsonc';
import { pullDiagnostics } from '../diagnostics';
import type { Dialect } from '../dialect';
import type { Server } from '../server';
import { diagnosticsOnReopening } from './reopening';

const NAMES_REMOTE_SCHEMA = /\$schema["']?\s*[:=]\s*["']?https?:/;
const COMMENT_AND_COMMA_CODES: unknown[] = [519, 521];

/** Both can be told to ask us for a remote schema, and we give one that allows anything. */
function withholdSchemas({ inbox }: Server): void {
  inbox.answer('vscode/content', z.unknown(), () => '{}');
}

function schemaCaveat({ documents }: Server, files: string[]): string | undefined {
  const isAffected = files.some((file) => NAMES_REMOTE_SCHEMA.test(documents.sourceOf(file)?.getText() ?? ''));
  return isAffected
    ? 'A schema on the network is not fetched, so a file that names one is checked for syntax only.'
    : undefined;
}

export const json: Dialect = {
  matches: (commandLine) => /\bvscode-json-language-?server\b/.test(commandLine),
  launch: () => ({
    initializationOptions: { handledSchemaProtocols: ['file'] },
    // Once it is sent any settings, it finds no errors unless they say so.
    settings: { json: { validate: { enable: true } } },
  }),
  blindToDependents: true,
  attach(server) {
    withholdSchemas(server);
    return {
      ready: () => Promise.resolve(),
      async diagnostics(session, files, report) {
        await pullDiagnostics(session, files, (file, found) =>
          report(
            file,
            allowsComments(file) ? found.filter(({ code }) => !COMMENT_AND_COMMA_CODES.includes(code)) : found,
          ),
        );
        return schemaCaveat(server, files);
      },
    };
  },
};

export const yaml: Dialect = {
  matches: (commandLine) => /\byaml-language-server\b/.test(commandLine),
  launch: () => ({ settings: { yaml: { schemaStore: { enable: false }, kubernetesCRDStore: { enable: false } } } }),
  blindToDependents: true,
  attach(server) {
    withholdSchemas(server);
    // A user who maps schemas in `settings` has asked for them.
    const { schemas, schemaStore } = z
      .object({ schemas: z.unknown().optional(), schemaStore: z.object({ enable: z.unknown() }).optional() })
      .catch({})
      .parse(server.plan.settings?.['yaml']);
    const mayFetch = schemas !== undefined || schemaStore?.enable === true;
    // `initialized` is set once `attach` has returned.
    if (!mayFetch) {
      void Promise.resolve()
        .then(() => server.initialized)
        .then(
          () => server.notify('yaml/registerContentRequest', {}),
          () => undefined,
        );
    }
    return {
      ready: () => Promise.resolve(),
      async diagnostics(session, files, report) {
        await diagnosticsOnReopening(session, files, report);
        return mayFetch ? undefined : schemaCaveat(server, files);
      },
    };
  },
};
