import type { GazeSample } from '../gaze/sample.ts';
import type { NeutralPose } from '../observation.ts';
import { type DHash, hashDistance } from './dhash.ts';

/** Bits of 144. Reading, leaning and slouching stay under these. */
export const DHASH_LIMIT = 24;
/** `mask` and `blur` also change with light and clothing, so their hash counts only as far as the avatar's backs it. */
const VEILED_OVER_AVATAR = 1.1;

/** A new way of sitting becomes the normal one over about this long. */
const SETTLING_SECONDS = 20;

/** A picture's hash as the avatar, and as `mask` or `blur` where it was hidden that way too. */
export interface Hashes {
  readonly avatar: DHash;
  readonly veiled?: DHash;
}

/**
 * The candidate's normal place, and how it looks when hidden. It follows leaning and slouching, but only while they
 * look at the screen, and never their direction of gaze or head: so no cheat becomes normal by being kept up.
 */
export class Posture {
  neutral: NeutralPose;
  /** How often each bit of each hash is set. */
  private readonly bits: Partial<Record<keyof Hashes, Float32Array>> = {};

  constructor(neutral: NeutralPose, hashes: Hashes) {
    this.neutral = neutral;
    this.blend(hashes, 1);
  }

  settle({ centre, scale }: GazeSample, hashes: Hashes, elapsed: number): void {
    const share = elapsed / SETTLING_SECONDS;
    const toward = (from: number, to: number): number => from + share * (to - from);
    const usual = this.neutral;
    this.neutral = {
      ...usual,
      centre: { x: toward(usual.centre.x, centre.x), y: toward(usual.centre.y, centre.y) },
      scale: toward(usual.scale, scale),
    };
    this.blend(hashes, share);
  }

  /** Bits from the normal pose hidden the same way, as `mask` and `blur` fall back to the avatar on any doubt. */
  distanceTo(hashes: Hashes): number {
    const [avatar = 0, veiled] = [this.bitsApart('avatar', hashes), this.bitsApart('veiled', hashes)];
    return veiled === undefined ? avatar : Math.min(veiled, Math.round(VEILED_OVER_AVATAR * avatar));
  }

  /** Undefined until a frame has been seen hidden that way. */
  private bitsApart(kind: keyof Hashes, hashes: Hashes): number | undefined {
    const [bits, hash] = [this.bits[kind], hashes[kind]];
    return bits && hash && hashDistance(hash, bits.map(Math.round));
  }

  private blend(hashes: Hashes, share: number): void {
    for (const kind of ['avatar', 'veiled'] as const) {
      const hash = hashes[kind];
      if (hash)
        this.bits[kind] =
          this.bits[kind]?.map((set, bit) => set + share * (hash[bit] - set)) ?? Float32Array.from(hash);
    }
  }
}
