import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    // The default leaves a core spare, but many tests only wait for a candidate who moves in real time.
    maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
    // Tests run real models, encoders and browsers, often on two busy cores.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
