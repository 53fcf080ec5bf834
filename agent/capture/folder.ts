import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../protocol/user-error.ts';
import type { Picture, RawFrame } from '../../vision/frame.ts';
import { fileProblem, quoted } from './file-problem.ts';
import { type FrameSource, sourceOf } from './frames.ts';
import { isImageName, readImage } from './image.ts';

/** Images decode on other threads while the reader works on this one. */
const IMAGES_AHEAD = 3;

/** The folder's images in name order, with 2 before 10 and letter case ignored. Other and hidden files are left out. */
async function listImages(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(fileProblem(folder));
  const names = entries
    .filter((entry) => (entry.isFile() || entry.isSymbolicLink()) && !entry.name.startsWith('.'))
    .map((entry) => entry.name)
    .filter(isImageName);
  if (names.length === 0) {
    throw new UserError(`${quoted(folder)} holds no images. Give a folder with JPEG or PNG files directly in it.`);
  }
  return names.sort().sort(new Intl.Collator('en', { numeric: true, sensitivity: 'accent' }).compare);
}

export async function openFolder(folder: string, fps: number): Promise<FrameSource> {
  const files = await listImages(folder);
  async function* frames(): AsyncGenerator<RawFrame> {
    const ahead: Promise<Picture>[] = [];
    for (const [index, file] of files.entries()) {
      for (const next of files.slice(index + ahead.length, index + IMAGES_AHEAD)) {
        const reading = readImage(join(folder, next));
        // A failure is thrown when its turn comes.
        reading.catch(() => {});
        ahead.push(reading);
      }
      yield { kind: 'raw', t: index / fps, file, ...(await (ahead.shift() as Promise<Picture>)) };
    }
  }
  return { ...sourceOf(frames(), { expectedFrames: files.length }), files };
}
