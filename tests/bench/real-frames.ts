import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readImage } from '../../agent/capture/image.ts';
import { dataPath } from '../support/data.ts';

export const readFrame = async (path: string) => ({ ...(await readImage(path)), kind: 'raw' as const, t: 0 });

/** Every Pointing'04 image with the angles that its authors labelled it with. */
export function pointingImages() {
  const root = dataPath('pointing04');
  return readdirSync(root, { recursive: true }).flatMap((file) => {
    const [, person, series, tilt, pan] = /person(\d\d)(\d)\d\d([+-]\d+)([+-]\d+)\.jpg$/.exec(file) ?? [];
    return person
      ? [{ path: join(root, file), person, series: Number(series), tilt: Number(tilt), pan: Number(pan) }]
      : [];
  });
}
