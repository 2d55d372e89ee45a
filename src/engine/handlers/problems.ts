import type { Diagnostic } from 'vscode-languageserver-protocol';
import * as z from 'zod';
import { findingsOf } from '../../checks/finding';
import { canonical, isInside } from '../../platform/paths';
import { isExpected } from '../../platform/report';
import type { Assignment } from '../../servers/routing';
import { type Group, Scope } from '../../servers/scope';
import { inFolder } from '../client';
import type { Feature } from '../engine';
import { ProblemsRequest } from '../protocol';

/** Findings for a window's Problems. A server that cannot answer adds none: the panel says what is wrong with it. */
export const problems: Feature =
  ({ services }) =>
  (client) => {
    client.onRequest(ProblemsRequest, inFolder.extend({ files: z.array(z.string()) }), ({ folder, files }, token) =>
      Scope.with(services, client.scopeRequest(token, { folder }), async (scope) => {
        const groups = scope.groupsOf(new Set(files.map(canonical)), (file) => checkersOf(scope, file));
        const answers = await Promise.all(groups.map(ask));
        const of = (file: string): Diagnostic[] =>
          findingsOf(answers.flatMap((found) => found?.get(file) ?? [])).flatMap(({ diagnostic }) => diagnostic ?? []);
        return Object.fromEntries(files.map((file) => [file, of(canonical(file))]));
      }),
    );
  };

function checkersOf(scope: Scope, file: string): Assignment[] {
  if (!isInside(scope.folder, file)) return [];
  const route = scope.route(file);
  const main = route.kind === 'server' && route.entry.diagnostics ? [route.entry] : [];
  return [...main, ...scope.configOf(file).linters(file)].map((entry) => scope.assign(file, entry));
}

async function ask(group: Group): Promise<ReadonlyMap<string, Diagnostic[]> | undefined> {
  const { scope, files, entry } = group;
  try {
    const session = await scope.sessionOf(group, files[0]);
    return (await session.diagnostics(files, entry.requestTimeout)).found;
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}
