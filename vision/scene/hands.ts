import { Model } from '../../models/runtime/model.ts';
import { type AnchorLayout, type Detection, detectAnchored } from '../anchors.ts';
import type { Picture } from '../frame.ts';
import { distance, type Region } from '../geometry.ts';
import type { Face, Hand } from '../observation.ts';
import { infer, pointInRegion } from '../tensor.ts';

const LAYOUT: AnchorLayout = {
  grids: [
    { stride: 8, anchors: 2 },
    { stride: 16, anchors: 6 },
  ],
  minimumScore: 0.6,
};
/** Far above MediaPipe's 0.5, which many turned cheeks pass: a hand that is not there misleads more than a missed one. */
const MINIMUM_PRESENCE = 0.95;
/** The side of the square that the presence model was trained on, in palms. */
const HAND_REGION_PALMS = 2.6;
/** Bounds the cost of a frame: the candidate's two hands, and one that is false or another person's. */
const MOST_PALMS = 3;

/** Both models take the cheek of a head in profile for a palm. */
const CHEEK = { turnedDegrees: 50, withinCm: 11 } as const;

export function isCheek(hand: Hand, face: Face | null): boolean {
  if (!face || Math.abs(face.head.yaw) < CHEEK.turnedDegrees) return false;
  return distance(hand, face.centre) < CHEEK.withinCm * face.scale;
}

function palmOf({ x, y, width, height, keypoints: [wrist, , middleKnuckle] }: Detection): Hand {
  return { x, y, width, height, angle: Math.atan2(middleKnuckle.x - wrist.x, wrist.y - middleKnuckle.y) };
}

function withFingers(palm: Hand): Region {
  const side = HAND_REGION_PALMS * Math.max(palm.width, palm.height);
  return { ...pointInRegion(palm, 0.5, 0), width: side, height: side, angle: palm.angle };
}

export class HandDetector {
  readonly #palms: Model;
  readonly #presence: Model;

  private constructor(palms: Model, presence: Model) {
    this.#palms = palms;
    this.#presence = presence;
  }

  static async load(): Promise<HandDetector> {
    return new HandDetector(await Model.load('palms'), await Model.load('hand-presence'));
  }

  /** Palms without their fingers, best first. */
  async detect(picture: Picture): Promise<Hand[]> {
    const found = await detectAnchored(this.#palms, LAYOUT, picture);
    const hands: Hand[] = [];
    for (const palm of found.slice(0, MOST_PALMS).map(palmOf)) {
      // The palm model alone is sure that a neck or a turned cheek is a palm, which would draw a hand held to the ear.
      const { presence } = await infer(this.#presence, picture, withFingers(palm));
      if (presence[0] >= MINIMUM_PRESENCE) hands.push(palm);
    }
    return hands;
  }
}
