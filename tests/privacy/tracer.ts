import { Model } from '../../models/runtime/model.ts';
import type { HidingMode } from '../../protocol/rules.ts';
import { chance } from '../../rehearsal/chance.ts';
import { type Detection, detectAnchored } from '../../vision/anchors.ts';
import type { RawFrame } from '../../vision/frame.ts';
import { distance, type Point } from '../../vision/geometry.ts';
import { HIDDEN_HEIGHT, HIDDEN_WIDTH } from '../../vision/hiding/hidden-frame.ts';
import { Hider } from '../../vision/hiding/hider.ts';
import type { Observation } from '../../vision/observation.ts';
import { type Models, Observer } from '../../vision/observer.ts';
import { type Footage, framesOf } from './footage.ts';

// Which pixels of a hidden frame come from the camera is found from outside, like tracing dye: the hider gets the
// real observation twice, with two opposite test cards as the picture, and the two results are compared.

type Size = Pick<RawFrame, 'width' | 'height'>;

/** In pixels of the hidden frame: about a centimetre of a face, the size of a nostril or a lip. */
const CHECK_SIZE = 5;
/** Of 255. Detail counts as shown when an eighth of its contrast survives, colour when a thirtieth does. */
const SHOWN_LEVELS = { detail: 32, colour: 8 };
/** Two eyes with their lids take up less than this share of a face detector's box. */
const EYES_SHARE_OF_FACE = 0.12;
/** With no face to compare with: that share of a face a third of the picture wide. */
const EYES_PIXELS = EYES_SHARE_OF_FACE * (HIDDEN_WIDTH / 3) ** 2;
/** In face widths: how far from a detector's rough eye point the corner of that eye may be. */
const EYE_REACH = 0.3;

const zoomOf = ({ width, height }: Size) => Math.min(HIDDEN_WIDTH / width, HIDDEN_HEIGHT / height);

/** Red carries a checkerboard and green a flat level, each the opposite on the second card. */
export function testCards(size: Size) {
  const check = CHECK_SIZE / zoomOf(size);
  const rgb = new Uint8Array(size.width * size.height * 3);
  for (let at = 0; at < size.width * size.height; at++) {
    rgb[3 * at] = 255 * ((Math.floor((at % size.width) / check) + Math.floor(at / size.width / check)) % 2);
  }
  return [rgb, rgb.map((level) => 255 - level)];
}

export interface Trace {
  /** Where fine detail from the camera shows, in the frame's own pixels. */
  detail: Point[];
  /** Whether the camera's colour shows at this point of the frame, however blurred. */
  showsColour(point: Point): boolean;
  zoom: number;
}

export function compare(size: Size, first: Uint8Array, second: Uint8Array): Trace {
  const zoom = zoomOf(size);
  const corner = { x: (HIDDEN_WIDTH - size.width * zoom) / 2, y: (HIDDEN_HEIGHT - size.height * zoom) / 2 };
  const detail: Point[] = [];
  for (let at = 0; at < HIDDEN_WIDTH * HIDDEN_HEIGHT; at++) {
    if (Math.abs(first[4 * at] - second[4 * at]) <= SHOWN_LEVELS.detail) continue;
    detail.push({ x: ((at % HIDDEN_WIDTH) - corner.x) / zoom, y: (Math.floor(at / HIDDEN_WIDTH) - corner.y) / zoom });
  }
  const showsColour = ({ x, y }: Point) => {
    const green = 4 * (Math.round(corner.y + y * zoom) * HIDDEN_WIDTH + Math.round(corner.x + x * zoom)) + 1;
    return Math.abs(first[green] - second[green]) > SHOWN_LEVELS.colour;
  };
  return { detail, showsColour, zoom };
}

