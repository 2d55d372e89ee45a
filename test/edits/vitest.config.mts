import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.mts';

export default defineConfig({
  test: { ...base.test, include: ['test/edits/*.slow.ts'], testTimeout: 3_600_000, disableConsoleIntercept: true },
});
