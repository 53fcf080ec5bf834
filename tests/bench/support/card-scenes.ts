import sharp from 'sharp';
import type { Candidate } from '../../../hub/roster/candidate.ts';
import type { LayoutName } from '../../../rehearsal/cards/card-face.ts';
import { type CardScene, drawCardScene } from '../../../rehearsal/cards/card-scene.ts';
import { Dice } from '../../../rehearsal/chance.ts';
import { looks } from '../../../rehearsal/draw.ts';
import type { Picture } from '../../../vision/frame.ts';

interface SceneSet {
  readonly firstSeed: number;
  readonly layouts: readonly LayoutName[];
  readonly fonts: readonly string[];
}

/** The reader was tuned on the first only. They share no seed, layout or font. */
export const sceneSets: Readonly<Record<string, SceneSet>> = {
  development: {
    firstSeed: 0,
    layouts: ['plain', 'barcode', 'dark', 'fields'],
    fonts: ['Invigil Card', 'DejaVu Sans', 'DejaVu Sans Mono', 'DejaVu Serif'],
  },
  'held-out': {
    firstSeed: 100_000,
    layouts: ['qr', 'numberBelow', 'red', 'code39'],
    fonts: ['Liberation Sans', 'Liberation Serif', 'Liberation Mono', 'Carlito', 'Roboto', 'Open Sans'],
  },
};

const GIVEN = 'Amara Élodie Kofi Li Mateo Noor Oluwaseun Priya Søren Tomás Yuki Zainab Anna Ben Chloé Dmitri'.split(
  ' ',
);
const FAMILY = 'Adeyemi Brown Chen Diallo García Haddad Ivanov Kouassi Müller Nguyen Okafor Patel Silva'.split(' ');
const NUMBERINGS = [
  (n: number) => `${20_246_500 + n}`,
  (n: number) => `S${1_038_500 + n}`,
  (n: number) => `00${91_500 + n}`,
];

/** Consecutive numbers and few names, so that nearly every misread is a classmate and many are namesakes. */
export const classOf600: readonly Candidate[] = NUMBERINGS.flatMap((numbering, kind) =>
  Array.from({ length: 200 }, (_, n) => {
    const dice = new Dice(kind, n);
    return { studentId: numbering(n), name: `${dice.pick(GIVEN)} ${dice.pick(FAMILY)}` };
  }),
);

/** A scene as a webcam sends it, through JPEG. A third of the cards are at the smallest size. */
export async function benchScene(
  set: SceneSet,
  index: number,
  [width, height]: readonly number[],
  backgrounds: readonly Picture[],
): Promise<{ jpeg: Buffer; owner: Candidate; scene: CardScene }> {
  const seed = set.firstSeed + index;
  const dice = new Dice(seed, 7);
  const owner = dice.pick(classOf600);
  const share = index % 3 === 0 ? 0.25 : dice.between(0.25, 0.6);
  const room = { x: 0.5 - 0.6 * share, y: Math.max(0, 0.5 - (0.5 * share * width) / height) };
  const scene = {
    seed,
    width,
    height,
    share,
    layout: dice.pick(set.layouts),
    font: dice.pick(set.fonts),
    background: index % 2 === 0 ? dice.pick(backgrounds) : undefined,
    centre: { x: 0.5 + dice.between(-room.x, room.x), y: 0.5 + dice.between(-room.y, room.y) },
    roll: dice.between(-20, 20),
    yaw: dice.between(-20, 20),
    pitch: dice.between(-20, 20),
    glare: dice.between(0, 0.7),
    fingers: true,
    blur: dice.between(0.4, 1.1),
    noise: dice.between(1, 6),
  };
  const { rgb } = await drawCardScene({ ...owner, look: dice.pick(looks) }, scene);
  const jpeg = await sharp(rgb, { raw: { width, height, channels: 3 } })
    .jpeg({ quality: 80 })
    .toBuffer();
  return { jpeg, owner, scene };
}
