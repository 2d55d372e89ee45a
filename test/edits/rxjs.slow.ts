// `npm run test:refactoring`. SEED picks other symbols and files.
import { expect, test } from 'vitest';
import { sandboxForTest } from '../support/sandbox';
import { typescriptPackage } from '../support/toolchain';
import { roundTrips } from './round-trips';

test.each(['typescript-language-server', 'TypeScript 7'])(
  '30 renames and 10 moves on rxjs, with %s',
  async (server) => {
    const sandbox = await sandboxForTest();
    if (server === 'TypeScript 7') sandbox.link('node_modules/typescript', await typescriptPackage(7));
    const failed: string[] = [];
    for await (const { what, faults, files, milliseconds } of roundTrips(sandbox, {
      seed: Number(process.env.SEED ?? 1),
    })) {
      console.log([`${what}: ${files} files, ${milliseconds} ms`, ...faults.slice(0, 5)].join('\n    '));
      if (faults.length > 0) failed.push(what);
    }
    expect(failed).toEqual([]);
  },
);
