import type { Picture, RawFrame } from '../frame.ts';
import type { Box } from '../geometry.ts';
import type { Face } from '../observation.ts';
import { OnChange, type Pace } from '../scene/on-change.ts';
import type { Thumbnail } from '../scene/thumbnail.ts';
import { wholePicture } from '../tensor.ts';
import type { FaceDetection, FaceDetector } from './detector.ts';
import { relight } from './light.ts';
import type { FaceMesh } from './mesh.ts';
import { claimToSeat, faceSize, isSameFace, seatedFaces } from './seat.ts';
import { FaceTracker } from './tracker.ts';

export interface FaceModels {
  readonly near: Pick<FaceDetector, 'detect'>;
  readonly far: Pick<FaceDetector, 'detect'>;
  readonly mesh: Pick<FaceMesh, 'find'>;
}

export interface Faces {
  readonly face: Face | null;
  /** The candidate's face, also where it was detected but has no landmarks. */
  readonly own: Box | undefined;
  readonly others: readonly Box[];
}

/** Someone who stays for three seconds is seen at least five times. */
const OTHERS_PACE: Pace = { following: 0.5, changing: 0.5, still: 4 };
/** A face this much smaller than the candidate's is at another desk, and is looked at again only when things change. */
const FOLLOWED_SIZE_SHARE = 0.45;
/** Another face takes over the track when its claim to the seat is this many times stronger. */
const TAKE_OVER_CLAIM = 1.6;
/** The usual place of the face follows a settled change of posture in about this many seconds. */
const USUAL_PLACE_SECONDS = 20;

/** Decides which face is the candidate's, tracks that one, and notes the others. */
export class FaceFinder {
  private readonly models: FaceModels;
  private readonly tracker: FaceTracker;
  private readonly thorough: boolean;
  private readonly survey = new OnChange<Omit<Faces, 'face'>>(OTHERS_PACE, ({ own, others }) =>
    others.some((other) => !own || faceSize(other) > FOLLOWED_SIZE_SHARE * faceSize(own)),
  );
  private place: (Box & { t: number }) | undefined;

  /** With `thorough`, other faces are looked for on every frame, so that one miss never stands for the next. */
  constructor(models: FaceModels, stills: boolean, thorough = false) {
    this.models = models;
    this.tracker = new FaceTracker(models.mesh, stills);
    this.thorough = thorough;
  }

  /** Where the candidate's face has been lately. */
  get usual(): Box | undefined {
    return this.place;
  }

  forget(): void {
    this.tracker.drop();
    this.survey.forget();
    this.place = undefined;
  }

  async find(frame: RawFrame, thumbnail: Thumbnail): Promise<Faces> {
    let face = (await this.tracker.follow(frame)) ?? (await this.detectCandidate(frame));
    if (this.thorough) this.survey.forget();
    const surveyed = await this.survey.get(frame.t, thumbnail, face?.box, async () => {
      const found = await this.models.far.detect(relight(frame, wholePicture(frame)));
      const toBeat = face ? TAKE_OVER_CLAIM * claimToSeat(face.box, frame) : 0;
      const rivals = found.filter((other) => claimToSeat(other, frame) > toBeat);
      face = (await this.startTrack(frame, rivals)) ?? face;
      const own = face?.box ?? seatedFaces(found, frame, this.place)[0];
      return { own, others: found.filter((other) => !own || !isSameFace(other, own)) };
    });
    if (!face) return { face, ...surveyed };
    const own = face.box;
    this.remember(own, frame.t);
    return { face, own, others: surveyed.others.filter((other) => !isSameFace(other, own)) };
  }

  private async detectCandidate(frame: RawFrame): Promise<Face | null> {
    const face = await this.startTrack(frame, await this.models.near.detect(frame));
    if (face) return face;
    const { width, height } = frame;
    const seat = this.place ?? { x: width / 2, y: height / 2, width: width / 4, height: height / 3 };
    const relit = relight(frame, seat);
    return relit === frame ? null : this.startTrack(frame, await this.models.near.detect(relit));
  }

  private async startTrack(picture: Picture, faces: readonly FaceDetection[]): Promise<Face | null> {
    const [likeliest] = seatedFaces(faces, picture, this.place);
    return likeliest ? this.tracker.start(picture, likeliest.meshRegion) : null;
  }

  private remember(box: Box, t: number): void {
    const usual = this.place ?? { ...box, t };
    const step = Math.min(t - usual.t, 1) / USUAL_PLACE_SECONDS;
    const toward = (key: keyof Box): number => usual[key] + step * (box[key] - usual[key]);
    this.place = { t, x: toward('x'), y: toward('y'), width: toward('width'), height: toward('height') };
  }
}
