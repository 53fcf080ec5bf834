import type { Picture } from '../frame.ts';
import type { Region } from '../geometry.ts';
import type { Face } from '../observation.ts';
import { measureEyes } from './eyes.ts';
import { HeadFitter } from './head-pose.ts';
import { type FaceMesh, landmarkBounds } from './mesh.ts';

/** MediaPipe's own bar for keeping a track. */
const MIN_CONFIDENCE = 0.5;
/** When the face has moved by this share of its crop, the crop was too far off for the landmarks to be precise. */
const RECROP_SHARE = 0.06;

function cropError(used: Region, wanted: Region): number {
  return Math.hypot(used.x - wanted.x, used.y - wanted.y, (used.width - wanted.width) / 2) / wanted.width;
}

/** Follows one face from frame to frame, each frame's landmarks giving the next one's crop. */
export class FaceTracker {
  private readonly mesh: Pick<FaceMesh, 'find'>;
  private readonly fitter = new HeadFitter();
  private region: Region | null = null;

  constructor(mesh: Pick<FaceMesh, 'find'>) {
    this.mesh = mesh;
  }

  /** Null when there is no track, or it was lost on this picture. */
  async follow(picture: Picture): Promise<Face | null> {
    return this.region && this.measure(picture, this.region, true);
  }

  /** Starts a track on a detector's region. */
  start(picture: Picture, region: Region): Promise<Face | null> {
    return this.measure(picture, region, false);
  }

  drop(): void {
    this.region = null;
  }

  private async measure(picture: Picture, region: Region, tracked: boolean): Promise<Face | null> {
    let found = await this.mesh.find(picture, region);
    if (found.confidence >= MIN_CONFIDENCE && (!tracked || cropError(region, found.nextRegion) > RECROP_SHARE)) {
      found = await this.mesh.find(picture, found.nextRegion);
    }
    const { landmarks, confidence, nextRegion } = found;
    this.region = confidence >= MIN_CONFIDENCE ? nextRegion : null;
    if (!this.region) return null;
    const fit = this.fitter.fit(landmarks);
    return { landmarks, box: landmarkBounds(landmarks), confidence, tracked, ...fit, eyes: measureEyes(landmarks, fit) };
  }
}
