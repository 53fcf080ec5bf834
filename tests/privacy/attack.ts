import sharp from 'sharp';
import { type HidingMode, rulesSchema } from '../../protocol/rules.ts';
import type { Picture, RawFrame } from '../../vision/frame.ts';
import { Embedder } from '../../vision/identity/embedder.ts';
import { type Models, Observer } from '../../vision/observer.ts';
import { Pipeline } from '../../vision/pipeline.ts';
import { FPS, framesOf, london } from './footage.ts';

type Features = ArrayLike<number>;

function squaredDistance(a: Features, b: Features) {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] - b[at]) ** 2;
  return sum;
}

/** How many probes have their own gallery entry nearest. A tie between k entries is a guess, worth 1/k. */
export function identified(gallery: Features[], probes: Features[]) {
  return probes.reduce((count: number, probe, person) => {
    const distances = gallery.map((entry) => squaredDistance(entry, probe));
    const nearest = Math.min(...distances);
    return count + (distances[person] === nearest ? 1 / distances.filter((each) => each === nearest).length : 0);
  }, 0);
}

async function decode(jpeg: Buffer): Promise<RawFrame> {
  const { data, info } = await sharp(jpeg).raw().toBuffer({ resolveWithObject: true });
  return { kind: 'raw', t: 0, width: info.width, height: info.height, rgb: data };
}

/** `stills` hides each photo alone; `first frame` and `later frame` play it as a video and take that frame. */
export type Setting = 'stills' | 'first frame' | 'later frame';

async function hide(photo: RawFrame, hiding: HidingMode, setting: Setting, models: Models) {
  const pipeline = await Pipeline.create({
    rules: rulesSchema.parse({ hiding }),
    stills: setting === 'stills',
    models,
  });
  let { recorded } = await pipeline.process({ ...photo, t: 0 });
  if (setting === 'later frame') {
    for (const tick of [1, 2, 3]) ({ recorded } = await pipeline.process({ ...photo, t: tick / FPS }));
  }
  return decode(recorded.jpeg);
}

/**
 * The attacker has everyone's neutral London photo, hides it the same way, and names each hidden smiling photo
 * after the nearest: by raw pixels, and by the face embedding. `none` is the control, with nothing hidden.
 */
export async function attack(hiding: HidingMode | 'none', setting: Setting, models: Models) {
  const observer = await Observer.create({ stills: true, models });
  const embedder = await Embedder.load();

  async function view(set: 'neutral' | 'smiling') {
    const pixels: Features[] = [];
    const embeddings: Features[] = [];
    for await (const photo of framesOf(london(set))) {
      const seen = hiding === 'none' ? photo : await hide(photo, hiding, setting, models);
      const own = hiding === 'avatar' ? null : await landmarksOnceFitted(photo, seen, observer);
      const landmarks = own ?? (await observer.observe(seen)).face?.landmarks;
      if (!landmarks) throw new Error(`No face could be aligned in ${set}/${photo.file} under ${hiding}.`);
      pixels.push(seen.rgb);
      embeddings.push((await embedder.embed(seen, landmarks)).slice());
    }
    return { pixels, embeddings };
  }

  const [gallery, probes] = [await view('neutral'), await view('smiling')];
  const byPixels = identified(gallery.pixels, probes.pixels);
  const byEmbedding = identified(gallery.embeddings, probes.embeddings);
  return { people: probes.pixels.length, byPixels, byEmbedding, best: Math.max(byPixels, byEmbedding) };
}

/** A detector often misses a masked face, but a person could align it by its eyes, so the attacker is given that. */
async function landmarksOnceFitted(photo: RawFrame, seen: Picture, observer: Observer) {
  const zoom = Math.min(seen.width / photo.width, seen.height / photo.height);
  const corner = [(seen.width - photo.width * zoom) / 2, (seen.height - photo.height * zoom) / 2, 0];
  return (await observer.observe(photo)).face?.landmarks.map((value, at) => corner[at % 3] + value * zoom);
}
