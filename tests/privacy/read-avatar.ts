import { rulesSchema } from '../../protocol/rules.ts';
import type { Point } from '../../vision/geometry.ts';
import { PALETTE } from '../../vision/hiding/brush.ts';
import type { Angle } from '../../vision/hiding/grain.ts';
import type { HiddenFrame } from '../../vision/hiding/hidden-frame.ts';
import { anglesOf } from '../../vision/hiding/scene.ts';
import type { Models } from '../../vision/observer.ts';
import { Pipeline } from '../../vision/pipeline.ts';
import { mean } from '../../vision/statistics.ts';
import { type Footage, framesOf } from './footage.ts';

/** In arbitrary units, signed as the measured angles are. What cannot be seen in the picture is left out. */
export type Reading = Partial<Record<Angle, number>>;

const middle = (points: Point[]) => ({ x: mean(points.map(({ x }) => x)), y: mean(points.map(({ y }) => y)) });
const extent = (values: number[]) => Math.max(...values) - Math.min(...values) + 1;

export function pixelsWhere({ rgba, width }: HiddenFrame, test: (red: number, green: number, blue: number) => boolean) {
  const points: Point[] = [];
  for (let at = 0; at < rgba.length; at += 4) {
    if (test(rgba[at], rgba[at + 1], rgba[at + 2])) points.push({ x: (at / 4) % width, y: Math.floor(at / 4 / width) });
  }
  return points;
}

export function pixelsOf(frame: HiddenFrame, colour: string) {
  const wanted = Number.parseInt(colour.slice(1), 16);
  return pixelsWhere(frame, (red, green, blue) => ((red << 16) | (green << 8) | blue) === wanted);
}

/** Splits points at the first gap between columns. */
function apart(points: Point[]) {
  const columns = [...new Set(points.map(({ x }) => x))].sort((a, b) => a - b);
  const edge = columns.find((column, at) => columns[at + 1] - column > 3) ?? Number.POSITIVE_INFINITY;
  return [points.filter(({ x }) => x <= edge), points.filter(({ x }) => x > edge)];
}

/**
 * Reads the pose off the finished picture by colour alone: the nose's place on the head, the line between the eyes,
 * and each iris's place in its eye. Null when no face is drawn.
 */
export function readAvatar(frame: HiddenFrame): Reading | null {
  const nose = pixelsOf(frame, PALETTE.nose);
  if (nose.length < 10) return null;
  const head = pixelsWhere(frame, (_, __, blue) => blue > 190);
  const irises = pixelsOf(frame, PALETTE.iris);
  const eyes = apart([...irises, ...pixelsOf(frame, PALETTE.eyeWhite)]).filter((eye) => eye.length > 40);
  const [left, right] = eyes.map(middle);
  const roll = right ? Math.atan2(right.y - left.y, right.x - left.x) : undefined;
  const [cos, sin] = [Math.cos(roll ?? 0), Math.sin(roll ?? 0)];
  const turned = (from: Point, to: Point) => {
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    return { left: -(dx * cos + dy * sin), up: dx * sin - dy * cos };
  };

  const facing = turned(middle(head), middle(nose));
  const size = Math.sqrt(head.length);
  const reading = { headYaw: facing.left / size, headPitch: facing.up / size, headRoll: roll };
  const [nearer] = eyes.toSorted((a, b) => b.length - a.length);
  const iris = irises.filter((point) => nearer?.includes(point));
  if (iris.length === 0) return reading;
  const looking = turned(middle(nearer), middle(iris));
  return {
    ...reading,
    eyeYaw: looking.left / extent(nearer.map(({ x }) => x)),
    eyePitch: looking.up / extent(nearer.map(({ y }) => y)),
  };
}

export interface Followed {
  measured: Record<Angle, number>;
  drawn: Reading;
}

/** What the pipeline measured and what it drew, on each frame that has a face. */
export async function follow(footage: Footage, models: Models) {
  const pipeline = await Pipeline.create({ rules: rulesSchema.parse({}), stills: footage.kind === 'folder', models });
  const pairs: Followed[] = [];
  for await (const frame of framesOf(footage)) {
    const { observation, live } = await pipeline.process(frame);
    // Hands and objects are drawn over the face, and in its colours.
    const drawn = observation.hands.length + observation.objects.length === 0 && readAvatar(live);
    if (!observation.face || !drawn) continue;
    pairs.push({ measured: anglesOf(observation.face.head, observation.face.eyes), drawn });
  }
  return pairs;
}

/** Pearson's r, with each group taken about its own mean, and the deviation of the measured angle in degrees. */
export function agreement(groups: Followed[][], angle: Angle) {
  const centred = groups.flatMap((group) => {
    const pairs = group.flatMap(({ measured, drawn }) =>
      drawn[angle] === undefined ? [] : [{ x: measured[angle], y: drawn[angle] }],
    );
    const centre = middle(pairs);
    return pairs.map(({ x, y }) => ({ x: x - centre.x, y: y - centre.y }));
  });
  const moment = (a: keyof Point, b: keyof Point) => mean(centred.map((pair) => pair[a] * pair[b]));
  return {
    r: moment('x', 'y') / Math.sqrt(moment('x', 'x') * moment('y', 'y')),
    deviation: Math.sqrt(moment('x', 'x')),
  };
}
