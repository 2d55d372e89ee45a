import { mkdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Feature } from './feature';
import { chooseFolder, uriInWindow } from './folders';
import type { ServerNode } from './servers-view';

const LANGUAGE = 'sextant-lsp-json';
const TEMPLATE = `{
  "lspServers": {
    // Ctrl+Space on the next line lists the known servers, and a template for any other.
    
  }
}
`;
const TEMPLATE_CURSOR = new vscode.Range(3, 4, 3, 4);

export const configFiles: Feature = ({ statuses, own }) => {
  // VS Code's JSON support serves our language, but wakes only for its own.
  function wakeJsonSupport({ languageId }: vscode.TextDocument): void {
    if (languageId === LANGUAGE) void vscode.extensions.getExtension('vscode.json-language-features')?.activate();
  }
  vscode.workspace.textDocuments.forEach(wakeJsonSupport);
  own(
    vscode.workspace.onDidOpenTextDocument(wakeJsonSupport),
    // Sooner than a watcher, and it also works for a folder that did not exist when the watcher began.
    vscode.workspace.onDidSaveTextDocument(({ languageId }) => languageId === LANGUAGE && statuses.refresh()),
  );

  return {
    commands: {
      'sextant.openUserConfig': () => openConfig(homedir()),
      'sextant.openWorkspaceConfig': async () => {
        const folder = await chooseFolder();
        if (folder) await openConfig(folder);
      },
      'sextant.openEntry': async ({ source }: ServerNode) => {
        if (!source) return;
        const start = new vscode.Position(source.line - 1, 0);
        await vscode.window.showTextDocument(uriInWindow(source.file), {
          selection: new vscode.Range(start, start),
        });
      },
    },
  };
};

async function openConfig(folder: string): Promise<void> {
  const file = path.join(folder, '.mework', 'lsp.json');
  await mkdir(path.dirname(file), { recursive: true });
  const isNew = await writeFile(file, TEMPLATE, { flag: 'wx' }).then(
    () => true,
    (error: NodeJS.ErrnoException) => {
      if (error.code === 'EEXIST') return false;
      throw error;
    },
  );
  await vscode.window.showTextDocument(vscode.Uri.file(file), { selection: isNew ? TEMPLATE_CURSOR : undefined });
}
