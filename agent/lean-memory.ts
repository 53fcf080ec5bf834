import { setFlagsFromString } from 'node:v8';

/** Garbage is collected early, and on one thread, which is cheaper for so small a heap. */
export const LEAN_NODE_FLAGS = ['--optimize-for-size', '--single-threaded-gc'];

export const LEAN_ENVIRONMENT = {
  MALLOC_ARENA_MAX: '1',
  // glibc would raise this as models are loaded, and then keep the holes that loading leaves.
  MALLOC_MMAP_THRESHOLD_: `${128 * 1024}`,
  // Room for a model's working memory, which would otherwise be mapped anew for every frame.
  MALLOC_TOP_PAD_: `${16 * 1024 * 1024}`,
  MALLOC_TRIM_THRESHOLD_: `${32 * 1024 * 1024}`,
  // The avatar brings its own font.
  DISABLE_SYSTEM_FONTS_LOAD: '1',
};

/**
 * For a process that is already running; call it before loading much. V8 reads these two only when it sizes the heap.
 * Add no flag about its threads: changing one of those in flight aborts the process.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--optimize-for-size');
}
