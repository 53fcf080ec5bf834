import sharp from 'sharp';
import { type FaceDetection, FaceDetector } from '../face/detector.ts';
import { relight } from '../face/light.ts';
import { FaceMesh } from '../face/mesh.ts';
import { faceSize, isSameFace } from '../face/seat.ts';
import { FaceTracker } from '../face/tracker.ts';
import type { Picture } from '../frame.ts';
import { type Box, distance } from '../geometry.ts';
import type { Face } from '../observation.ts';
import { wholePicture } from '../tensor.ts';
import { scaled } from './alignment.ts';
import { toPicture } from './crop.ts';

export interface MainFace {
  /** The photo, turned upright if it lay on its side; or its middle, if the face was found only there. */
  readonly picture: Picture;
  readonly face: Face;
  /** Another face is nearly as prominent, so the photo does not say whose it is. */
  readonly rivalled: boolean;
}

interface Sighting extends MainFace {
  /** The sum of both detectors' scores for the face, 0 to 2. */
  readonly evidence: number;
}

/** One detector often fires on a face that lies on its side or its head. Both at once, and surely, seldom do. */
const SURE = { score: 0.75, evidence: 1.55 };
/** Most photos are upright, so a turned view has to be this much more convincing. */
const TURNING_COST = 0.25;
/** Beyond this roll another quarter turn shows the face better. */
const ROLL_AT_MOST_DEGREES = 50;
/** The detectors see a photo much shrunk, so where they find nobody, these shares of its sides are looked at alone. */
const CLOSE_UPS = [2 / 3, 0.4];
/** Of the faces in a crowd, only the most prominent can be the main one. */
const FACES_TRIED = 3;
/** A face with this share of the main one's prominence is a rival. */
const RIVAL_PROMINENCE = 0.7;

/** Higher for larger and more central faces. */
function prominence(box: Box, { width, height }: Picture): number {
  return faceSize(box) * (1 - distance(box, { x: width / 2, y: height / 2 }) / Math.max(width, height)) ** 2;
}

function quarterTurned({ width, height, rgb }: Picture): Picture {
  const turned = new Uint8Array(rgb.length);
  for (let y = 0, from = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const to = 3 * (x * height + height - 1 - y);
      for (let channel = 0; channel < 3; channel++) turned[to + channel] = rgb[from++];
    }
  }
  return { width: height, height: width, rgb: turned };
}

function middleOf({ width, height, rgb }: Picture, share: number): Promise<Picture> {
  const [left, top] = [width, height].map((side) => Math.floor((side * (1 - share)) / 2));
  const image = sharp(rgb, { raw: { width, height, channels: 3 } });
  return toPicture(image.extract({ left, top, width: width - 2 * left, height: height - 2 * top }));
}

/** Finds the person whom a photo is of. */
export class MainFaceFinder {
  readonly #detectors: readonly FaceDetector[];
  readonly #tracker: FaceTracker;

  private constructor(detectors: readonly FaceDetector[], mesh: FaceMesh) {
    this.#detectors = detectors;
    this.#tracker = new FaceTracker(mesh, false);
  }

  static async load(): Promise<MainFaceFinder> {
    return new MainFaceFinder([await FaceDetector.load('near'), await FaceDetector.load('far')], await FaceMesh.load());
  }

  async find(photo: Picture): Promise<MainFace | null> {
    let best = await this.#sight(photo);
    if (best && best.evidence >= SURE.evidence) return best;
    let toBeat = best ? best.evidence + TURNING_COST : 0;
    for (let turns = 1, picture = photo; turns < 4; turns++) {
      picture = quarterTurned(picture);
      const turned = await this.#sight(picture, toBeat);
      if (turned && turned.evidence > toBeat) [best, toBeat] = [turned, turned.evidence];
    }
    for (const share of CLOSE_UPS) best ??= await this.#sight(await middleOf(photo, share));
    return best;
  }

  /** Gives up before the mesh runs, where no face has more evidence than `toBeat`. */
  async #sight(picture: Picture, toBeat = 0): Promise<Sighting | null> {
    const lit = relight(picture, scaled(wholePicture(picture), 0.5));
    const detections: FaceDetection[] = [];
    for (const detector of this.#detectors) detections.push(...(await detector.detect(lit)));
    const evidenceFor = (box: Box): number =>
      detections.reduce((sum, other) => sum + (isSameFace(other, box) ? other.score : 0), 0);
    if (detections.every((detection) => evidenceFor(detection) <= toBeat)) return null;
    // A face that only one detector sees is often a hand or a pattern.
    const claim = (box: Box): number => prominence(box, picture) * Math.sqrt(evidenceFor(box));
    for (const detection of detections.toSorted((a, b) => claim(b) - claim(a)).slice(0, 2 * FACES_TRIED)) {
      const face = await this.#tracker.start(picture, detection.meshRegion);
      if (!face || Math.abs(face.head.roll) > ROLL_AT_MOST_DEGREES) continue;
      const rivalled = detections.some(
        (other) =>
          other.score >= SURE.score &&
          !isSameFace(other, detection) &&
          claim(other) > RIVAL_PROMINENCE * claim(detection),
      );
      return { picture, face, rivalled, evidence: evidenceFor(detection) };
    }
    return null;
  }
}
