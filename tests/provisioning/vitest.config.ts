import { defineConfig } from 'vitest/config';

/** Only `tests/provisioning/run` can run these, inside the room that it boots. */
export default defineConfig({
  test: {
    include: ['tests/provisioning/*.check.ts'],
    // Each test goes on from where the one before left the room.
    bail: 1,
    reporters: ['verbose'],
    testTimeout: 900_000,
    hookTimeout: 300_000,
  },
});
