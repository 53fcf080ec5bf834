/**
 * The mesh model finds 468 coarse points, cuts a level patch of its own features around the lips and each eye, and
 * finds those points again in the patch. Its three custom operators do the cutting; here they become standard ones,
 * and the refined points are merged in the graph, so that it has one output of 478 points.
 */
import { toObject } from 'flatbuffers/js/flexbuffers.js';
import { z } from 'zod';
import { concat, elementwise, floats, integers, matMul, node, reshape, type Value } from './graph.ts';
import { intoBlocks } from './layers.ts';
import { sideBySide } from './side-by-side.ts';
import { translator } from './tflite.ts';
import type { TfliteModel, TfliteOperator, TfliteTensor } from './tflite-file.ts';

const COARSE_POINTS = 468;
const IRIS_POINTS = 5;
/** An eye's refined points start with its lids; the iris takes their mean depth. */
const LID_POINTS = 16;
/** Patches are square, and cut from features with a quarter of the input's side. */
const PATCH_SIDE = 16;
const PIXELS_PER_FEATURE = 4;

const PatchOptions = z.object({
  left_rotation_idx: z.number(),
  right_rotation_idx: z.number(),
  scale_x: z.number(),
  subset_idxs: z.array(z.number()),
});
type PatchOptions = z.infer<typeof PatchOptions>;

function patchOptions(operator: TfliteOperator): PatchOptions {
  return PatchOptions.parse(toObject(operator.customOptions.buffer));
}

function gather(value: Value, indices: readonly number[], axis = 0): Value {
  return node('Gather', [value, integers(indices)], value.shape.with(axis, indices.length), { axis });
}

/** Where a patch lies, in input pixels: its centre [1, 2], and [2, 2] whose rows are one cell along each of its axes. */
interface Patch {
  readonly centre: Value;
  readonly cell: Value;
}

function locatePatch(points: Value, options: PatchOptions): Patch {
  const across = matMul(
    floats([-1, 1], [1, 2]),
    gather(points, [options.left_rotation_idx, options.right_rotation_idx]),
  );
  const direction = elementwise('LpNormalization', across);
  const axes = reshape(matMul(direction, floats([1, 0, 0, 1, 0, 1, -1, 0], [2, 4])), [2, 2]);
  const subset = gather(points, options.subset_idxs);
  const level = node('Gemm', [subset, axes], subset.shape, { transB: 1 });
  const [low, high] = ['ReduceMin', 'ReduceMax'].map((op) => node(op, [level], [1, 2], { axes: [0] }));
  const bounds = concat([low, high], 0);
  const step = options.scale_x / PATCH_SIDE;
  return {
    centre: matMul(matMul(floats([0.5, 0.5], [1, 2]), bounds), axes),
    cell: elementwise('Mul', axes, node('Gemm', [bounds, floats([-step, step], [2, 1])], [2, 1], { transA: 1 })),
  };
}

/** From cells counted from the patch's centre to input pixels. */
function place(cells: Value, { centre, cell }: Patch): Value {
  return node('Gemm', [cells, cell, centre], cells.shape);
}

function cutPatch(features: Value, patch: Patch): Value {
  const [, channels, side] = features.shape;
  const middle = (PATCH_SIDE - 1) / 2;
  const cells = Array.from({ length: PATCH_SIDE ** 2 }, (_, at) => [
    (at % PATCH_SIDE) - middle,
    Math.floor(at / PATCH_SIDE) - middle,
  ]);
  const pixels = place(floats(cells.flat(), [cells.length, 2]), patch);
  const grid = elementwise('Sub', elementwise('Mul', pixels, floats([2 / (side * PIXELS_PER_FEATURE)])), floats([1]));
  const sampled = node(
    'GridSample',
    [features, reshape(grid, [1, PATCH_SIDE, PATCH_SIDE, 2])],
    [1, channels, PATCH_SIDE, PATCH_SIDE],
  );
  return intoBlocks(sampled);
}

function merge(coarse: Value, refined: readonly Value[], subsets: readonly (readonly number[])[]): Value {
  const rows = Array.from({ length: COARSE_POINTS }, (_, point) => point);
  const replaced = subsets.flat();
  for (const [at, point] of replaced.entries()) rows[point] = COARSE_POINTS + at;
  const irisRows = Array.from({ length: 2 * IRIS_POINTS }, (_, at) => COARSE_POINTS + replaced.length + at);
  const flat = gather(concat([gather(coarse, [0, 1], 1), ...refined], 0), [...rows, ...irisRows]);
  const depths = gather(coarse, [2], 1);
  const lidMean = floats(new Float32Array(IRIS_POINTS * LID_POINTS).fill(1 / LID_POINTS), [IRIS_POINTS, LID_POINTS]);
  const irisDepths = subsets.slice(1).map((eye) => matMul(lidMean, gather(depths, eye.slice(0, LID_POINTS))));
  return concat([flat, concat([depths, ...irisDepths], 0)], 1);
}

export function faceMeshOutputs(model: TfliteModel, image: Value): Record<string, Value> {
  const ofType = (type: string): TfliteOperator[] => model.operators.filter((operator) => operator.type === type);
  const headOf = (tensor: TfliteTensor): TfliteTensor => {
    const producer = model.operators.find((operator) => operator.output === tensor);
    return !producer || producer.type === 'CONV_2D' ? tensor : headOf(producer.inputs[0]);
  };
  const locators = ofType('Landmarks2TransformMatrix');
  const translate = translator(model, image, {
    TransformTensorBilinear: ({ inputs }, input) =>
      cutPatch(input(0), patches[locators.findIndex(({ output }) => output === inputs[1])]),
  });
  const [mesh, lips, leftEye, rightEye, leftIris, rightIris, presence] = model.outputs.map(headOf);
  const coarse = reshape(translate(mesh), [COARSE_POINTS, 3]);
  const options = locators.map(patchOptions);
  const coarseFlat = gather(coarse, [0, 1], 1);
  const patches = options.map((each) => locatePatch(coarseFlat, each));
  const together = sideBySide();
  const refine = (heads: readonly TfliteTensor[], within: readonly Patch[]): Value[] => {
    const lastLayers = heads.map(translate);
    const features = together(lastLayers.map(({ inputs }) => inputs?.[0] as Value));
    return lastLayers.map((last, at) => {
      const found = reshape({ ...last, inputs: last.inputs?.with(0, features[at]) }, [last.shape[1] / 2, 2]);
      const cells = elementwise('Mul', found, floats([1 / PIXELS_PER_FEATURE]));
      return place(elementwise('Sub', cells, floats([PATCH_SIDE / 2])), within[at]);
    });
  };
  const refined = [...refine([lips, leftEye, rightEye], patches), ...refine([leftIris, rightIris], patches.slice(1))];
  return {
    landmarks: merge(
      coarse,
      refined,
      options.map((each) => each.subset_idxs),
    ),
    presence: elementwise('Sigmoid', translate(presence)),
  };
}
