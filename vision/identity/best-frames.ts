import type { RawFrame } from '../frame.ts';
import type { Face } from '../observation.ts';
import { type Cutting, cutOut, encodeCrop, type FaceCrop } from './crop.ts';
import { faceQuality, type Quality } from './quality.ts';

/** Frames closer than this share their blur and their blink, so they count as one. */
const APART_SECONDS = 0.4;
const SHUT_OPENNESS = 0.12;
/** A blink ranks a frame lower and no more, because some people's eyes always read as narrow. */
const BLINK_FACTOR = 0.8;

interface Kept {
  readonly t: number;
  readonly rank: number;
  readonly good: boolean;
  readonly cutting: Cutting;
}

/** Keeps the best few views of a face among the frames that it is shown. Use a new one for each check. */
export class BestFrames {
  readonly #wanted: number;
  #kept: Kept[] = [];

  constructor(wanted = 3) {
    this.#wanted = wanted;
  }

  /** True once it holds as many good frames as are wanted. */
  get enough(): boolean {
    return this.#kept.filter(({ good }) => good).length >= this.#wanted;
  }

  /** Copies what it keeps. The answer says what the candidate could mend. */
  offer(frame: RawFrame, face: Face): Quality {
    const quality = faceQuality(frame, face);
    const good = quality.problem === null;
    const rank = Number(good) + quality.score * (face.eyes.openness < SHUT_OPENNESS ? BLINK_FACTOR : 1);
    const apart = this.#kept.filter(({ t }) => Math.abs(t - frame.t) >= APART_SECONDS);
    const close = this.#kept.filter((kept) => !apart.includes(kept));
    if (close.length > 1 || close.some((kept) => kept.rank >= rank)) return quality;
    const offered = { t: frame.t, rank, good, cutting: cutOut(frame, face) };
    this.#kept = [...apart, offered].sort((a, b) => b.rank - a.rank).slice(0, this.#wanted);
    return quality;
  }

  /** Best first. Poor frames fill in for good ones, so that a poor camera stops nobody. */
  crops(): Promise<FaceCrop[]> {
    return Promise.all(this.#kept.map(({ cutting }) => encodeCrop(cutting)));
  }
}
