import { setImmediate as nextTurn } from 'node:timers/promises';

/** Some tens of milliseconds of work. */
const SLICE_LENGTH = 2000;

/** Lets the hub attend to its seats between one slice of a long list and the next. */
export async function* inSlices<Item>(items: readonly Item[]): AsyncGenerator<Item[]> {
  for (let from = 0; from < items.length; from += SLICE_LENGTH) {
    if (items.length > SLICE_LENGTH) await nextTurn();
    yield items.slice(from, from + SLICE_LENGTH);
  }
  if (items.length > SLICE_LENGTH) await nextTurn();
}
