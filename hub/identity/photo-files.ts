import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../protocol/user-error.ts';
import type { ReadFace } from '../../vision/identity/photo-reader.ts';
import type { Embed } from './embed-all.ts';
import { PHOTO_BYTES_AT_MOST, type Rejection } from './embedding-service.ts';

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

export async function embedFile(path: string, embed: Embed): Promise<ReadFace | FileRejection> {
  const bytes = await readPhotoFile(path);
  return typeof bytes === 'string' ? bytes : embed(bytes);
}
