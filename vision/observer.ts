import { type FaceDetection, FaceDetector } from './face/detector.ts';
import { FaceMesh } from './face/mesh.ts';
import { claimToSeat, isSameFace, seatedFaces } from './face/seat.ts';
import { FaceTracker } from './face/tracker.ts';
import type { RawFrame } from './frame.ts';
import type { Box } from './geometry.ts';
import type { Face, Observation, PersonMask } from './observation.ts';
import { findBody } from './scene/body.ts';
import { CameraHealth } from './scene/camera-health.ts';
import { OnChange } from './scene/on-change.ts';
import { Segmenter } from './scene/segmenter.ts';
import { Thumbnail } from './scene/thumbnail.ts';

export interface Models {
  readonly near: Pick<FaceDetector, 'detect'>;
  readonly far: Pick<FaceDetector, 'detect'>;
  readonly mesh: Pick<FaceMesh, 'find'>;
  readonly segmenter: Pick<Segmenter, 'segment'>;
}

export async function loadModels(): Promise<Models> {
  return {
    near: await FaceDetector.load('near'),
    far: await FaceDetector.load('far'),
    mesh: await FaceMesh.load(),
    segmenter: await Segmenter.load(),
  };
}

export interface ObserverOptions {
  /** Treat each frame alone. */
  readonly stills?: boolean;
  /** For `mask` and `blur`, which cut camera pixels out along the mask and must know of every other face. */
  readonly maskEveryFrame?: boolean;
  /** Models that are loaded already, to share them between observers. */
  readonly models?: Models;
}

/** Another face takes over the track when its claim to the seat is this many times stronger. */
const TAKE_OVER_CLAIM = 1.6;
/** The usual place of the face follows a settled change of posture in about this many seconds. */
const USUAL_PLACE_SECONDS = 20;

/** Finds the facts in each frame: landmarks on every one, the rest only as often as change demands. */
export class Observer {
  private readonly models: Models;
  private readonly options: ObserverOptions;
  private readonly tracker: FaceTracker;
  private readonly health = new CameraHealth();
  private readonly faces = new OnChange<FaceDetection[]>(
    { following: 0.5, changing: 0.5, still: 3 },
    (found) => found.length > 1,
  );
  private readonly mask = new OnChange<PersonMask>({ following: 2, changing: 0.3, still: 2 }, () => false);
  private usual: (Box & { t: number }) | undefined;

  static async create(options: ObserverOptions = {}): Promise<Observer> {
    return new Observer(options.models ?? (await loadModels()), options);
  }

  private constructor(models: Models, options: ObserverOptions) {
    this.models = models;
    this.options = options;
    this.tracker = new FaceTracker(models.mesh);
  }

  async observe(frame: RawFrame): Promise<Observation> {
    const { t, width, height } = frame;
    const { stills, maskEveryFrame } = this.options;
    if (stills) this.forget();
    const thumbnail = new Thumbnail(frame);

    let face = await this.tracker.follow(frame);
    if (!face) face = await this.startTrack(frame, await this.models.near.detect(frame));
    if (maskEveryFrame || face?.tracked === false) this.faces.forget();
    const faces = await this.faces.get(t, thumbnail, face?.box, () => this.models.far.detect(frame));
    const followed = face;
    const rivals = faces.filter(
      (other) => !followed || claimToSeat(other, frame) > TAKE_OVER_CLAIM * claimToSeat(followed.box, frame),
    );
    face = (await this.startTrack(frame, rivals)) ?? face;
    if (face) this.remember(face.box, t);

    if (maskEveryFrame) this.mask.forget();
    const mask = await this.mask.get(t, thumbnail, face?.box, () => this.models.segmenter.segment(frame));
    const own = face?.box ?? seatedFaces(faces, frame, this.usual)[0];
    const fault = this.health.check(thumbnail, stills ? 0 : t, face !== null);
    return {
      t,
      width,
      height,
      face,
      others: faces.filter((other) => !own || !isSameFace(other, own)),
      mask,
      body: findBody(mask, frame, own ?? this.usual) ?? (own ? { x: own.x, y: own.y + own.height } : null),
      hands: [],
      objects: [],
      fault,
    };
  }

  private async startTrack(frame: RawFrame, faces: readonly FaceDetection[]): Promise<Face | null> {
    const [likeliest] = seatedFaces(faces, frame, this.usual);
    return likeliest ? this.tracker.start(frame, likeliest.meshRegion) : null;
  }

  private remember(box: Box, t: number): void {
    const usual = this.usual ?? { ...box, t };
    const step = Math.min(t - usual.t, 1) / USUAL_PLACE_SECONDS;
    const toward = (key: keyof Box): number => usual[key] + step * (box[key] - usual[key]);
    this.usual = { t, x: toward('x'), y: toward('y'), width: toward('width'), height: toward('height') };
  }

  private forget(): void {
    this.tracker.drop();
    this.faces.forget();
    this.mask.forget();
    this.usual = undefined;
  }
}
