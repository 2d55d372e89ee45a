import { expect, test } from 'vitest';
import { sandboxForTest } from '../support/sandbox';
import { roundTrips } from './round-trips';

test("on rxjs, renames and a move leave the compiler's errors as they were, and going back restores every byte", async () => {
  const faults: string[] = [];
  for await (const trip of roundTrips(await sandboxForTest(), { renames: 2, moves: 1 })) faults.push(...trip.faults);
  expect(faults).toEqual([]);
});
