import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { screenOfDiagonal } from '../../../vision/gaze/screen.ts';
import { restrictedDataPath } from '../../support/data.ts';

const DOTS_A_RUN = 16;
const SCREEN_MARGIN_PIXELS = 50;

const visible = (folder: string) => readdirSync(folder).filter((name) => !name.startsWith('.'));

/** Every run of every person, in the order recorded, with each screen scaled to 14 inches. */
export function clickTheDotRuns() {
  const root = restrictedDataPath('gaze');
  return visible(root).flatMap((person) =>
    visible(join(root, person))
      .sort((a, b) => Number(a) - Number(b))
      .map((run) => {
        const folder = join(root, person, run);
        // The file also lists the dots of earlier runs.
        const entries = JSON.parse(readFileSync(join(folder, 'capture_data.json'), 'utf8')).image_data.slice(
          -DOTS_A_RUN,
        );
        const [width, height] = ['x', 'y'].map(
          (axis) => Math.max(...entries.map((entry) => entry[axis])) + SCREEN_MARGIN_PIXELS,
        );
        const dots = entries.map(({ x, y, filename }) => ({
          path: join(folder, filename),
          target: { x: x / width, y: y / height },
        }));
        return { person, run, screen: screenOfDiagonal(14, width / height), dots };
      }),
  );
}
