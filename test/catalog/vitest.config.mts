// `npm run test:catalog`: too slow, and too many downloads, for the main suite.
import { defineConfig } from 'vitest/config';
import main from '../../vitest.config.mts';

export default defineConfig({ test: { ...main.test, include: ['test/catalog/*.slow.ts'], testTimeout: 600_000 } });
