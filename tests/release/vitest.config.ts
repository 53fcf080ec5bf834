import { defineConfig } from 'vitest/config';

/** Apart from `npm test`, because these install from the registry and need the bundle built. */
export default defineConfig({
  test: { include: ['tests/release/*.check.ts'], testTimeout: 900_000, hookTimeout: 300_000 },
});
