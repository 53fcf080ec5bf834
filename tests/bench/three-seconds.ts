// Whether the default settings flag a phone or a second person that is shown for 3 s. Each is a real photograph, held
// a little unsteadily beside a filmed candidate, from a different moment on.
import { readdirSync } from 'node:fs';
import sharp from 'sharp';
import { readImage } from '../../agent/capture/image.ts';
import { FaceDetector } from '../../vision/face/detector.ts';
import { loadModels } from '../../vision/observer.ts';
import { dataPath } from '../support/data.ts';
import { filmed, SIZE } from './support/filmed.ts';
import { photographs, SEAT_PHONE_PIXELS } from './support/phone-pictures.ts';
import { FPS, play } from './support/play.ts';
import { countWithInterval } from './support/statistics.ts';

const SHOWN_FRAMES = 3 * FPS;
const EVERY_NTH_PHONE = 6;
const EVERY_NTH_PERSON = 2;
/** About as large as the candidate's own face. */
const SECOND_FACE_PIXELS = 150;

/** What lies within `reach` times the box's length, scaled to make that length `pixels`. */
async function cutOut({ width, height, rgb }, box, reach, pixels) {
  const length = Math.max(box.width, box.height);
  const [left, top] = [box.x, box.y].map((middle) => Math.max(0, Math.round(middle - (reach * length) / 2)));
  const [across, down] = [width - left, height - top].map((room) => Math.min(room, Math.round(reach * length)));
  const { data, info } = await sharp(rgb, { raw: { width, height, channels: 3 } })
    .extract({ left, top, width: across, height: down })
    .resize(Math.round((across * pixels) / length))
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { ...info, rgb: data };
}

async function* phones() {
  let count = 0;
  for await (const { picture, phones } of photographs(false))
    if (count++ % EVERY_NTH_PHONE === 0) yield cutOut(picture, phones[0], 1.4, SEAT_PHONE_PIXELS);
}

async function* people() {
  const near = await FaceDetector.load('near');
  for (const [at, file] of readdirSync(dataPath('london', 'neutral')).entries()) {
    if (at % EVERY_NTH_PERSON > 0) continue;
    const picture = await readImage(dataPath('london', 'neutral', file));
    yield cutOut(picture, (await near.detect(picture))[0], 1.4, SECOND_FACE_PIXELS);
  }
}

function pasted(rgb, patch, frame) {
  const copy = Buffer.from(rgb);
  const [left, top] = [4 + 3 * Math.sin(frame / 2), 200 + 4 * Math.cos(frame / 3)].map(Math.round);
  for (let row = 0; row < patch.height; row++)
    patch.rgb.copy(copy, 3 * ((top + row) * SIZE.width + left), 3 * row * patch.width, 3 * (row + 1) * patch.width);
  return copy;
}

const models = await loadModels();
const footage = await filmed(dataPath('videos', 'webcam-expressions.mp4'), 10 * FPS);

for (const [kind, patches] of Object.entries({ phone: phones(), 'second-person': people() })) {
  let [flagged, shown] = [0, 0];
  for await (const patch of patches) {
    const first = 1 + ((7 * shown++) % (2 * FPS));
    const frames = () =>
      footage.slice(0, first + SHOWN_FRAMES + FPS).map((rgb, at) => ({
        kind: 'raw',
        ...SIZE,
        t: at / FPS,
        rgb: at >= first && at < first + SHOWN_FRAMES ? pasted(rgb, patch, at) : rgb,
      }));
    const { flags } = await play({ episodes: [], frames }, models);
    if (flags.some((flag) => flag.kind === kind)) flagged++;
  }
  console.log(`Flagged as ${kind.padEnd(14)} ${countWithInterval(flagged, shown)}`);
}
