import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    maxWorkers: 2,
    // A test or its set-up may be the first to need a server or an editor, and then fetches it.
    testTimeout: 180_000,
    hookTimeout: 600_000,
    // Only for a test whose window never showed what it meant to click. The report marks a test that ran again.
    retry: { count: 1, condition: /^locator\.\w+: Timeout/ },
    expect: { poll: { timeout: 30_000 } },
  },
});
