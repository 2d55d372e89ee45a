import type * as vscode from 'vscode';
import type { AnswerDocuments } from './answer-documents';
import type { EngineClient } from './engine-client';
import type { Statuses } from './statuses';

/** What features share. Whatever one of them starts, it hands to `own`. */
export interface Services {
  engine: EngineClient;
  statuses: Statuses;
  answers: AnswerDocuments;
  log: vscode.LogOutputChannel;
  own: (...disposables: vscode.Disposable[]) => void;
}

/** What stands behind the manifest's commands and language model tools, by their names there. */
export interface Contributions {
  commands?: Record<string, (...args: never[]) => unknown>;
  tools?: Record<string, vscode.LanguageModelTool<object>>;
}

/** To add one: write its file, list it in window.ts, and declare what it contributes in package.json. */
export type Feature = (services: Services) => Contributions | void;
