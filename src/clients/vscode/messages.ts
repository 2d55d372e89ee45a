import * as vscode from 'vscode';
import type { Answer } from '../../engine/protocol';
import { withoutLinks } from './plain-text';

/** Shows an answer as a notification, and runs the action that the user picks. */
export function showAnswer({ status, text }: Answer, actions: Record<string, () => unknown> = {}): void {
  const show = status === 'ok' ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  void show(withoutLinks(text), ...Object.keys(actions)).then((title) => title && actions[title]?.());
}

/** Runs `work` under a notification that can cancel it. Cancelled, it gives undefined at once. */
export async function cancellable<T>(
  title: string,
  work: (token: vscode.CancellationToken, report: (message: string) => void) => Promise<T>,
): Promise<T | undefined> {
  const options = { title: withoutLinks(title), location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, (progress, token) =>
    Promise.race([
      new Promise<undefined>((resolve) => token.onCancellationRequested(() => resolve(undefined))),
      work(token, (message) => progress.report({ message: withoutLinks(message) })),
    ]),
  );
}
