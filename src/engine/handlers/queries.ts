import path from 'node:path';
import * as z from 'zod';
import { query, type Checking } from '../../tools/query';
import { answerRead, parseInput } from '../../tools/run';
import { queryInput } from '../../tools/schemas';
import { inFolder } from '../client';
import type { Feature } from '../engine';
import { BaselineRequest, QueryRequest } from '../protocol';
import { Task } from '../tasks';

const params = inFolder.extend({ input: z.unknown(), rows: z.boolean().optional() });

export const queries: Feature = (engine) => (client) => {
  const task = new Task(engine.services, engine.checks, client);
  const checking: Checking = { parsers: engine.checks.parsers, checkEdits: (scope) => task.check(scope) };

  client.connection.onRequest(BaselineRequest, () => task.begun());
  client.onAsk(QueryRequest, params, async ({ folder, input: raw, rows = false }, token) => {
    const at = Date.now();
    const input = parseInput(queryInput, raw);
    const { operation, symbol, filePath, offset } = input;
    const request = client.scopeRequest(token, { folder, filePath });
    let shown: string[] = [];
    let answer = await answerRead(engine.services, request, { offset, rows }, async (scope) => {
      const report = await query(scope, input, rows, checking);
      shown = [...(filePath ? [path.resolve(scope.folder, filePath)] : []), ...report.rows.map(({ file }) => file)];
      return report;
    });
    // Rows are asked for by the palette and by programs, not by agents.
    if (!rows) {
      if (operation !== 'checkEdits') answer = await task.withLateVerdict(request, answer);
      const title = `${operation} ${symbol ?? input.query ?? filePath ?? ''}`.trim();
      // The agent's answer goes first.
      setImmediate(() => {
        void task.rest(request.folder, shown);
        engine.announce(client, answer, { folder: request.folder, title, at });
      });
    }
    return answer;
  });
};
