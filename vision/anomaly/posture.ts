import type { HidingMode } from '../../protocol/rules.ts';
import type { Baseline } from '../gaze/baseline.ts';
import type { GazeSample } from '../gaze/sample.ts';
import type { NeutralPose } from '../observation.ts';
import { type DHash, hashDistance } from './dhash.ts';

/** Bits of 144. Reading, leaning and slouching stay under these. */
export const DHASH_LIMITS: Record<HidingMode, number> = { avatar: 22, mask: 30, blur: 30 };

/** A new way of sitting becomes the normal one over about this long. */
const SETTLING_SECONDS = 20;

/**
 * The candidate's normal place, and how it looks when hidden. It follows leaning and slouching, but only while they
 * look at the screen, and never their direction of gaze or head: so no cheat becomes normal by being kept up.
 */
export class Posture {
  neutral: NeutralPose;
  /** How often each bit of the `mask` or `blur` hash is set. */
  private bits: Float32Array | undefined;

  constructor({ neutral, hash }: Baseline) {
    this.neutral = neutral;
    this.bits = hash && Float32Array.from(hash);
  }

  settle({ centre, scale, hash }: GazeSample, elapsed: number): void {
    const toward = (from: number, to: number): number => from + ((to - from) * elapsed) / SETTLING_SECONDS;
    const usual = this.neutral;
    this.neutral = {
      ...usual,
      centre: { x: toward(usual.centre.x, centre.x), y: toward(usual.centre.y, centre.y) },
      scale: toward(usual.scale, scale),
    };
    if (hash) this.bits = this.bits?.map((share, bit) => toward(share, hash[bit])) ?? Float32Array.from(hash);
  }

  /** Undefined until a frame has been seen hidden by `mask` or `blur`. */
  distanceTo(hash: DHash): number | undefined {
    return this.bits && hashDistance(hash, Uint8Array.from(this.bits, Math.round));
  }
}
