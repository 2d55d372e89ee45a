import path from 'node:path';
import { DiagnosticSeverity, DiagnosticTag, SymbolKind } from 'vscode-languageserver-protocol';
import * as z from 'zod';
import { bundled } from '../../platform/locations';
import { canonical } from '../../platform/paths';
import { sameStamp, statOf } from '../../platform/stamp';
import { sourceFrom } from '../../workspace/texts';
import { uriOf } from '../../workspace/uris';
import { inBatches } from '../diagnostics';
import type { Dialect, Launch, LaunchContext } from '../dialect';
import { anything, listOf, type RawSymbol } from '../replies';
import type { Session } from '../session';
import { LooseFiles } from './typescript-loose-files';
import { NewFiles } from './typescript-new-files';
import { askTsserver, rangeOf, span, type Span } from './tsserver';
import { tsserverActions } from './tsserver-actions';
import { tsserverLocations } from './tsserver-locations';
import { installMarks, PROJECT_FILES, Projects, projectTypeScript, typescriptAt } from './typescript-projects';

const KINDS: Record<string, SymbolKind> = {
  class: SymbolKind.Class,
  'local class': SymbolKind.Class,
  interface: SymbolKind.Interface,
  type: SymbolKind.Interface,
  enum: SymbolKind.Enum,
  'enum member': SymbolKind.EnumMember,
  module: SymbolKind.Namespace,
  function: SymbolKind.Function,
  'local function': SymbolKind.Function,
  method: SymbolKind.Method,
  getter: SymbolKind.Method,
  setter: SymbolKind.Method,
  constructor: SymbolKind.Constructor,
  property: SymbolKind.Property,
  const: SymbolKind.Constant,
};

interface NavigationItem {
  text: string;
  kind: string;
  spans: Span[];
  nameSpan?: Span | undefined;
  childItems?: NavigationItem[] | undefined;
}
const navigationItem: z.ZodType<NavigationItem> = z.object({
  text: z.string(),
  kind: z.string(),
  spans: z.array(span),
  nameSpan: span.optional(),
  childItems: z.lazy(() => z.array(navigationItem).optional()),
});
const namedItems = listOf(
  span.extend({ name: z.string(), kind: z.string(), file: z.string(), containerName: z.string().optional() }),
);
const findings = listOf(
  span.extend({
    text: z.string(),
    code: z.number().optional(),
    category: z.string(),
    reportsUnnecessary: z.boolean().optional(),
  }),
);
const projectInfo = z.object({ configFileName: z.string(), fileNames: listOf(z.string()) });

function kindOf(kind: string): SymbolKind {
  return Object.hasOwn(KINDS, kind) ? (KINDS[kind] ?? SymbolKind.Variable) : SymbolKind.Variable;
}

/** Overloads and merged declarations are one item with several spans. */
function symbolsOf(items: NavigationItem[] = []): RawSymbol[] {
  return items
    .filter(({ kind }) => kind !== 'alias')
    .flatMap(({ text, kind, spans, nameSpan, childItems }) =>
      spans.flatMap((each): RawSymbol[] => {
        const holds = (inner: Span): boolean => each.start.line <= inner.start.line && inner.end.line <= each.end.line;
        const selection = nameSpan && holds(nameSpan) ? nameSpan : each;
        const children = childItems?.map((child) => ({ ...child, spans: child.spans.filter(holds) }));
        const range = rangeOf(each);
        return [
          { name: text, kind: kindOf(kind), range, selectionRange: rangeOf(selection), children: symbolsOf(children) },
        ];
      }),
    );
}

function launch(context: LaunchContext): Launch {
  const { entry } = context;
  const own = projectTypeScript(context);
  const isUsable = own !== undefined && own.major < 7;
  const found = isUsable ? own : typescriptAt(context, bundled('vendor', 'typescript'));
  const whose = isUsable ? "the project's" : "Sextant's";
  const shipped = {
    executable: process.execPath,
    args: [bundled('vendor', 'typescript-language-server', 'lib', 'cli.mjs'), ...entry.args],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  };
  return {
    ...(entry.executable === undefined && shipped),
    initializationOptions: {
      // It would install from the network.
      disableAutomaticTypingAcquisition: true,
      // The syntax server answers from the open file alone while the project loads.
      tsserver: { useSyntaxServer: 'never', ...(found && { path: path.join(found.folder, 'lib', 'tsserver.js') }) },
    },
    // We ask for findings; pushed ones come late and carry no version.
    capabilities: { textDocument: { publishDiagnostics: null } },
    ...(found && { detail: `TypeScript ${found.version}, ${whose}`, libraries: [found.folder] }),
    restartOn: installMarks(context),
  };
}

