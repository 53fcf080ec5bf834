import type { CameraFault } from '../observation.ts';
import type { Thumbnail } from './thumbnail.ts';

/** Below this mean grey level no model finds a face, so finding none says nothing of the candidate. */
export const DARK_LEVEL = 20;
/** Below this a face may still be made out, but not its eyes, or a phone. */
const PITCH_DARK_LEVEL = 8;
/** Any room has edges of this many grey levels in more than `COVERED_DETAIL_SHARE` of the picture. */
const EDGE_LEVELS = 8;
const COVERED_DETAIL_SHARE = 0.01;
/** A working sensor never repeats itself exactly, but a slow source has its frames doubled for a moment. */
export const FROZEN_SECONDS = 1;

/** Tells a picture that cannot be judged from one that shows an empty seat. */
export class CameraHealth {
  private latest: { thumbnail: Thumbnail; since: number } | undefined;

  check(thumbnail: Thumbnail, t: number, faceFound: boolean): CameraFault | null {
    if (!this.latest?.thumbnail.equals(thumbnail)) this.latest = { thumbnail, since: t };
    if (thumbnail.brightness < (faceFound ? PITCH_DARK_LEVEL : DARK_LEVEL)) return 'dark';
    if (!faceFound && thumbnail.detail(EDGE_LEVELS) < COVERED_DETAIL_SHARE) return 'covered';
    return t - this.latest.since >= FROZEN_SECONDS ? 'frozen' : null;
  }
}
