import { parse } from 'node:path';
import { UserError } from '../../protocol/user-error.ts';
import { quoted } from '../capture/file-problem.ts';
import { OUTPUTS } from './output-folder.ts';

/** A video's frames have no names, so they are numbered from 0. */
export function stillOfVideo(video: string, index: number): string {
  return `${OUTPUTS.stills}/${parse(video).name}-${`${index}`.padStart(6, '0')}.jpg`;
}

/** Each image's still, refusing two images that would share one. */
export function stillsOfImages(files: readonly string[]): string[] {
  const sources = new Map<string, string>();
  for (const file of files) {
    const still = `${OUTPUTS.stills}/${parse(file).name}.jpg`;
    const rival = sources.get(still);
    if (rival) throw new UserError(`${quoted(rival)} and ${quoted(file)} would both be ${quoted(still)}. Rename one.`);
    sources.set(still, file);
  }
  return [...sources.keys()];
}
