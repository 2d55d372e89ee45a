import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { coalesced } from '../../src/clients/vscode/coalesced';
import { withoutIcons, withoutLinks } from '../../src/clients/vscode/plain-text';

test('a coalesced call ends after a run that began after it, and runs never overlap', () =>
  fc.assert(
    fc.property(fc.scheduler(), fc.integer({ min: 1, max: 10 }), async (scheduler, calls) => {
      let [asked, seen, running] = [0, 0, 0];
      const refresh = coalesced(async () => {
        const askedAtStart = asked;
        expect(++running).toBe(1);
        await scheduler.schedule(Promise.resolve());
        running--;
        seen = askedAtStart;
      });
      const call = async () => {
        await scheduler.schedule(Promise.resolve());
        const mine = ++asked;
        await refresh();
        expect(seen).toBeGreaterThanOrEqual(mine);
      };
      await scheduler.waitFor(Promise.all(Array.from({ length: calls }, call)));
    }),
    { seed: 1 },
  ));

test('no link or icon survives in text from a project', async () => {
  const markup = fc.string({ unit: fc.constantFrom('[', ']', '(', ')', '$', '$(', 'a', '~spin', 'command:a') });
  await fc.assert(
    fc.property(markup, (text) => {
      expect(withoutLinks(text)).not.toContain('](');
      expect(withoutIcons(text)).not.toMatch(/(?<!\\)\$\(a+(~spin)?\)/);
      expect(withoutIcons(text).replaceAll('\\', '')).toBe(text);
    }),
    { seed: 1 },
  );
});
