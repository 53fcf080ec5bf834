import type { Watcher } from '../hub/identity/photo-files.ts';

const EVERY_MS = 5000;

/** Shows a line of progress now and then, on standard error. */
export function sparingly(): (line: string) => void {
  let shown = performance.now();
  return (line) => {
    if (performance.now() - shown < EVERY_MS) return;
    shown = performance.now();
    console.error(line);
  };
}

export function photoProgress(): Watcher {
  const show = sparingly();
  return { note: (line) => console.error(line), step: (done, total) => show(`Photo ${done} of ${total}`) };
}
