import * as vscode from 'vscode';

/** A tree item that holds its children. Its `key` is unique among its siblings, and keeps it expanded over updates. */
export interface TreeNode extends Omit<vscode.TreeItem, 'id' | 'collapsibleState'> {
  key: string;
  children?: TreeNode[];
  collapsed?: boolean;
}

export function icon(name: string, color?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, color ? new vscode.ThemeColor(color) : undefined);
}

/** A view that shows whole trees of nodes. */
export class Tree implements vscode.Disposable {
  readonly view: vscode.TreeView<TreeNode>;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly ids = new WeakMap<TreeNode, string>();
  private roots: TreeNode[] = [];

  constructor(viewId: string) {
    this.view = vscode.window.createTreeView<TreeNode>(viewId, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getChildren: (parent) => {
          const children = parent ? (parent.children ?? []) : this.roots;
          for (const child of children) this.ids.set(child, `${parent ? this.ids.get(parent) : ''}/${child.key}`);
          return children;
        },
        getTreeItem: (node) => ({ ...node, id: this.ids.get(node), collapsibleState: collapsibleState(node) }),
      },
    });
  }

  show(roots: TreeNode[]): void {
    // An update would close a tooltip that is being read.
    if (JSON.stringify(roots) === JSON.stringify(this.roots)) return;
    this.roots = roots;
    this.changed.fire();
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

function collapsibleState({ children, collapsed }: TreeNode): vscode.TreeItemCollapsibleState {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  if (!children?.length) return None;
  return collapsed ? Collapsed : Expanded;
}
