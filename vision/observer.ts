import { FaceDetector } from './face/detector.ts';
import { FaceFinder, type FaceModels } from './face/finder.ts';
import { FaceMesh } from './face/mesh.ts';
import type { RawFrame } from './frame.ts';
import type { Hand, Observation, SeenObject } from './observation.ts';
import { findBody } from './scene/body.ts';
import { CameraHealth } from './scene/camera-health.ts';
import { HandDetector, isCheek } from './scene/hands.ts';
import { ObjectDetector } from './scene/objects.ts';
import { OnChange, type Pace } from './scene/on-change.ts';
import { Segmenter } from './scene/segmenter.ts';
import { Thumbnail } from './scene/thumbnail.ts';

export interface Models extends FaceModels {
  readonly segmenter: Pick<Segmenter, 'segment'>;
  readonly palms: Pick<HandDetector, 'detect'>;
  readonly objects: Pick<ObjectDetector, 'detect'>;
}

export async function loadModels(): Promise<Models> {
  return {
    near: await FaceDetector.load('near'),
    far: await FaceDetector.load('far'),
    mesh: await FaceMesh.load(),
    segmenter: await Segmenter.load(),
    palms: await HandDetector.load(),
    objects: await ObjectDetector.load(),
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

/** Hands are drawn but never flagged, so they may be noticed late. */
const HANDS_PACE: Pace = { following: 3, changing: 1.5, still: 20 };
/** A phone that is shown for three seconds is seen at least four times. */
const OBJECTS_PACE: Pace = { following: 0.5, changing: 1, still: 6 };

/** Finds the facts in each frame: landmarks on every one, the rest only as often as change demands. */
export class Observer {
  private readonly models: Models;
  private readonly options: ObserverOptions;
  private readonly finder: FaceFinder;
  private readonly health = new CameraHealth();
  private readonly hands = new OnChange<Hand[]>(HANDS_PACE, (found) => found.length > 0);
  private readonly objects = new OnChange<SeenObject[]>(OBJECTS_PACE, (found) => found.length > 0);

  static async create(options: ObserverOptions = {}): Promise<Observer> {
    return new Observer(options.models ?? (await loadModels()), options);
  }

  private constructor(models: Models, options: ObserverOptions) {
    this.models = models;
    this.options = options;
    this.finder = new FaceFinder(models, options.stills ?? false, options.maskEveryFrame);
  }

  async observe(frame: RawFrame): Promise<Observation> {
    const { t, width, height } = frame;
    const { stills = false, maskEveryFrame = false } = this.options;
    if (stills) for (const part of [this.finder, this.hands, this.objects, this.health]) part.forget();
    const thumbnail = new Thumbnail(frame);
    const { face, own, others } = await this.finder.find(frame, thumbnail);

    const { segmenter, palms, objects } = this.models;
    // A face shows where its body is. Without one, the mask tells a turned or hidden head from an empty seat.
    const mask = maskEveryFrame || !face ? await segmenter.segment(frame) : null;
    const hands = await this.hands.get(t, thumbnail, face?.box, () => palms.detect(frame));
    const underFace = own ? { x: own.x, y: own.y + own.height } : null;
    return {
      t,
      width,
      height,
      face,
      others,
      mask,
      body: (mask && findBody(mask, frame, own ?? this.finder.usual)) ?? underFace,
      hands: hands.filter((hand) => !isCheek(hand, face)),
      objects: await this.objects.get(t, thumbnail, face?.box, async () => (await objects.detect(frame)).objects),
      fault: this.health.check(thumbnail, t, face !== null),
    };
  }
}
