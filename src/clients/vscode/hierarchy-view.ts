import * as vscode from 'vscode';
import type { Row } from '../../engine/protocol';
import { rowNode } from './rows';
import { icon, Tree, type TreeNode } from './tree';

const VIEW = 'sextant.hierarchy';

/** Calls or types as a tree. The view is hidden until there is one to show. */
export class HierarchyView implements vscode.Disposable {
  private readonly tree = new Tree(VIEW);
  private shown = 0;

  async show(title: string, headline: string, rows: Row[], iconName: string): Promise<void> {
    const roots: TreeNode[] = [];
    const levels = [roots];
    this.shown++;
    for (const [index, row] of rows.entries()) {
      const depth = Math.min(row.depth ?? 0, levels.length - 1);
      const children: TreeNode[] = [];
      levels[depth]?.push({ ...rowNode(row, `${this.shown} ${index}`), iconPath: icon(iconName), children });
      levels.splice(depth + 1, Infinity, children);
    }
    this.tree.view.title = title;
    this.tree.view.message = headline;
    this.tree.show(roots);
    await vscode.commands.executeCommand('setContext', 'sextant.hasHierarchy', true);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  async close(): Promise<void> {
    this.tree.show([]);
    await vscode.commands.executeCommand('setContext', 'sextant.hasHierarchy', false);
  }

  dispose(): void {
    this.tree.dispose();
  }
}
