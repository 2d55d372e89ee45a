import { TextDocumentSyncKind, type InitializeResult } from 'vscode-languageserver-protocol';
import { TextDocument } from 'vscode-languageserver-textdocument';
import * as z from 'zod';
import { canonical } from '../../platform/paths';
import type { AskConsent } from '../../servers/consent';
import { range } from '../../servers/replies';
import { fileOf } from '../../workspace/uris';
import type { Feature } from '../engine';
import {
  AddedServersNotification,
  ConsentRequest,
  DirtyNotification,
  StatusChangedNotification,
  WindowStateNotification,
} from '../protocol';

const state = z.object({ folders: z.array(z.string()), trusted: z.boolean() });
const added = z.object({ servers: z.record(z.string(), z.unknown()) });
const dirtiness = z.object({ uri: z.string(), dirty: z.boolean() });
const closed = z.object({ textDocument: z.object({ uri: z.string() }) });
const opened = z.object({ textDocument: z.object({ uri: z.string(), version: z.number(), text: z.string() }) });
const changed = z.object({
  textDocument: z.object({ uri: z.string(), version: z.number() }),
  contentChanges: z.array(z.union([z.object({ range, text: z.string() }), z.object({ text: z.string() })])),
});

/** To a window the engine is a language server, which is sent the open documents. */
export const windows: Feature =
  ({ services, configChanged }) =>
  (client) => {
    const { trust, pool, workspaces } = services;
    const { documents } = client;
    const dirty = new Set<string>();
    let addedServers = new Map<string, unknown>();

    const askConsent: AskConsent = async (question, token) =>
      z
        .boolean()
        .nullable()
        .parse(await client.connection.sendRequest(ConsentRequest, question, token));
    const publish = (uri: string): void => {
      const file = fileOf(uri);
      const document = documents.get(uri);
      if (file === undefined) return;
      // A clean buffer never outranks the disk.
      if (document && dirty.has(uri)) workspaces.texts.setBuffer(client, file, document.getText());
      else workspaces.texts.dropBuffers(client, file);
    };
    const documentChanged = (uri: string): void => {
      publish(uri);
      client.documentChanged.fire(uri);
    };
    const windowChanged = (): void => {
      for (const folder of client.window?.folders ?? []) pool.reconcile(folder);
      client.windowChanged.fire();
      client.notify(StatusChangedNotification);
      configChanged.fire();
    };

    client.connection.onRequest('initialize', (): InitializeResult => ({
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
        codeActionProvider: { codeActionKinds: ['quickfix'] },
      },
    }));
    client.connection.onRequest('shutdown', () => null);
    client.onNotification({ method: 'textDocument/didOpen' }, opened, ({ textDocument: { uri, version, text } }) => {
      documents.set(uri, TextDocument.create(uri, '', version, text));
      documentChanged(uri);
    });
    client.onNotification(
      { method: 'textDocument/didChange' },
      changed,
      ({ textDocument: { uri, version }, contentChanges }) => {
        const document = documents.get(uri);
        if (document) TextDocument.update(document, contentChanges, version);
        documentChanged(uri);
      },
    );
    client.onNotification({ method: 'textDocument/didClose' }, closed, ({ textDocument: { uri } }) => {
      documents.delete(uri);
      dirty.delete(uri);
      documentChanged(uri);
    });
    client.onNotification(DirtyNotification, dirtiness, (params) => {
      if (params.dirty) dirty.add(params.uri);
      else dirty.delete(params.uri);
      publish(params.uri);
    });
    client.onNotification(WindowStateNotification, state, ({ folders, trusted }) => {
      if (client.window) trust.windows.delete(client.window);
      client.window = { folders: folders.map(canonical), trusted, added: addedServers, askConsent };
      trust.windows.add(client.window);
      windowChanged();
    });
    client.onNotification(AddedServersNotification, added, ({ servers }) => {
      addedServers = new Map(Object.entries(servers));
      if (client.window) client.window.added = addedServers;
      windowChanged();
    });
    // Its servers are judged again at the next call, so that a window that reloads finds them warm.
    client.closed.event(() => {
      if (client.window) trust.windows.delete(client.window);
      workspaces.texts.dropBuffers(client);
    });
  };
