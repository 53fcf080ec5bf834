import type { CameraFault } from '../observation.ts';
import type { Thumbnail } from './thumbnail.ts';

/** Below this mean grey level no model finds a face, so finding none says nothing of the candidate. */
const DARK_LEVEL = 20;
/** Below this a face may still be made out, but not its eyes, or a phone. */
const PITCH_DARK_LEVEL = 8;
/** Any room has edges of this many grey levels in more than `COVERED_DETAIL_SHARE` of the picture. */
const EDGE_LEVELS = 8;
const COVERED_DETAIL_SHARE = 0.01;
/** A working sensor never repeats itself exactly, but a slow source has its frames doubled for a moment. */
const FROZEN_SECONDS = 1;
/**
 * A frozen picture that was compressed afterwards still shifts by a fifth of a grey level, where a living face moves
 * some cell by several within this time. An empty room may hold as still, so the rule needs a face.
 */
const LIFELESS = { levels: 1, seconds: 2.5 } as const;
/** A candidate who leaves cannot turn this much of the picture black. */
const BLACKENED_SHARE = 0.4;

/** Tells a picture that cannot be judged from one that shows an empty seat. */
export class CameraHealth {
  private previous: Thumbnail | undefined;
  private lastWithFace: Thumbnail | undefined;
  private changedAt = 0;
  private livedAt = 0;

  check(thumbnail: Thumbnail, t: number, faceFound: boolean): CameraFault | null {
    const step = this.previous ? thumbnail.largestStepFrom(this.previous) : Infinity;
    this.previous = thumbnail;
    if (step > 0) this.changedAt = t;
    if (step >= LIFELESS.levels * thumbnail.contrast || !faceFound) this.livedAt = t;
    if (faceFound) this.lastWithFace = thumbnail;

    if (thumbnail.brightness < (faceFound ? PITCH_DARK_LEVEL : DARK_LEVEL)) return 'dark';
    if (!faceFound && this.isCovered(thumbnail)) return 'covered';
    return t - this.changedAt >= FROZEN_SECONDS || t - this.livedAt >= LIFELESS.seconds ? 'frozen' : null;
  }

  forget(): void {
    this.previous = undefined;
    this.lastWithFace = undefined;
  }

  private isCovered(thumbnail: Thumbnail): boolean {
    if (thumbnail.detail(EDGE_LEVELS) < COVERED_DETAIL_SHARE) return true;
    return !!this.lastWithFace && thumbnail.blackenedSince(this.lastWithFace, DARK_LEVEL) > BLACKENED_SHARE;
  }
}
