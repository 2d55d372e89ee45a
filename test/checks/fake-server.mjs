// Finds the word "bad", and tells of it in the one way that its argument names.
import { setTimeout } from 'node:timers';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node';

const mode = process.argv[2];
const connection = createMessageConnection(
  new StreamMessageReader(process.stdin),
  new StreamMessageWriter(process.stdout),
);
const texts = new Map();
const findings = (uri) =>
  texts
    .get(uri)
    .split('\n')
    .flatMap((text, line) => {
      const start = { line, character: text.indexOf('bad') };
      const severity = text.includes('hint') ? 4 : text.includes('warn') ? 2 : 1;
      const tags = text.includes('unused') ? [1] : [];
      return start.character < 0
        ? []
        : [{ range: { start, end: start }, message: 'Bad.', source: mode, severity, tags }];
    });
const changed = ({ uri, version }, text) => {
  texts.set(uri, text);
  const params = { uri, diagnostics: findings(uri), ...(mode !== 'late' && { version }) };
  const publish = () => connection.sendNotification('textDocument/publishDiagnostics', params);
  if (mode !== 'silent' && mode !== 'pull') setTimeout(publish, mode.startsWith('late') ? 2000 : 0);
};

const diagnosticProvider = mode === 'pull' || mode === 'both' ? {} : undefined;
connection.onRequest('initialize', () => ({ capabilities: { textDocumentSync: 1, diagnosticProvider } }));
connection.onRequest('textDocument/diagnostic', ({ textDocument }) => ({
  kind: 'full',
  items: findings(textDocument.uri),
}));
connection.onNotification('textDocument/didOpen', ({ textDocument }) => changed(textDocument, textDocument.text));
connection.onNotification('textDocument/didChange', (params) =>
  changed(params.textDocument, params.contentChanges[0].text),
);
connection.onNotification('exit', () => process.exit(0));
connection.listen();
