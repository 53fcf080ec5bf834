import { availableParallelism } from 'node:os';
import { Readable } from 'node:stream';

export interface Crew<Worker> {
  readonly atMost: number;
  /** A worker is worth starting for this many items. */
  readonly itemsEach: number;
  open(): Promise<Worker>;
  close(worker: Worker): unknown;
}

/** Runs a task on the least busy worker, which takes its tasks in turn. */
export type Borrow<Worker> = <Result>(task: (worker: Worker) => Promise<Result>) => Promise<Result>;

interface Lane<Worker> {
  readonly worker: Promise<Worker>;
  last: Promise<unknown>;
  tasks: number;
}

/** Items in hand for each worker, so that none waits for a file to be read or for a slow neighbour. */
const AHEAD = 4;

/** Spreads work over the cores, and yields its results in order. A worker starts only when there is a task for it. */
export async function* spread<Item, Worker, Result extends object>(
  items: readonly Item[],
  crew: Crew<Worker>,
  work: (item: Item, borrow: Borrow<Worker>) => Promise<Result>,
): AsyncGenerator<Result> {
  if (items.length === 0) return;
  const size = Math.min(availableParallelism(), crew.atMost, Math.ceil(items.length / crew.itemsEach));
  const lanes: Lane<Worker>[] = [];
  const ended = new AbortController();
  const borrow: Borrow<Worker> = (task) => {
    ended.signal.throwIfAborted();
    if (lanes.length < size && lanes.every(({ tasks }) => tasks > 0)) {
      lanes.push({ worker: crew.open(), last: Promise.resolve(), tasks: 0 });
    }
    const lane = lanes.reduce((least, each) => (each.tasks < least.tasks ? each : least));
    lane.tasks++;
    const result = lane.last.then(() => lane.worker).then(task);
    lane.last = Promise.allSettled([result]).then(() => lane.tasks--);
    return result;
  };
  try {
    yield* Readable.from(items).map((item: Item) => work(item, borrow), { concurrency: AHEAD * size });
  } finally {
    ended.abort();
    await Promise.allSettled(lanes.map(({ worker }) => worker.then(crew.close)));
  }
}
