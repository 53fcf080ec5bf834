import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    // Tests run real models, encoders and browsers, often on two busy cores.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
