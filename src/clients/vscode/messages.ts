import * as vscode from 'vscode';
import type { Answer } from '../../engine/protocol';
import { withoutLinks } from './plain-text';

/** Quicker work would only make a notification flash. */
const LONG_WORK_MS = 400;

/** Shows an answer as a notification, and runs the action that the user picks. */
export function showAnswer({ status, text }: Answer, actions: Record<string, () => unknown> = {}): void {
  const show = status === 'ok' ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  void show(withoutLinks(text), ...Object.keys(actions)).then((title) => title && actions[title]?.());
}

/** Runs `work`, under a notification that can cancel it if it takes long. Cancelled, it gives undefined at once. */
export async function cancellable<T>(
  title: string,
  work: (token: vscode.CancellationToken, report: (message: string) => void) => Promise<T>,
): Promise<T | undefined> {
  const cancellation = new vscode.CancellationTokenSource();
  let progress: vscode.Progress<{ message?: string }> | undefined;
  let message: string | undefined;
  const outcome = Promise.race([
    new Promise<undefined>((resolve) => cancellation.token.onCancellationRequested(() => resolve(undefined))),
    work(cancellation.token, (step) => {
      message = withoutLinks(step);
      progress?.report({ message });
    }),
  ]);
  const options = { title: withoutLinks(title), location: vscode.ProgressLocation.Notification, cancellable: true };
  const timer = setTimeout(() => {
    void vscode.window.withProgress(options, (shown, token) => {
      (progress = shown).report({ message });
      token.onCancellationRequested(() => cancellation.cancel());
      return Promise.allSettled([outcome]);
    });
  }, LONG_WORK_MS);
  try {
    return await outcome;
  } finally {
    clearTimeout(timer);
    cancellation.dispose();
  }
}
