import type { Diagnostic } from 'vscode-languageserver-protocol';
import * as z from 'zod';
import { findingsOf } from '../../checks/finding';
import { groupBy } from '../../platform/collections';
import { canonical, isInside } from '../../platform/paths';
import { isExpected } from '../../platform/report';
import { type Assignment, Scope } from '../../servers/scope';
import { inFolder } from '../client';
import type { Feature } from '../engine';
import { ProblemsRequest } from '../protocol';

interface Job extends Assignment {
  file: string;
}

/** Findings for a window's Problems. A server that cannot answer adds none: the panel says what is wrong with it. */
export const problems: Feature =
  ({ services }) =>
  (client) => {
    client.onRequest(ProblemsRequest, inFolder.extend({ files: z.array(z.string()) }), ({ folder, files }, token) =>
      Scope.with(services, client.scopeRequest(token, { folder }), async (scope) => {
        const jobs = [...new Set(files.map(canonical))].flatMap((file) => jobsFor(scope, file));
        const byServer = [...groupBy(jobs, ({ entry, root }) => `${entry.name} ${root}`).values()];
        const answers = await Promise.all(byServer.map((some) => ask(scope, some)));
        const of = (file: string): Diagnostic[] =>
          findingsOf(answers.flatMap((found) => found?.get(file) ?? [])).flatMap(({ diagnostic }) => diagnostic ?? []);
        return Object.fromEntries(files.map((file) => [file, of(canonical(file))]));
      }),
    );
  };

function jobsFor(scope: Scope, file: string): Job[] {
  if (!isInside(scope.folder, file)) return [];
  const route = scope.route(file);
  const main = route.kind === 'server' && route.entry.diagnostics ? [route.entry] : [];
  return [...main, ...scope.configOf(file).linters(file)].map((entry) => ({ ...scope.assign(file, entry), file }));
}

async function ask(scope: Scope, jobs: Job[]): Promise<ReadonlyMap<string, Diagnostic[]> | undefined> {
  const [first] = jobs;
  if (!first) return undefined;
  try {
    const session = await scope.sessionOf(first, first.file);
    const files = jobs.map(({ file }) => file);
    return (await session.diagnostics(files, first.entry.requestTimeout)).found;
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}
