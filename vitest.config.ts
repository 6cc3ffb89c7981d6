import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // They need Python, kcat and Compose: npm run test:interop.
    exclude: process.env.SLUICE_TEST_INTEROP ? [] : ['test/interop/**'],
    globalSetup: ['test/support/kafka/global-setup.ts', 'test/support/chromium.ts'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
