import sharp from 'sharp';
import { type HidingMode, rulesSchema } from '../../protocol/rules.ts';
import type { Picture, RawFrame } from '../../vision/frame.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import { Embedder } from '../../vision/identity/embedder.ts';
import { type Models, Observer } from '../../vision/observer.ts';
import { Pipeline } from '../../vision/pipeline.ts';
import { FPS, framesOf, london } from './footage.ts';

type Features = ArrayLike<number>;

function squaredDistance(a: Features, b: Features) {
  if (a === b) return 0;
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
  const rules = rulesSchema.parse({ hiding });
  const pipeline = await Pipeline.create({ rules, stills: setting === 'stills', models });
  let result = await pipeline.process({ ...photo, t: 0 });
  if (setting === 'later frame') {
    for (const tick of [1, 2, 3]) result = await pipeline.process({ ...photo, t: tick / FPS });
  }
  return result;
}

/**
 * The attacker has everyone's neutral London photo, hides it the same way, and names each hidden smiling photo
 * after the nearest: by raw pixels, and by the face embedding. `none` is the control, with nothing hidden.
 */
export async function attack(hiding: HidingMode | 'none', setting: Setting, models: Models) {
  const observer = await Observer.create({ stills: true, models });
  const embedder = await Embedder.load();

  async function study(seen: RawFrame, given?: Float32Array) {
    const landmarks = given ?? (await observer.observe(seen)).face?.landmarks;
    if (!landmarks) throw new Error(`A face could not be aligned under ${hiding}.`);
    return { pixels: seen.rgb, embedding: (await embedder.embed(seen, landmarks)).slice() };
  }

  // Most avatars are the very same picture.
  const studied = new Map<string, Awaited<ReturnType<typeof study>>>();
  async function hideAndStudy(photo: RawFrame, mode: HidingMode) {
    const { recorded, observation } = await hide(photo, mode, setting, models);
    // A detector often misses a masked face, but a person could align it by its eyes, so the attacker is given that.
    const given = recorded.mode === 'avatar' ? undefined : observation.face?.landmarks.map(fittedInto(recorded, photo));
    const key = recorded.jpeg.toString('base64');
    const features = studied.get(key) ?? (await study(await decode(recorded.jpeg), given));
    studied.set(key, features);
    return features;
  }

  async function view(set: 'neutral' | 'smiling') {
    const people = [];
    for await (const photo of framesOf(london(set))) {
      people.push(await (hiding === 'none' ? study(photo) : hideAndStudy(photo, hiding)));
    }
    return { pixels: people.map(({ pixels }) => pixels), embeddings: people.map(({ embedding }) => embedding) };
  }

  const [gallery, probes] = [await view('neutral'), await view('smiling')];
  const byPixels = identified(gallery.pixels, probes.pixels);
  const byEmbedding = identified(gallery.embeddings, probes.embeddings);
  return { people: probes.pixels.length, byPixels, byEmbedding, best: Math.max(byPixels, byEmbedding) };
}

function fittedInto(hidden: HiddenJpeg, photo: Picture) {
  const zoom = Math.min(hidden.width / photo.width, hidden.height / photo.height);
  const corner = [(hidden.width - photo.width * zoom) / 2, (hidden.height - photo.height * zoom) / 2, 0];
  return (value: number, at: number) => corner[at % 3] + value * zoom;
}
