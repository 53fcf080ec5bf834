import type { Picture } from '../frame.ts';
import type { Region } from '../geometry.ts';
import type { Face } from '../observation.ts';
import { measureEyes } from './eyes.ts';
import { HeadFitter } from './head-pose.ts';
import { relight } from './light.ts';
import { ManyViews } from './many-views.ts';
import { type FaceMesh, landmarkBounds } from './mesh.ts';

/** MediaPipe's own bar for keeping a track. */
const MIN_CONFIDENCE = 0.5;
/** When the face has moved by this share of its crop, the crop was too far off for the landmarks to be precise. */
const RECROP_SHARE = 0.08;
/** The middle of a crop, which holds skin and no background. */
const METERED_SHARE = 0.45;

function cropError(used: Region, wanted: Region): number {
  return Math.hypot(used.x - wanted.x, used.y - wanted.y, (used.width - wanted.width) / 2) / wanted.width;
}

function resized(region: Region, factor: number): Region {
  return { ...region, width: factor * region.width, height: factor * region.height };
}

/** Follows one face from frame to frame, each frame's landmarks giving the next one's crop. */
export class FaceTracker {
  private readonly mesh: Pick<FaceMesh, 'find'>;
  private readonly fitter = new HeadFitter();
  private readonly views: ManyViews | undefined;
  private region: Region | null = null;

  constructor(mesh: Pick<FaceMesh, 'find'>, stills: boolean) {
    this.mesh = mesh;
    this.views = stills ? new ManyViews(mesh) : undefined;
  }

  /** Null when there is no track, or it was lost on this picture. */
  async follow(picture: Picture): Promise<Face | null> {
    const { region } = this;
    this.drop();
    return region && this.measure(picture, region, true);
  }

  /** Moves the track to a detector's region, if there is a face in it. */
  start(picture: Picture, region: Region): Promise<Face | null> {
    return this.measure(picture, region, false);
  }

  drop(): void {
    this.region = null;
  }

  private async measure(picture: Picture, region: Region, tracked: boolean): Promise<Face | null> {
    const lit = (crop: Region): Picture => relight(picture, resized(crop, METERED_SHARE));
    let found = await this.mesh.find(lit(region), region);
    if (found.confidence >= MIN_CONFIDENCE && (!tracked || cropError(region, found.nextRegion) > RECROP_SHARE)) {
      found = await this.mesh.find(lit(found.nextRegion), found.nextRegion);
    }
    const { confidence, nextRegion } = found;
    if (confidence < MIN_CONFIDENCE) return null;
    this.region = nextRegion;
    const landmarks = (await this.views?.landmarksFrom(lit(nextRegion), nextRegion)) ?? found.landmarks;
    const fit = this.fitter.fit(landmarks);
    const box = landmarkBounds(landmarks);
    return { landmarks, box, confidence, tracked, ...fit, ...measureEyes(picture, landmarks, fit) };
  }
}
