import path from 'node:path';
import { PublishDiagnosticsNotification } from 'vscode-languageserver-protocol';
import { URI } from 'vscode-uri';
import * as z from 'zod';
import { codeActionsAt, diagnosticsOf } from '../../authoring/diagnostics';
import { identify, Review } from '../../authoring/review';
import { validate } from '../../authoring/validate';
import { parseFile } from '../../config/file';
import type { ConfigStore } from '../../config/store';
import type { ConfigRequest } from '../../config/types';
import { range } from '../../servers/replies';
import { answerFor } from '../../tools/run';
import type { Feature } from '../engine';
import { ValidateRequest } from '../protocol';

const codeActionParams = z.object({ textDocument: z.object({ uri: z.string() }), range });

/** Findings and quick fixes for lsp.json itself: to a window by the standard protocol, and to `sextant validate`. */
export const authoring =
  (store: ConfigStore): Feature =>
  (engine) =>
  (client) => {
    const { trust } = engine.services;
    /** What the window shows for each open lsp.json, as JSON. */
    const shown = new Map<string, string>();
    const requestFor = (folder: string): ConfigRequest =>
      trust.requestFor(folder, client.caller.environment, trust.isTrusted(folder));

    const reviewOf = (uri: string): Review | undefined => {
      const document = client.documents.get(uri);
      // The URI's own path: an lsp.json may be a link to a file of another name.
      const isCandidate = client.hello && /^file:.*\/lsp(-config)?\.json$/.test(uri);
      const known = isCandidate ? identify(URI.parse(uri).fsPath, store.home) : undefined;
      if (!document || !known) return undefined;
      const folder = known.folder ?? client.window?.folders[0] ?? store.home;
      return new Review(store, requestFor(folder), parseFile(known.origin, document.getText()));
    };
    const publish = (uri: string, review: Review | undefined = reviewOf(uri)): void => {
      if (!review && !shown.has(uri)) return;
      const diagnostics = review ? diagnosticsOf(review) : [];
      if (JSON.stringify(diagnostics) !== shown.get(uri)) {
        client.notify(PublishDiagnosticsNotification.type, { uri, diagnostics });
      }
      if (review) shown.set(uri, JSON.stringify(diagnostics));
      else shown.delete(uri);
    };

    client.documentChanged.event((uri) => publish(uri));
    const subscription = engine.configChanged.event(() => [...shown.keys()].forEach((uri) => publish(uri)));
    client.closed.event(() => subscription.dispose());

    client.connection.onRequest('textDocument/codeAction', (params: unknown) => {
      const { textDocument, range } = codeActionParams.parse(params);
      const review = reviewOf(textDocument.uri);
      // A window asks this whenever the cursor moves, which is our chance to notice a server installed from a terminal.
      publish(textDocument.uri, review);
      return review ? codeActionsAt(review, textDocument.uri, range) : [];
    });

    client.onRequest(ValidateRequest, z.object({ file: z.string().optional() }), ({ file }) => {
      try {
        const [folder] = client.folders();
        return { status: 'ok' as const, ...validate(store, requestFor, folder, file && path.resolve(folder, file)) };
      } catch (error) {
        return answerFor(error);
      }
    });
  };
