import * as tf from '@tensorflow/tfjs-core';
import type { Region } from '../../../vision/geometry.ts';
import { alignedRegion, scaled } from '../../../vision/identity/alignment.ts';
import { type Cutting, type FaceCrop, shrink } from '../../../vision/identity/crop.ts';
import { MainFaceFinder } from '../../../vision/identity/main-face.ts';
import { loadNetwork } from '../../../vision/identity/network.ts';
import { findHead } from '../../../vision/identity/photo-reader.ts';
import { pointInRegion, sampleRegion } from '../../../vision/tensor.ts';
import { thinned } from '../scorer.ts';
import { ConvolutionalNet, NET_INPUT } from './convolutional-net.ts';
import type { Example, Split } from './examples.ts';
import { type CurvePoint, classified, learn, pick, type Report, seeded, valuesOf } from './fit.ts';

const BATCH = 32;
const EPOCHS = 40;
/** About 50 s of training, however many photos there are. */
const STEPS_AN_EPOCH_AT_MOST = 16;
/** The face alone, without the background that a few photos would be told apart by. */
const FACE_SHARE = 0.8;
/** Leaves the face a little larger than the net's input. */
const HEAD_PIXELS = 110;
/** How far each training view strays, as a share of its side or in radians. */
const JITTER = 0.06;
/** Of a probability. Rounding explains a thousandth of it. */
const EXPORT_TOLERANCE = 0.001;
/** The held-out curve is drawn from this many photos at most. */
const WATCHED_PHOTOS = 200;

async function headIn(finder: MainFaceFinder, crop: FaceCrop): Promise<Cutting | null> {
  const head = await findHead(finder, crop);
  return typeof head === 'string' ? null : shrink(head, HEAD_PIXELS);
}

function faceOf({ landmarks }: Cutting): Region {
  return scaled(alignedRegion(landmarks), FACE_SHARE);
}

function view(head: Cutting, region = faceOf(head)): Float32Array {
  const planes = new Float32Array(3 * NET_INPUT.width * NET_INPUT.height);
  sampleRegion(head.picture, region, NET_INPUT, planes);
  return planes;
}

function jitteredView(head: Cutting, random: () => number): Float32Array {
  const stray = (): number => JITTER * (random() - random());
  const face = scaled(faceOf(head), 1 + stray());
  const middle = pointInRegion(face, 0.5 + stray(), 0.5 + stray());
  return view(head, {
    ...face,
    ...middle,
    width: random() < 0.5 ? face.width : -face.width,
    angle: face.angle + stray(),
  });
}

/** The chance of each person, by an exported net, or null where the crop shows no face. */
export async function classifyCrop(onnx: Uint8Array, crop: FaceCrop): Promise<Float32Array | null> {
  const head = await headIn(await MainFaceFinder.load(), crop);
  return head && (await loadNetwork(onnx, NET_INPUT))(head.picture, faceOf(head));
}

export interface Convolutional {
  readonly onnx: Uint8Array;
  readonly curve: CurvePoint[];
  /** By the export, for each held-out photo. */
  readonly chances: (Float32Array | null)[];
  /** The most that a probability differs between the export and the trained net. */
  readonly exportError: number;
}

export async function trainConvolutional({ people, training, heldOut }: Split, report: Report): Promise<Convolutional> {
  const finder = await MainFaceFinder.load();
  const heads = new Map<Example, Cutting>();
  for (const example of [...training, ...heldOut]) {
    const head = await headIn(finder, example.crop);
    if (head) heads.set(example, head);
    await report(`Aligning photo ${heads.size} of ${training.length + heldOut.length}`);
  }
  const withHeads = (examples: readonly Example[]): { person: number; head: Cutting }[] =>
    examples.flatMap((example) => {
      const head = heads.get(example);
      return head ? [{ person: example.person, head }] : [];
    });
  const taught = withHeads(training);
  const watched = thinned(withHeads(heldOut), WATCHED_PHOTOS);
  const watchedViews = watched.map(({ head }) => view(head));

  const net = new ConvolutionalNet(people);
  const random = seeded(4);
  const curve = await learn(
    {
      ...{ name: 'Convolutional classifier', weights: net.weights, epochs: EPOCHS, learningRate: 0.002 },
      stepsAnEpoch: Math.min(STEPS_AN_EPOCH_AT_MOST, Math.ceil((1.3 * taught.length) / BATCH)),
      step() {
        const batch = Array.from({ length: BATCH }, () => pick(taught, random));
        const logits = net.logits(
          batch.map(({ head }) => jitteredView(head, random)),
          true,
        );
        return classified(
          logits,
          batch.map(({ person }) => person),
        );
      },
      heldOut: () =>
        classified(
          net.logits(watchedViews, false),
          watched.map(({ person }) => person),
        ),
    },
    report,
  );

  const onnx = net.toOnnx();
  const exported = await loadNetwork(onnx, NET_INPUT);
  const chances: Convolutional['chances'] = [];
  let exportError = 0;
  for (const head of heldOut.map((example) => heads.get(example))) {
    const fromExport = head ? await exported(head.picture, faceOf(head)) : null;
    chances.push(fromExport);
    if (!head || !fromExport) continue;
    const fromNet = tf.tidy(() => valuesOf(tf.softmax(net.logits([view(head)], false))));
    exportError = Math.max(exportError, ...fromNet.map((chance, at) => Math.abs(chance - fromExport[at])));
  }
  if (!(exportError < EXPORT_TOLERANCE))
    throw new Error(`The exported net differs from the trained one by ${exportError}.`);
  return { onnx, curve, chances, exportError };
}
