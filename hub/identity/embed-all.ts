import { setImmediate as breathe } from 'node:timers/promises';
import { UserError } from '../../protocol/user-error.ts';
import type { ReadFace } from '../../vision/identity/photo-reader.ts';
import type { OwnModel } from '../../vision/identity/recogniser.ts';
import { EmbeddingService, type Rejection } from './embedding-service.ts';
import { spread } from './spread.ts';

/** A process takes 200 MB, and as long to start as it takes to read ten photos. */
const PROCESSES = { atMost: 8, itemsEach: 20 };

export type Embed = (photo: Uint8Array) => Promise<ReadFace | Rejection>;

async function startService(model: OwnModel | undefined): Promise<EmbeddingService> {
  const service = new EmbeddingService(model);
  await service.start().catch((error: Error) => {
    service.close();
    throw new UserError(`The face model did not load: ${error.message}`);
  });
  return service;
}

/** Yields each item with what `read` makes of it, in order. `embed` runs on every core, and starts nothing until called. */
export function embedAll<Item, Result>(
  items: readonly Item[],
  read: (item: Item, embed: Embed) => Promise<Result>,
  model?: OwnModel,
): AsyncGenerator<[Item, Result]> {
  const crew = { ...PROCESSES, open: () => startService(model), close: (service: EmbeddingService) => service.close() };
  return spread(items, crew, async (item, borrow): Promise<[Item, Result]> => {
    // Photos that need no embedding would otherwise follow each other without a pause for a hub's seats.
    await breathe();
    return [item, await read(item, (photo) => borrow((service) => service.read(photo)))];
  });
}