export const typescriptLanguageServer: Dialect = {
  matches: (commandLine) => /\btypescript-language-server\b/.test(commandLine),
  recognises: ({ capabilities }) =>
    capabilities.executeCommandProvider?.commands.includes('_typescript.organizeImports') ?? false,
  launch,
  projectFiles: PROJECT_FILES,
  outlinesClosedFiles: true,
  // After each change, any copy of the wrapper but ours checks every open file, whether or not we listen.
  maxOpenDocuments: 8,
  attach(server) {
    const { documents } = server;
    const projects = new Projects(async (session, file) => {
      const info = await askTsserver(session, 'projectInfo', { file, needFileNameList: true }, projectInfo);
      const isInferred = !info.configFileName.endsWith('.json');
      const files = isInferred ? [] : info.fileNames.filter((name) => !name.includes('/node_modules/'));
      return { config: isInferred ? undefined : info.configFileName, files: files.map((name) => path.normalize(name)) };
    });
    const newFiles = new NewFiles(server);
    const loose = new LooseFiles(server);
    const cover = async (session: Session, files: string[]): Promise<string[]> => {
      if (!loose.isWholeProject) return projects.cover(session, files);
      const project = loose.including(files);
      // tsserver takes requests in order, so no later one can pass this, even if this call is cancelled.
      if (project) await askTsserver(session.uncancellable(), 'openExternalProject', project, anything);
      return [];
    };
    const load = async (session: Session, file: string): Promise<void> => {
      if ((await cover(session, [file])).length > 0) documents.open(file);
    };
    return {
      async ready(session, file) {
        await newFiles.announce(session);
        await load(session, file);
      },
      cover,
      hasLoaded: (file) => projects.has(file),
      async locate(session, file, position, method) {
        const isPlaced = loose.has(file) || projects.isAloneWith(file, server);
        // Of a file that we do not follow, or whose write we missed, tsserver may have older text.
        const stamp = server.workspace.files().get(file);
        const isQuick = isPlaced && stamp && sameStamp(stamp, statOf(file));
        return isQuick ? tsserverLocations(session, file, position, method) : undefined;
      },
      missesCallers: () => projects.areSeveral,
      settle(_session, files) {
        // tsserver's own watcher is late; closing a document makes it look at the disk.
        for (const file of files.filter((each) => !documents.sourceOf(each))) {
          documents.show(file, sourceFrom(file, ''));
          documents.close(file);
        }
        return Promise.resolve();
      },
      async outline(session, file) {
        await load(session, file);
        return symbolsOf((await askTsserver(session, 'navtree', { file }, navigationItem)).childItems);
      },
      // The wrapper's own request searches only the project of the file that was used last.
      async workspaceSymbols(session, searchValue, exact) {
        const items = await askTsserver(session, 'navto', { searchValue }, namedItems);
        return items
          .filter(({ name, kind }) => kind !== 'alias' && (!exact || name === searchValue))
          .map(({ name, kind, file, containerName, ...where }) => ({
            name,
            containerName,
            kind: kindOf(kind),
            location: { uri: uriOf(canonical(file)), range: rangeOf(where) },
          }));
      },
      async diagnostics(session, files, report) {
        await newFiles.announce(session);
        await cover(session, files);
        await inBatches(files, async (file) => {
          await load(session, file);
          const replies = await Promise.all(
            ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync'].map((command) =>
              askTsserver(session, command, { file }, findings),
            ),
          );
          const diagnostics = replies.flat().map(({ text, code, category, reportsUnnecessary, ...where }) => ({
            range: rangeOf(where),
            message: text,
            code,
            source: 'ts',
            severity: category === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
            tags: reportsUnnecessary && category !== 'error' ? [DiagnosticTag.Unnecessary] : [],
          }));
          report(file, diagnostics);
        });
      },
      async codeActions(session, file, subject) {
        await load(session, file);
        return tsserverActions(session, file, subject);
      },
      onLog(message) {
        // The wrapper outlives tsserver, and then answers everything with an empty list.
        if (/\[tsserver\] Exited|Killing TS Server/.test(message)) server.fail('lost its tsserver process');
      },
    };
  },
};
