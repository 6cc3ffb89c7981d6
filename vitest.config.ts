import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: [
      // They need Python, kcat and Compose: npm run test:interop.
      ...(process.env.SLUICE_TEST_INTEROP ? [] : ['test/interop/**']),
      // They need npm's registry, and rebuild dist/: npm run test:package.
      ...(process.env.SLUICE_TEST_PACKAGE ? [] : ['test/package/**']),
    ],
    globalSetup: ['test/support/kafka/global-setup.ts', 'test/support/chromium.ts'],
    setupFiles: ['test/support/setup.ts'],
    // Many tests wait on a broker or a process, so even two cores are better used by two workers.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
