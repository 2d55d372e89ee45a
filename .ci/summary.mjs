// Prints CI's last line, and fails if anything did. A step or a suite that failed outside any test counts as one failure.
import { existsSync, readFileSync } from 'node:fs';

const [failedSteps, testsStatus] = process.argv.slice(2).map(Number);
const file = 'test-results/vitest.json';
const { numPassedTests = 0, numFailedTests = 0 } = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
const failed = failedSteps + Math.max(numFailedTests, testsStatus === 0 ? 0 : 1);

console.log(`${numPassedTests} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;