/** Give it one camera's observations in order. */
export function tracer(mode: HidingMode, stills: boolean) {
  const hiders = [new Hider(mode), new Hider(mode)];
  let cards: Uint8Array[] = [];
  return async (observation: Observation) => {
    const { t, width, height } = observation;
    if (cards[0]?.length !== width * height * 3) cards = testCards(observation);
    const context = { neutral: null, gaze: null, stills };
    const [first, second] = await Promise.all(
      hiders.map((hider, at) => hider.hide({ kind: 'raw', t, width, height, rgb: cards[at] }, observation, context)),
    );
    return { mode: first.recorded.mode, ...compare(observation, first.recorded.rgba, second.recorded.rgba) };
  };
}

/** What is exposed, or null. `faces` come from a detector whose eye, nose, mouth and ear points the hider never sees. */
export function exposure(mode: HidingMode, { detail, showsColour, zoom }: Trace, faces: readonly Detection[]) {
  if (faces.length === 0) return detail.length > EYES_PIXELS ? 'more detail than two eyes' : null;
  const face = faces.reduce((a, b) => (b.width > a.width ? b : a));
  const [leftEye, rightEye, nose, mouth, ...ears] = face.keypoints;
  const fromEyes = (point: Point) => Math.min(distance(point, leftEye), distance(point, rightEye));
  if (detail.length > EYES_SHARE_OF_FACE * face.width * face.height * zoom ** 2) return 'more detail than two eyes';
  if (detail.some((point) => fromEyes(point) > EYE_REACH * face.width)) return 'detail away from the eyes';
  // On a turned head the far ear lies behind an eye.
  const features = [nose, mouth, ...ears].filter((point) => !detail.some((eye) => distance(eye, point) < 3 / zoom));
  if (!features.includes(mouth)) return 'detail on the mouth';
  if (mode === 'mask' && features.some(showsColour)) return 'skin outside the mask';
  return faces.some((other) => other !== face && showsColour(other)) ? 'a bystander' : null;
}

/** On `share` of its calls each model fails: the detectors and the mesh find nothing, the mask keeps the whole room. */
export function failing(models: Models, share: number): Models {
  let call = 0;
  const fails = () => chance(call++) < share;
  const detector = (real: Models['near']) => ({ detect: async (picture) => (fails() ? [] : real.detect(picture)) });
  return {
    ...models,
    near: detector(models.near),
    far: detector(models.far),
    mesh: {
      find: async (picture, region) => ({
        ...(await models.mesh.find(picture, region)),
        ...(fails() && { confidence: 0 }),
      }),
    },
    segmenter: {
      async segment(frame) {
        const mask = await models.segmenter.segment(frame);
        return fails() ? { ...mask, values: mask.values.map(() => 1) } : mask;
      },
    },
  };
}

export async function loadJudge() {
  const model = await Model.load('face-far');
  return (frame: RawFrame) => detectAnchored(model, { grids: [{ stride: 4, anchors: 1 }], minimumScore: 0.6 }, frame);
}

/** Hides the footage as `mask` and as `blur`, and judges every frame. */
export async function expose(footage: Footage, models: Models, judge: Awaited<ReturnType<typeof loadJudge>>) {
  const stills = footage.kind === 'folder';
  const observer = await Observer.create({ stills, maskEveryFrame: true, models });
  const tracers = [tracer('mask', stills), tracer('blur', stills)];
  const result = { frames: 0, fellBack: 0, unjudged: 0, exposed: [] as string[] };
  for await (const frame of framesOf(footage)) {
    const observation = await observer.observe(frame);
    const traces = await Promise.all(tracers.map((trace) => trace(observation)));
    const faces = await judge(frame);
    const fellBack = traces.every(({ mode }) => mode === 'avatar');
    result.frames++;
    if (fellBack) result.fellBack++;
    else if (faces.length === 0) result.unjudged++;
    for (const trace of traces) {
      const what = exposure(trace.mode, trace, faces);
      if (what) result.exposed.push(`${footage.name} ${frame.file ?? `${frame.t} s`}, ${trace.mode}: ${what}`);
    }
  }
  return result;
}
