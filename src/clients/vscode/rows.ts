import path from 'node:path';
import * as vscode from 'vscode';
import type { Row } from '../../engine/protocol';
import { uriInWindow } from './folders';
import type { TreeNode } from './tree';

/** Undefined where the server named no file, as for a class inside a jar. */
export function locationOf({ file, line, character }: Row): vscode.Location | undefined {
  if (!path.isAbsolute(file)) return undefined;
  return new vscode.Location(uriInWindow(file), new vscode.Position(line - 1, character - 1));
}

export function fileLabel({ file }: Row): string {
  return path.isAbsolute(file) ? vscode.workspace.asRelativePath(uriInWindow(file)) : file;
}

/** A node that opens the row's place. */
export function rowNode(row: Row, key: string): TreeNode {
  const location = locationOf(row);
  const place = `${fileLabel(row)}:${row.line}`;
  return {
    key,
    label: row.text,
    description: place,
    tooltip: [place, row.text, ...(row.details ?? [])].join('\n'),
    command: location && {
      title: 'Open',
      command: 'vscode.open',
      arguments: [location.uri, { selection: location.range }],
    },
  };
}
