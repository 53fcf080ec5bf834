import { readdir, readFile, stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../protocol/user-error.ts';
import type { ReadFace } from '../../vision/identity/photo-reader.ts';
import type { OwnModel } from '../../vision/identity/recogniser.ts';
import { EmbeddingService, PHOTO_BYTES_AT_MOST, type Rejection } from './embedding-service.ts';

export type FileRejection = Rejection | 'missing';
export type PhotoBytes = Uint8Array | 'missing' | 'unreadable' | 'too-large';

export interface Watcher {
  note(line: string): void;
  step(done: number, total: number): void;
}

/** Each follows a photo's name. */
export const REJECTION_WORDS: Readonly<Record<FileRejection, string>> = {
  missing: 'does not exist or cannot be opened. Check the path.',
  unreadable: 'is damaged or not a readable photo. Save it as JPEG or PNG.',
  'too-large': `is over ${PHOTO_BYTES_AT_MOST / 2 ** 20} MB. Save it smaller.`,
  'no-face': 'shows no face. Use another photo.',
  busy: 'came while the hub was busy. Try again.',
  failed: 'stopped the face reader. Try again, or save it anew as JPEG.',
};

/** BMP and HEIC are listed so that they are named as unreadable, not passed over in silence. */
const PHOTO_NAME = /\.(jpe?g|jpe|jfif|png|webp|tiff?|gif|avif|hei[cf]|bmp)$/i;
const HIDDEN = /(^|\/)(\.[^./]|__MACOSX\/)/;
/** A process takes 300 MB, and as long to start as it takes to read this many photos. */
const PROCESSES = { atMost: 6, photosEach: 60 };

export function isPhotoName(path: string): boolean {
  return PHOTO_NAME.test(path) && !HIDDEN.test(path);
}

/** Paths from the folder, at any depth, in name order. */
export async function photosIn(folder: string): Promise<string[]> {
  const names = await readdir(folder, { recursive: true }).catch(() => {
    throw new UserError(`${JSON.stringify(folder)} is not a folder that can be read. Check the path.`);
  });
  return names.filter(isPhotoName).sort();
}

export async function readPhotoFile(...path: string[]): Promise<PhotoBytes> {
  try {
    const file = await stat(join(...path));
    if (!file.isFile()) return 'unreadable';
    return file.size > PHOTO_BYTES_AT_MOST ? 'too-large' : await readFile(join(...path));
  } catch {
    return 'missing';
  }
}

/** Embeds many photos on every core, and yields each with its result, in order. */
export async function* embedAll<Item>(
  items: readonly Item[],
  bytesOf: (item: Item) => PhotoBytes | Promise<PhotoBytes>,
  model?: OwnModel,
): AsyncGenerator<[Item, ReadFace | FileRejection]> {
  const length = Math.min(availableParallelism(), PROCESSES.atMost, Math.ceil(items.length / PROCESSES.photosEach));
  const services = Array.from({ length }, () => new EmbeddingService(model));
  let started: Promise<unknown> | undefined;
  let failure: Error | undefined;
  const begin = async (at: number): Promise<ReadFace | FileRejection> => {
    const bytes = await bytesOf(items[at]);
    if (typeof bytes === 'string') return bytes;
    started ??= Promise.all(services.map((service) => service.start())).catch((error) => {
      failure = error;
    });
    await started;
    return failure ? 'failed' : services[at % length].read(bytes);
  };
  try {
    const ahead: Promise<ReadFace | FileRejection>[] = [];
    for (let at = 0; at < items.length; at++) {
      while (ahead.length < Math.min(4 * length, items.length - at)) ahead.push(begin(at + ahead.length));
      const read = await ahead.splice(0, 1)[0];
      if (failure) throw new UserError(`The face model did not load: ${failure.message}`);
      yield [items[at], read];
    }
  } finally {
    for (const service of services) service.close();
  }
}
