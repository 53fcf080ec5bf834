import type { Watcher } from '../hub/identity/verify.ts';

const EVERY_MS = 5000;

/** Notes, and now and then a count of the photos read, on standard error. */
export function photoProgress(): Watcher {
  let shown = performance.now();
  return {
    note: (line) => console.error(line),
    step(done, total) {
      if (performance.now() - shown < EVERY_MS) return;
      shown = performance.now();
      console.error(`Photo ${done} of ${total}`);
    },
  };
}
