// Sittings assembled from labelled real images. Each image is held for a while, shaken and noised as a camera would.
import { Dice } from '../../../rehearsal/chance.ts';
import { calibrate } from '../../../vision/gaze/calibration.ts';
import { framesOf, video } from '../../privacy/footage.ts';
import { clickTheDotRuns } from './click-the-dot.ts';
import { FPS, type Sitting } from './play.ts';
import { jittered, pointingImages, readFrame } from './real-frames.ts';

interface Plan {
  seed: number;
  seconds: number;
  /** Seconds of normal images between two episodes, and of each episode; without them the sitting is honest. */
  gaps?: [number, number];
  episodes?: [number, number];
}

const OPENING_SECONDS = 5;
/** How long the eyes rest on one place while reading. */
const HELD_SECONDS = [0.6, 1.6] as const;

function assemble({ opening, normal, anomalous }, { seed, seconds, gaps, episodes: lasting }: Plan) {
  const dice = new Dice(seed);
  const shots = opening ? [{ path: opening, end: OPENING_SECONDS }] : [];
  const episodes = [];
  const now = () => shots.at(-1)?.end ?? 0;
  const hold = (paths, range) =>
    shots.push({ path: dice.pick(paths), end: now() + Math.round(FPS * dice.between(...range)) / FPS });
  while (now() < seconds) {
    const until = Math.min(seconds, now() + (gaps ? dice.between(...gaps) : seconds));
    while (now() < until) hold(normal, HELD_SECONDS);
    if (!lasting || now() + lasting[1] > seconds) continue;
    const start = now();
    hold(anomalous, lasting);
    episodes.push({ start, end: now() });
  }
  async function* frames() {
    let frame = 0;
    for (const { path, end } of shots) {
      const picture = await readFrame(path);
      for (; frame < Math.round(end * FPS); frame++) yield { ...jittered(picture, frame), kind: 'raw', t: frame / FPS };
    }
  }
  return { episodes, frames };
}

/**
 * One sitting a person, uncalibrated, opening on their frontal image. Poses labelled within 15° of frontal, from both
 * visits, are normal; those labelled 30° or more in pan or tilt are anomalous.
 */
export function headSittings(plan: Plan): Sitting[] {
  const images = pointingImages();
  return [...new Set(images.map(({ person }) => person))].map((person, at) => {
    const own = images.filter((image) => image.person === person);
    const turnOf = ({ pan, tilt }) => Math.max(Math.abs(pan), Math.abs(tilt));
    const paths = (isWanted) => own.filter((image) => isWanted(turnOf(image))).map(({ path }) => path);
    const pools = {
      opening: paths((turn) => turn === 0)[0],
      normal: paths((turn) => turn <= 15),
      anomalous: paths((turn) => turn >= 30),
    };
    return { name: `person ${person}`, ...assemble(pools, { ...plan, seed: plan.seed + at }) };
  });
}

async function calibrateOn(pipeline, dots, screen) {
  const sampled = [];
  for (const { path, target } of dots) {
    const { sample } = await pipeline.sample(await readFrame(path));
    sampled.push({ target, samples: sample ? [sample] : [] });
  }
  pipeline.useCalibration(calibrate(sampled, screen));
}

/** Honest, calibrated on one click-the-dot run and played from the person's next one, with its other posture and light. */
export function readingSittings(plan: Plan): Sitting[] {
  const runs = clickTheDotRuns();
  return runs.slice(1).flatMap((next, at) => {
    const { person, dots, screen } = runs[at];
    if (person !== next.person) return [];
    const pools = { opening: undefined, normal: next.dots.map(({ path }) => path), anomalous: [] };
    const prepare = (pipeline) => calibrateOn(pipeline, dots, screen);
    return [{ name: `run ${at + 2}`, screen, prepare, ...assemble(pools, { ...plan, seed: plan.seed + at }) }];
  });
}

/** A shared video as it is, uncalibrated. */
export function filmedSitting(name: string, episodes: Sitting['episodes'] = []): Sitting {
  return { name, episodes, frames: () => framesOf(video(name)) };
}

/** Videos of people who keep facing their screen or camera. */
export const honestVideos = () => ['webcam-still', 'webcam-expressions'].map((name) => filmedSitting(name));

/** Model-labelled. */
export const videosWithEpisodes = () => [
  filmedSitting('glance-left', [{ kind: 'gaze-off-screen', start: 5.5, end: 10.5 }]),
  filmedSitting('no-face', [{ kind: 'absent', start: 0, end: 4 }]),
];
